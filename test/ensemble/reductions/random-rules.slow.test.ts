import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { electionRules } from '../../../spec/election/rules.js';
import { RULE_NAMES } from '../../../spec/releases/rule-set.js';
import { answersOf, resultFor } from '../../features/check/checking.js';
import { EXACT, expectAnswers, finishedReport, requireSmall } from '../../features/check/comparing.js';
import {
  MUTATIONS,
  mutationsOf,
  REPLICATION_MUTATIONS,
  WIRE_MUTATIONS,
} from '../../features/check/mutations.js';
import { cases, jobs, NO_FAULT, ONE_FAULT, SHAPES } from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';

const [TWO, THREE, ALL] = [SHAPES[2], SHAPES[3], [...SHAPES[2], ...SHAPES[3]]];
const ELECTED = [{ until: 'elected' }];
const ESTABLISHED = [{}];
const REPLICATED = [{ until: 'replicated' }];
const HAVE_OBSERVERS = ALL.filter(({ ensemble }) => ensemble.observers.length > 0);
const ROUNDS = { shapes: TWO, faults: [{ giveUps: 1 }, { giveUps: 2 }, { giveUps: 1, crashes: 1 }] };

/** A change to a rule tests nothing unless the job reaches that rule. */
const NEEDS = {
  proposalInHigherRound: ROUNDS,
  clearsTallyInHigherRound: ROUNDS,
  replyWhileLooking: ROUNDS,
  outOfElectionEntry: ROUNDS,
  replyToNonVoter: { shapes: HAVE_OBSERVERS },
  consultsOracle: { shapes: ALL.filter(({ ensemble }) => ensemble.oracle) },
  keepsDatabase: { faults: [{ giveUps: 1 }], scopes: ESTABLISHED },
  snapshotsBeforeLeading: { faults: [{ giveUps: 2 }] },
  appliesDiffWhenLogged: { faults: [{ giveUps: 1 }] },
  servesBeforeEstablished: { faults: [{ writes: 1 }] },
  countsInBroadcast: { faults: [{ writes: 1 }] },
  commitQuorum: { faults: [{ writes: 1 }] },
  reactToLateReport: { faults: [{ giveUps: 1 }] },
  boot: { faults: [{ crashes: 1 }] },
  wipedDisk: { faults: [{ wipes: 1 }] },
};

const isOfElection = (rule) => rule in electionRules({});

function runsFor(rule) {
  if (rule in WIRE_MUTATIONS) return 2;
  if (rule in REPLICATION_MUTATIONS) return 8;
  return isOfElection(rule) ? 30 : 15;
}

function casesFor(rule) {
  const small = jobs({
    shapes: TWO,
    faults: ONE_FAULT,
    ...(!isOfElection(rule) && { scopes: ESTABLISHED }),
    ...NEEDS[rule],
  });
  const mutations = fc.tuple(mutationsOf(rule));
  if (rule in REPLICATION_MUTATIONS) {
    // This depth makes every earlier write, so it refuses a zxid near the rollover.
    const deep = jobs({ shapes: TWO, faults: ONE_FAULT, scopes: REPLICATED });
    return cases(
      deep.filter(({ zxids }) => zxids.every(({ length }) => length <= 3)),
      { mutations },
    );
  }
  if (!isOfElection(rule) || NEEDS[rule]) return cases(small, { mutations, steps: [0, 0, 20] });
  return fc.oneof(
    cases(small, { mutations }),
    cases(jobs({ shapes: THREE, faults: NO_FAULT, scopes: ELECTED }), { mutations }),
    cases(jobs({ shapes: THREE, faults: NO_FAULT, scopes: ESTABLISHED }), { mutations, steps: [15, 25] }),
  );
}

/** The outcomes say who leads, so a change to what commits a write shows only in whether one is committed. */
function effectOf(rule, report) {
  const decidesCommits = rule === 'countsInBroadcast' || rule === 'commitQuorum';
  return [report.outcomes, decidesCommits && resultFor(report, 'write-committed').verdict];
}

/** For each random change to the rule, whether it had an effect. */
async function compare(rule) {
  const changed = [];
  const property = fc.asyncProperty(casesFor(rule), async (drawn) => {
    await requireSmall(drawn, EXACT, 600);
    const exact = await finishedReport(drawn, EXACT);
    await expectAnswers(drawn, {}, answersOf(exact));
    // A random walk goes elsewhere under other rules, so only a search from the start can be compared.
    if (drawn.walk.steps > 0) return;
    const usual = await finishedReport({ ...drawn, mutations: [] }, { properties: ['all-agree'], skip: [] });
    changed.push(!isDeepStrictEqual(effectOf(rule, usual), effectOf(rule, exact)));
  });
  await fc.assert(property, seeded(runsFor(rule), RULE_NAMES.indexOf(rule)));
  return changed;
}

const compared = new Map();

function compareOnce(rule) {
  if (!compared.has(rule)) compared.set(rule, compare(rule));
  return compared.get(rule);
}

it('every rule has mutations', () => {
  expect(Object.keys({ ...MUTATIONS, ...REPLICATION_MUTATIONS, ...WIRE_MUTATIONS }).sort()).toEqual(
    [...RULE_NAMES].sort(),
  );
});

it.each(RULE_NAMES)('auto answers as an exact search does under random changes to %s', async (rule) => {
  await compareOnce(rule);
});

// About a quarter do. The floor is lower, so that another seed does not fail it.
it('at least a fifth of the random changes have an effect', async () => {
  const changed = [];
  for (const rule of RULE_NAMES) changed.push(...(await compareOnce(rule)));
  expect(changed.filter(Boolean).length / changed.length).toBeGreaterThanOrEqual(0.2);
});
