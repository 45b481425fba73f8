import { whyNoChange } from '../../../spec/releases/changes-of-members.js';
import { decodeStart } from '../../documents/encode.js';
import type { Trace } from '../../documents/trace-schema.js';
import { requireFitForDepth } from '../../ensemble/job/require-depth.js';
import { type Replay, replayOnSpec } from '../../ensemble/traces/replay.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { builtInRules, type LoadedRules, UNKNOWN_RELEASE } from '../rules/built-in.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';

export interface ReplayOptions {
  /** A release or a rules file, in place of the trace's own rules. */
  readonly rules?: RulesSource;
}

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
  const { ruleSet, properties } =
    options.rules === undefined ? ownRules(trace) : await loadRules(options.rules);
  requireModelled(trace, ruleSet.release);
  return resultOf(trace, ruleSet.name, replayOnSpec(trace, ruleSet, properties));
}

/** Refuses a trace whose kind of run is not modelled on the release. */
export function requireModelled(trace: Trace, release: string): void {
  requireFitForDepth(decodeStart(trace), release);
  const refusal = whyNoChange(release, trace.config.change);
  if (refusal) throw new InputError(`the trace changes membership, and ${refusal}`);
}

/** A trace may come from anyone, so a name in it never causes a file to be run. */
function ownRules({ config: { rules } }: Trace): LoadedRules {
  const source = "the trace's config.rules";
  const loaded = builtInRules(rules, source);
  if (loaded) return loaded;
  throw new InputError(
    isRulesFile(rules)
      ? `${source}: ${rules} is a rules file, which is code and is run only if you pass it with --rules`
      : `${source}: ${rules} ${UNKNOWN_RELEASE}; name the rules with --rules`,
  );
}

export function resultOf(trace: Trace, rules: string, { failure, propertyChecked }: Replay): ReplayResult {
  const { property, steps } = trace;
  const strays = steps.filter(({ stray }) => stray).length;
  const notes = [
    failure !== null &&
      property !== null &&
      rules !== trace.config.rules &&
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
