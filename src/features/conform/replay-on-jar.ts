import { extendRuleSet, RULE_NAMES, type RuleSet } from '../../../spec/releases/rule-set.js';
import { isWireRule } from '../../../spec/wire/rules.js';
import type { Trace } from '../../documents/trace-schema.js';
import { type Replay, replayOnSpec } from '../../ensemble/traces/replay.js';
import { InputError } from '../../text/input-error.js';
import type { JarOptions } from '../java/jvm.js';
import { type ReplayOptions, type ReplayResult, requireModelled, resultOf } from '../replay/replay.js';
import { builtInRules } from '../rules/built-in.js';
import { loadRules } from '../rules/load-rules.js';
import { compareRuns } from './compare.js';
import { withDriver } from './driver.js';
import { RULES_OF_THE_CLASS, rulesOfJar } from './jar-rules.js';
import { describeDivergence } from './mismatch.js';
import { isElectionStep } from './script.js';

interface Attempt {
  readonly replay: Replay;
  readonly handshakeRules?: string;
}

/** Does the trace happen on this build of ZooKeeper? The spec is held to the trace, and the class to the spec. */
export async function replayOnJar(trace: Trace, options: ReplayOptions & JarOptions): Promise<ReplayResult> {
  requireOneBuild(trace, options);
  const named = options.rules === undefined ? undefined : await loadRules(options.rules);
  return withDriver(options, async (driver) => {
    const ruleSet = named?.ruleSet ?? rulesOfJar(options.jar, driver.version);
    requireModelled(trace, ruleSet.release);
    const { replay, handshakeRules }: Attempt = named
      ? { replay: replayOnSpec(trace, ruleSet, named.properties) }
      : underRelease(trace, ruleSet);
    const { setup, transitions } = replay;
    const [divergence] = await compareRuns(driver, [{ ...setup, steps: transitions }]);
    const failure = divergence && { step: divergence.at, reason: describeDivergence(divergence) };
    const outcome = failure ? { ...replay, failure, propertyChecked: false } : replay;

    const taken = transitions.slice(0, divergence?.at);
    const applied = taken.flatMap((transition, at) => (isElectionStep(transition) ? [] : [at + 1]));
    const checked = taken.length - applied.length;
    return {
      ...resultOf(trace, ruleSet.name, outcome),
      jar: { version: driver.version, checked, applied, ...(handshakeRules && { handshakeRules }) },
    };
  });
}

/** One jar is one build, for every server and throughout. With `rules`, a trace of a mix is replayed as no mix. */
function requireOneBuild({ config }: Trace, { rules, serverRules, nextRules }: ReplayOptions): void {
  const isUpgrade = config.nextRules !== undefined || nextRules !== undefined;
  if (!isUpgrade && !serverRules && (!config.serverRules || rules !== undefined)) return;
  throw new InputError(
    `--jar gives every server one build's election class, so it cannot replay ${isUpgrade ? 'an upgrade' : 'a mix'}; leave it out, or use --live`,
  );
}

/** The jar cannot speak for the handshake. If only that differs, the trace keeps its own, and the result says so. */
function underRelease(trace: Trace, release: RuleSet): Attempt {
  const own = builtInRules(trace.config.rules, "the trace's config.rules");
  const replay = replayOnSpec(trace, release, own?.properties);
  if (replay.failure && own) {
    const outside = RULE_NAMES.filter((rule) => !RULES_OF_THE_CLASS.includes(rule) && !isWireRule(rule));
    const mixed = extendRuleSet(release, release.name, () =>
      Object.fromEntries(outside.map((rule) => [rule, own.ruleSet.rules[rule]])),
    );
    const second = replayOnSpec(trace, mixed, own.properties);
    if (!second.failure) return { replay: second, handshakeRules: own.ruleSet.name };
  }
  return { replay };
}
