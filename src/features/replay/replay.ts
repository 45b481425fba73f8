import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { decodeStart } from '../../documents/encode.js';
import { upgradeInconsistencies } from '../../documents/inconsistency.js';
import type { Trace } from '../../documents/trace-schema.js';
import { requireFitForDepth, requireHandshake } from '../../ensemble/job/require-depth.js';
import { flagOf } from '../../ensemble/job/validate-job.js';
import { type Replay, replayOnSpec } from '../../ensemble/traces/replay.js';
import { rulesName } from '../../ensemble/wording/server-rules.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { UNKNOWN_RELEASE } from '../rules/built-in.js';
import { loadRunRules, type RulesChoice } from '../rules/load-run-rules.js';
import { isBuiltIn, withStoredRules } from '../rules/stored-rules.js';

/** In place of the trace's own. `rules` or `serverRules` replaces what every server runs at the start. */
export interface ReplayOptions extends RulesChoice {}

/** Steps are numbered from 1, as `show` numbers them. */
export interface ReplayResult {
  readonly format: 'flecheck-replay';
  readonly version: 1;
  readonly replays: boolean;
  readonly rules: string;
  readonly steps: number;
  readonly property: string | null;
  /** Whether the run was tested for that property: not if a step failed, or if the property is unknown. */
  readonly propertyChecked: boolean;
  /** `step` is null if every step is possible and the property is no longer shown. */
  readonly failure: { readonly step: number | null; readonly reason: string } | null;
  /** Present if the real class was run. */
  readonly jar?: {
    readonly version: string;
    /** How many steps the class took as the spec does. */
    readonly checked: number;
    /** The steps outside the election, whose effect was given to the class. */
    readonly applied: readonly number[];
    /** Present if those steps replay only under the trace's own rules, which it names. */
    readonly handshakeRules?: string;
  };
  readonly notes: readonly string[];
}

/** Does the trace still happen, under its own rules or under others? */
export async function replay(trace: Trace, options: ReplayOptions = {}): Promise<ReplayResult> {
  const { ruleSet, properties } = await loadRunRules(ownRules(trace, options), serverIds(trace.config));
  for (const release of releasesOf(ruleSet)) requireModelled(trace, release);
  requireHandshake(decodeStart(trace).conditions, ruleSet);
  return resultOf(trace, ruleSet.name, replayOnSpec(trace, ruleSet, properties));
}

/** Refuses a trace whose kind of run is not modelled on the release. */
export function requireModelled(trace: Trace, release: string): void {
  for (const { message } of upgradeInconsistencies(trace.config, [])) throw new InputError(message);
  requireFitForDepth(decodeStart(trace), release);
  const refusal = whyNoChange(release, trace.config.change);
  if (refusal) throw new InputError(`the trace changes membership, and ${refusal}`);
}

/** The rules that the user has named, and for the rest the trace's own. Those are never a file. */
export function ownRules({ config }: Trace, choice: RulesChoice): RulesChoice {
  if (choice.nextRules !== undefined && config.nextRules === undefined)
    throw new InputError('--next-rules: the trace is not of an upgrade, so no server would run them');
  return withStoredRules(choice, config, (name, field) => {
    const source = `the trace's config.${field}`;
    if (isBuiltIn(name, source)) return name;
    throw new InputError(
      isRulesFile(name)
        ? `${source}: ${name} is a rules file, which is code and is run only if you pass it with ${flagOf(field)}`
        : `${source}: ${name} ${UNKNOWN_RELEASE}; name the rules with ${flagOf(field)}`,
    );
  });
}

export function resultOf(trace: Trace, rules: string, { failure, propertyChecked }: Replay): ReplayResult {
  const { property, steps } = trace;
  const strays = steps.filter(({ stray }) => stray).length;
  const notes = [
    failure !== null &&
      property !== null &&
      rules !== rulesName(trace.config) &&
      `That rules out this trace alone. flecheck check searches for any other way to the same end.`,
    strays > 0 && `No server of the trace sent ${strays} of the messages that it delivers.`,
    !failure &&
      property !== null &&
      !propertyChecked &&
      `These rules have no property ${property}, so only the steps were tested.`,
  ];
  return {
    format: 'flecheck-replay',
    version: 1,
    replays: failure === null,
    rules,
    steps: steps.length,
    property,
    propertyChecked,
    failure: failure && { step: failure.step === null ? null : failure.step + 1, reason: failure.reason },
    notes: notes.filter((note) => note !== false),
  };
}
