import { ACTIONS } from '../../../spec/cluster/action.js';
import type { MembershipChange } from '../../../spec/membership/change.js';
import { storyProperties } from '../../../spec/properties/built-in.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { type Ensemble, serverIds } from '../../../spec/server/ensemble.js';
import { describeZxid } from '../../../spec/server/zxid.js';
import { decodeStart } from '../../documents/encode.js';
import type { RunConfig, Trace, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { printable, sectionsText } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { factsText, messageText, serverFacts, wholeMessageText } from './read/facts.js';
import { CUSTOM_RULES } from './scenario-start.js';

const ONE_WORD = /^[\w.-]+$/;

/** The trace as a scenario that `run` passes: its start, a command for each step, and what it ends in. */
export function traceToScenario(trace: Trace): string {
  return `${sectionsText([heading(trace), settings(trace), ...commandSections(trace)])}\n`;
}

function heading({ property, claim, diagnosis }: Trace): string[] {
  const title = property === null ? 'A trace' : `A trace of ${property}${claim ? `: ${claim}` : ''}`;
  return [title, ...(diagnosis ? [diagnosis] : [])].map(comment);
}

function settings(trace: Trace): string[] {
  const { conditions, disks } = decodeStart(trace);
  const { ensemble, network, until, down, committed, change, wildcardAddresses, oraclePolicy } = conditions;
  const diskLines = serverIds(ensemble).map((id, at) => {
    const { zxid, currentEpoch, acceptedEpoch } = disks[at];
    return `disk ${id} zxid=${describeZxid(zxid)} epoch=${currentEpoch} accepted-epoch=${acceptedEpoch}`;
  });
  return [
    ...(change ? changeLines(change) : ensembleLines(ensemble)),
    ensemble.oracle && (oraclePolicy ? `oracle ${oraclePolicy}` : 'oracle'),
    ...rulesLines(trace.config),
    `network ${network}`,
    wildcardAddresses && 'wildcard-addresses',
    `until ${until}`,
    down.length > 0 && `down ${down.join(' ')}`,
    ...diskLines,
    `committed ${describeZxid(committed)}`,
  ].filter((line) => typeof line === 'string');
}

function rulesLines({ rules, serverRules, nextRules, order }: RunConfig): string[] {
  const lineOf = (setting: string, names: readonly string[]): string => {
    const words = names.map((name) => (ONE_WORD.test(name) && !isRulesFile(name) ? name : CUSTOM_RULES));
    const hint = `  ${comment(`run it with --${setting} ${shellWord(names.join())}`)}`;
    return `${setting} ${words.join(' ')}${words.includes(CUSTOM_RULES) ? hint : ''}`;
  };
  return [
    serverRules ? lineOf('server-rules', serverRules) : lineOf('rules', [rules]),
    ...(nextRules === undefined ? [] : [lineOf('next-rules', [nextRules])]),
    ...(nextRules !== undefined && order ? [`order ${order.join(' ')}`] : []),
  ];
}

function ensembleLines({ voters, observers, groups = [] }: Ensemble): string[] {
  return [
    voters.every((id, at) => id === at + 1) ? `servers ${voters.length}` : `voters ${voters.join(' ')}`,
    observers.length > 0 && `observers ${observers.join(' ')}`,
    ...groups.map(({ id, members }) => `group ${id}: ${members.map((member) => member.id).join(' ')}`),
    ...groups.flatMap(({ members }) =>
      members.map(({ id, weight }) => weight !== 1 && `weight ${id} ${weight}`),
    ),
  ].filter((line) => typeof line === 'string');
}

function changeLines({ by, from, to, joiners = 'next', order }: MembershipChange): string[] {
  return [
    ...ensembleLines(from),
    ...ensembleLines(to).map((line) => `next-${line}`),
    by === 'rolling' ? 'rolling' : `joiners ${joiners}`,
    ...(order ? [`order ${order.join(' ')}`] : []),
  ];
}

/**
 * The calm schedule of a failure to recover is left to `settle`, so that it follows an edit. `settle` goes by
 * id, so a schedule in another order is spelt out.
 */
function commandSections(trace: Trace): string[][] {
  const { steps, property, calmFrom, loop, config } = trace;
  if (property === RECOVERS.name && calmFrom !== undefined && !trace.calmOrder && !trace.calmChosen) {
    const calm = ['settle', `expect ${loop === undefined ? 'stuck' : 'cycle'}`];
    return [
      stepLines(steps.slice(0, calmFrom), trace),
      [comment('The faults stop here.'), ...(config.network === 'any' ? ['drop all'] : []), ...calm],
    ];
  }
  const servers = steps.at(-1)?.servers ?? [];
  return [
    stepLines(steps.slice(0, loop), trace),
    loop === undefined
      ? []
      : [comment('These steps repeat for ever.'), ...stepLines(steps.slice(loop), trace)],
    [...servers.map((server) => expectServer(server, trace)), ...expectProperty(trace)],
  ];
}

function stepLines(steps: readonly TraceStep[], { config }: Trace): string[] {
  const commands = steps.map((step) => commandOf(step, config.change !== undefined));
  const width = commands.reduce((widest, { length }) => Math.max(widest, length), 0);
  return steps.map(({ reason }, at) =>
    reason ? `${commands[at].padEnd(width)}  ${comment(reason)}` : commands[at],
  );
}

function commandOf({ action, server, peer, mode, message, stray }: TraceStep, hasChange: boolean): string {
  if (action === 'poll') return `poll ${server}`;
  if (action === 'receive') return `receive ${message?.from} -> ${server}`;
  const { ends } = ACTIONS[action];
  if (ends) return `${action} ${server} ${ends === 'link' ? '-> ' : ''}${peer}`;
  if (message && stray) return `inject ${message.from} -> ${server} ${wholeMessageText(message)}`;
  if (message) return `${action} ${message.from} -> ${server} ${messageText(message, hasChange)}`;
  if (ACTIONS[action].hasSender) return `${action} ${peer} -> ${server}`;
  if (action === 'resume') return `resume ${server} leader=${peer}`;
  return mode ? `${action} ${server} ${mode}` : `${action} ${server}`;
}

function expectServer(server: TraceServer, { config }: Trace): string {
  const { state, vote, round, epoch, zxid, voters, log, memory } = serverFacts(server);
  const facts = {
    state,
    ...(state !== 'DOWN' && { vote, round }),
    ...(config.until !== 'elected' && server.disk && { epoch, zxid }),
    ...(server.replica && { log, memory }),
    ...(config.change && server.config && { voters }),
  };
  return `expect ${server.id} ${factsText(facts)}`;
}

/** A rules file may give its property a name that is not one word, which a scenario cannot spell. */
function expectProperty(trace: Trace): string[] {
  const { property, kind: recorded } = trace;
  const known = storyProperties(decodeStart(trace).conditions).find(({ name }) => name === property);
  const kind = recorded ?? known?.kind;
  if (!property || !ONE_WORD.test(property) || (kind !== 'always' && kind !== 'sometimes')) return [];
  return [`expect ${kind === 'always' ? 'violated' : 'possible'} ${property}`];
}

/** No text from a trace can end its comment and become a command. */
function comment(text: string): string {
  return `# ${printable(text)}`;
}
