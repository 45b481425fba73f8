import type { Trace } from '../../documents/trace-schema.js';
import { zxidText } from '../../ensemble/wording/values.js';
import { printable } from '../../text/printable.js';
import { counted, grouped, listOf, named } from '../../text/wording.js';
import { runText } from '../scenario/run-text.js';
import type { LiveRun } from './live-run.js';
import type { Difference } from './play/departure.js';
import { type Ending, JOIN_SECONDS } from './play/ending.js';
import type { LiveReplayResult } from './replay-live.js';
import type { LiveScenarioRun } from './run-live.js';
import { buildsText } from './servers/lineup.js';

export function liveReplayText(result: LiveReplayResult, trace: Trace): string {
  const { live, failure, rules, steps, property, propertyChecked, notes } = result;
  const where = `on whole servers of ${buildsText(live)}, under rules ${rules}`;
  const verb = trace.kind && trace.kind !== 'sometimes' ? 'violates' : 'shows';
  const lines = detourLines(live);
  if (live.departure) {
    const { action, server } = trace.steps[live.departure.step - 1];
    lines.push(
      `The trace does not replay ${where}: they leave it at step ${live.departure.step} of ${steps}, ${action} of server ${server}.`,
      ...departureLines(live.departure),
    );
  } else if (failure) {
    const place = failure.step === null ? '' : `at step ${failure.step} of ${steps}, `;
    lines.push(`The trace does not replay ${where}: ${place}${failure.reason}.`);
  } else {
    const shown = propertyChecked ? `, and still ${verb} ${property}` : '';
    lines.push(`The trace replays ${where}${shown} (${counted(live.steps, 'step')}).`);
  }
  return [...lines, ...notes, ...endingLines(live.ending)].map(printable).join('\n');
}

export function liveRunText(run: LiveScenarioRun): string {
  const { steps, departure, ending } = run.live;
  const servers = `Whole servers of ${buildsText(run.live)}`;
  const verdict = departure
    ? [`${servers} leave the scenario at step ${departure.step}.`, ...departureLines(departure)]
    : [`${servers} took ${counted(steps, 'step')} as the spec does.`];
  const lines = [...detourLines(run.live), ...verdict, ...endingLines(ending)];
  return [runText(run), '', ...lines.map(printable)].join('\n');
}

function detourLines({ detours }: LiveRun): string[] {
  if (detours.length === 0) return [];
  const skipped = detours.filter(({ kind }) => kind === 'skipped').map(({ step }) => step);
  return [
    'The spec followed the real servers:',
    ...detours
      .filter(({ kind }) => kind !== 'skipped')
      .map(({ step, text }) => `  At step ${step}, ${text}.`),
    ...(skipped.length > 0 ? [`  That left out ${named('step', skipped)}.`] : []),
  ];
}

function departureLines({ differences, leftOut }: NonNullable<LiveRun['departure']>): string[] {
  return [...differenceLines(differences), ...(leftOut ? [`The model leaves this out: ${leftOut}.`] : [])];
}

export function differenceLines(differences: readonly Difference[]): string[] {
  return differences.flatMap(({ server, what, spec, jar }) => [
    `  Server ${server}, ${what}`,
    `    spec    ${spec}`,
    `    server  ${jar}`,
  ]);
}

/** The worst news comes last. */
export function endingLines(ending: Ending | null): string[] {
  if (!ending) return [];
  const { servers, restarted, asked, writes, strays } = ending;
  const those = (...roles: Ending['servers'][number]['is'][]): number[] =>
    servers.filter(({ is }) => roles.includes(is)).map(({ id }) => id);
  const say = (ids: readonly number[], one: string, many: string): string[] =>
    ids.length === 0 ? [] : [`${named('server', ids)} ${ids.length === 1 ? one : many}`];
  const roles = [
    ...say(those('leading'), 'leads', 'lead'),
    ...say(those('serving'), 'serves', 'serve'),
    ...say(those('down'), 'is down', 'are down'),
    ...say(those('no-quorum'), 'runs without a quorum', 'run without a quorum'),
  ];
  const fates = [
    ...grouped(asked.length > 0 ? writes : [], ({ beforeRun, heldBy }) => `${beforeRun} ${heldBy}`).values(),
  ];
  const lost = fates.filter(([{ heldBy }]) => heldBy.length < asked.length);
  const kept = fates.filter((same) => !lost.includes(same) && !same[0].beforeRun);
  const late = `not joined after ${JOIN_SECONDS} s`;
  const freed = [
    'nothing was held back any more',
    ...say(restarted, 'was started again', 'were started again'),
  ];
  return [
    '',
    `Then ${listOf(freed)}${roles.length > 0 ? `: ${roles.join('; ')}` : ''}.`,
    ...[
      ...kept.map((same) => writesText(same, ending)),
      ...say(those('refuses-to-boot'), 'refuses to boot', 'refuse to boot'),
      ...say(those('not-joined'), `has ${late}`, `have ${late}`),
      ...say(those('exited'), 'has exited', 'have exited'),
      ...strays.map(
        ({ zxid, heldBy }) =>
          `the replicas differ: clients see write ${zxidText(zxid)} on ${named('server', heldBy)}, and not on ${listOf(asked.filter((id) => !heldBy.includes(id)))}`,
      ),
      ...lost.map((same) => writesText(same, ending)),
    ].map((text) => `${text[0].toUpperCase()}${text.slice(1)}.`),
  ];
}

/** For writes that have met the same fate. */
function writesText(writes: Ending['writes'], { servers, asked }: Ending): string {
  const [{ beforeRun, heldBy }] = writes;
  const names = named(
    'write',
    writes.map(({ zxid }) => zxidText(zxid)),
  );
  const subject = beforeRun
    ? `${names} was committed before the run`
    : `${names}: the client was told that ${writes.length === 1 ? 'the' : 'each'} write succeeded`;
  const among = asked.length === servers.length ? 'server' : 'server that serves';
  if (heldBy.length === 0) return `${subject}, and no ${among} has it`;
  const lacking = asked.filter((id) => !heldBy.includes(id));
  const fate =
    lacking.length === 0 ? `every ${among} has it` : `it is missing on ${named('server', lacking)}`;
  return `${subject}, and ${fate}`;
}
