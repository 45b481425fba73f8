import fc from 'fast-check';
import type { Action } from '../../../spec/cluster/action.js';
import { perform } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { type Performer, Walk } from '../../../spec/cluster/walk.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { makeVote, notificationOf } from '../../../spec/server/vote.js';
import { runSchedule, schedules } from '../../ensemble/schedule/schedule.js';
import { deliverStray } from '../../ensemble/traces/replay.js';
import { configs, zxids } from './random-starts.js';
import type { SpecStep } from './script.js';

const CHOICES_PER_SERVER = 200;
const MAX_STRAY_ACTIONS = 80;
const STRANGER = 99;
/** A state that stands twice is drawn twice as often. */
const STATES = ['LOOKING', 'LOOKING', 'LOOKING', 'FOLLOWING', 'FOLLOWING', 'LEADING', 'OBSERVING'] as const;
const FLIPS = ['grant', 'revoke'] as const;

export interface Trial {
  readonly start: Start;
  /** From every server down, so the start's prefix comes first. */
  readonly steps: readonly SpecStep[];
}

/** Whole ensembles, with every kind of fault and no budget. */
export function scheduledRuns(
  from: fc.Arbitrary<Start>,
  size: number,
  ruleSet: RunRules,
): fc.Arbitrary<Trial> {
  return fc.tuple(from, schedules(size * CHOICES_PER_SERVER)).map(([start, schedule]) => {
    const { setup, transitions, cluster } = begin(start, ruleSet);
    return { start, steps: [...transitions, ...runSchedule(schedule, cluster, setup)] };
  });
}

/** One server, and made-up notifications. Only servers whose configurations differ would send some of them. */
export function strayRuns(from: fc.Arbitrary<Start>, ruleSet: RunRules): fc.Arbitrary<Trial> {
  return from.chain((drawn) => {
    const start: Start = { ...drawn, prefix: [] };
    const { setup, cluster } = begin(start, ruleSet);
    return strayActions(setup).map((actions) => ({
      start,
      steps: new Walk(cluster, setup).takePossible(actions, performWithStrays).transitions,
    }));
  });
}

/** As `perform`, but a delivery need not be of a message that was sent. */
export const performWithStrays: Performer = (cluster, action, setup) =>
  (action.action === 'deliver' ? deliverStray : perform)(cluster, action, setup);

function strayActions({ ensemble, change, oraclePolicy }: Setup): fc.Arbitrary<Action[]> {
  const { voters, groups } = ensemble;
  const everyone = [...serverIds(ensemble), STRANGER];
  const mostlyVoters = fc.constantFrom(...voters, ...voters, ...everyone);
  // With groups, the class throws on a vote for a server that has no weight. The spec does not model that.
  const leaders = groups ? fc.constantFrom(...voters) : mostlyVoters;
  const candidates = fc.record({ leader: leaders, zxid: zxids, peerEpoch: fc.nat(2) });
  const states = fc.constantFrom(...STATES);
  const rounds = fc.constantFrom(1, 1, 1, 2, 2, 3, -1);

  // A few votes that come again and again, whole or with one part changed, make quorums and near misses.
  const favourites = fc.array(fc.tuple(candidates, rounds), { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.constantFrom(...serverIds(ensemble)), favourites).chain(([server, votes]) => {
    const changes = fc.oneof(
      { weight: 4, arbitrary: fc.constant({}) },
      ...[fc.record({ zxid: zxids }), fc.record({ peerEpoch: fc.nat(2) }), fc.record({ round: rounds })].map(
        (arbitrary) => ({ weight: 1, arbitrary }),
      ),
    );
    const plain = fc
      .tuple(mostlyVoters, fc.constantFrom(...votes), states, changes)
      .map(([from, [candidate, round], state, changed]) =>
        notificationOf(from, { ...makeVote(candidate, round, state), ...changed }),
      );
    const messages = change
      ? fc.tuple(plain, configs(change)).map(([message, config]) => ({ ...message, config: { ...config } }))
      : plain;
    const deliveries = messages.map((message): Action => ({ action: 'deliver', server, message }));
    const others = fc
      .constantFrom('finalize', 'timeout', 'give-up', 'give-up', ...(oraclePolicy ? FLIPS : []))
      .map((action): Action => ({ action, server }));
    const actions = fc.oneof({ weight: 3, arbitrary: deliveries }, { weight: 1, arbitrary: others });
    return fc
      .array(actions, { maxLength: MAX_STRAY_ACTIONS, size: 'max' })
      .map((rest): Action[] => [{ action: 'start', server }, ...rest]);
  });
}
