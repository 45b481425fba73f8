// The searches without tallies rest on facts about the spec's election loop: which rules it hands a tally to,
// what follows from their answers, and which messages it counts. Each test fails if the loop stops having one.
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { serverOf } from '../../../spec/cluster/cluster.js';
import { deliveryMove } from '../../../spec/cluster/moves.js';
import { begin } from '../../../spec/cluster/start.js';
import { withCallListener } from '../../../spec/releases/call-listener.js';
import { RULE_NAMES } from '../../../spec/releases/rule-set.js';
import { NO_BALLOTS, proposalVote } from '../../../spec/server/server.js';
import { makeVote, notificationOf } from '../../../spec/server/vote.js';
import { assumptionsOf } from '../../../src/ensemble/reductions/assumptions.js';
import { answer, ScriptedDelivery } from '../../../src/ensemble/reductions/scripted-delivery.js';
import { NO, TallyQuestion, YES } from '../../../src/ensemble/reductions/tally-question.js';
import { CALLS, DECIDED_BY } from '../../../src/features/diff/guessed-deliveries.js';
import { planWith } from '../../features/check/checking.js';
import { anyMutation, overridesOf } from '../../features/check/mutations.js';
import { jobs, RELEASES, SHAPES } from '../../features/check/random-cases.js';
import { dice, randomWalk } from '../../support/random-walk.js';
import { seeded } from '../../support/seeded.js';

const TALLIES = ['recvset', 'outOfElection'];
const ODDS = { 'give-up': 0.3, finalize: 0.3, stale: 0.3, wipe: 0 };

/** Real deliveries to LOOKING servers, each with the messages that its server has had so far. */
const deliveries = [];

beforeAll(async () => {
  // An oracle switches these fast paths off.
  const shapes = SHAPES[3].filter(({ ensemble }) => !ensemble.oracle);
  const job = fc.oneof(
    { weight: 5, arbitrary: jobs({ shapes, faults: [{}], releases: RELEASES }) },
    { weight: 1, arbitrary: fc.constant({ servers: 2, nextServers: 3 }) },
  );
  const cases = fc.tuple(job, fc.array(anyMutation, { maxLength: 1 }), dice(80));
  for (const [drawn, mutations, throws] of fc.sample(cases, seeded(150))) {
    const { first, ruleSet } = await planWith(drawn, mutations.length ? overridesOf(mutations) : undefined);
    const start = begin(first, ruleSet);
    const { setup, transitions } = randomWalk(first, ruleSet, throws, {
      from: start.cluster,
      odds: ODDS,
    });
    const heard = new Map();
    for (const { action, before } of [...start.transitions, ...transitions]) {
      if (action.action !== 'deliver') continue;
      heard.set(action.server, [...(heard.get(action.server) ?? []), action.message]);
      const server = serverOf(before, action.server);
      if (server.view.state !== 'LOOKING') continue;
      const context = setup.contextOf(server.view);
      deliveries.push({ server, message: action.message, context, ruleSet, heard: heard.get(action.server) });
    }
  }
});

/** The same context, noting each call that the spec itself makes with a tally among its arguments. */
function noting(context, calls) {
  const noted =
    (name) =>
    (...args) => {
      if (args.some((arg) => arg instanceof Map)) calls.push([name, ...args.filter((arg) => !arg?.voters)]);
      return context.rules[name](...args);
    };
  return { ...context, rules: Object.fromEntries(RULE_NAMES.map((name) => [name, noted(name)])) };
}

/** What the fast paths do: deliver with a no to everything, and then put the questions to the real rules. */
function scripted({ server, message, context }, asked = context) {
  const script = new ScriptedDelivery(context);
  const { step, questions } = script.deliver(server, message);
  const self = step.server.view;
  const yes = questions.find((one) => answer(one, self, one.recvset, one.outOfElection, asked))?.rule;
  return { script, self, questions, yes };
}

describe('a scripted delivery', () => {
  it('asks what the real one asks, in the same view and order, and takes the same step', () => {
    const yeses = new Set();
    for (const delivery of deliveries) {
      const { server, message, context } = delivery;
      const [realCalls, scriptedCalls] = [[], []];
      const real = deliveryMove(server, message, noting(context, realCalls)).take();
      const { script, yes } = scripted(delivery, noting(context, scriptedCalls));
      expect(scriptedCalls).toEqual(realCalls);
      expect(script.deliver(server, message, yes).step).toEqual(real);
      yeses.add(yes);
    }
    expect(yeses).toEqual(new Set([undefined, ...Object.keys(CALLS)]));
  });

  it('asks each rule at most once, and a yes ends it with a decision or with the finalize wait', () => {
    for (const delivery of deliveries) {
      const { script, self, questions } = scripted(delivery);
      expect(new Set(questions.map(({ rule }) => rule)).size).toBe(questions.length);
      for (const [at, { rule, vote }] of questions.entries()) {
        const { step, questions: asked } = script.deliver(delivery.server, delivery.message, rule);
        expect(asked).toEqual(questions.slice(0, at + 1));
        if (rule !== 'termPredicate') expect(DECIDED_BY[step.event.how]).toBe(rule);
        else
          expect([vote, step.server.view, step.server.ballots.wait]).toEqual([
            proposalVote(self),
            self,
            'finalizing',
          ]);
      }
    }
  });
});

describe("a release's rules", () => {
  const questionsOf = (delivery) => {
    const { self, questions } = scripted(delivery);
    return delivery.ruleSet.opaque.size > 0
      ? []
      : questions.map((question) => ({ ...delivery, self, question }));
  };

  it('call just the rules that diff expects of each question', () => {
    const called = Object.fromEntries(Object.keys(CALLS).map((rule) => [rule, new Set()]));
    for (const { ruleSet, context, self, question } of deliveries.flatMap(questionsOf)) {
      const { rules } = withCallListener(ruleSet, RULE_NAMES, (name) => called[question.rule].add(name));
      answer(question, self, question.recvset, question.outOfElection, { ...context, rules });
    }
    for (const [rule, names] of Object.entries(CALLS)) expect(called[rule], rule).toEqual(new Set(names));
  });

  it('do not read outofelection in their own round, where that is assumed', () => {
    const joins = deliveries
      .flatMap(questionsOf)
      .filter(({ question }) => question.rule === 'joinsInRound')
      .filter(({ ruleSet, context }) => assumptionsOf(ruleSet, context.quorum).joinsOnRecvsetAlone);
    expect(joins.length).toBeGreaterThan(10);
    for (const { question, self, context } of joins)
      expect(() => answer(question, self, question.recvset, null, context)).not.toThrow();
  });
});

/** A question to one tally of which no entry is known. It depends on the messages that may be in that tally. */
function questionTo(tally, { view }, { context, ruleSet }, ask = () => false) {
  const asked = { self: view, vote: proposalVote(view), [tally]: NO_BALLOTS[tally], supporters: [], ask };
  return new TallyQuestion(asked, NO | YES, context, assumptionsOf(ruleSet, context.quorum));
}

describe('the messages that may be in a tally', () => {
  it.each(TALLIES)('include every entry of a real %s, under any rules', (tally) => {
    let entries = 0;
    for (const delivery of deliveries) {
      const { server, heard } = delivery;
      for (const [from, entry] of server.ballots[tally]) {
        const guessed = [];
        const note = (...tallies) => void guessed.push(tallies[TALLIES.indexOf(tally)].get(from));
        questionTo(tally, server, delivery, note).answers(heard.filter((message) => message.from === from));
        expect(guessed).toContainEqual(entry);
        entries++;
      }
    }
    expect(entries).toBeGreaterThan(100);
  });

  it('include none that `stillOpen` drops from the evidence of a calm run', () => {
    for (const { server, heard, ...delivery } of deliveries) {
      const { round } = server.view;
      const { tallyIsOfOneRound } = assumptionsOf(delivery.ruleSet, delivery.context.quorum);
      const [recvset, outOfElection] = TALLIES.map((tally) => questionTo(tally, server, delivery));
      const misfits = heard.filter(
        (message) =>
          (recvset.dependsOn(message) &&
            (tallyIsOfOneRound ? message.round !== round : message.round > round)) ||
          (outOfElection.dependsOn(message) && message.state === 'LOOKING'),
      );
      expect(misfits).toEqual([]);
    }
  });

  it.each(RELEASES.filter((release, at) => release !== RELEASES[at - 1]))(
    'are, in %s, just those that the loop counts without changing its proposal',
    async (rules) => {
      const ensemble = { voters: [1, 2, 3], observers: [4] };
      const { first, ruleSet } = await planWith({ ensemble, zxids: [0, 0, 0], until: 'elected', rules });
      const { cluster, setup } = begin(first, ruleSet);
      const context = setup.contextOf(cluster.servers[0].view);
      const server = { view: { ...serverOf(cluster, 2).view, round: 2 }, ballots: NO_BALLOTS };
      const messages = ['LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING'].flatMap((state) =>
        [1, 2, 3].flatMap((round) =>
          [1, 2, 3, 4].flatMap((leader) =>
            [-1n, 0n].flatMap((zxid) =>
              [1, 4].map((from) =>
                notificationOf(from, makeVote({ leader, zxid, peerEpoch: 0 }, round, state)),
              ),
            ),
          ),
        ),
      );
      const { proposalsImprove } = assumptionsOf(ruleSet, context.quorum);
      for (const tally of TALLIES) {
        const question = questionTo(tally, server, { context, ruleSet });
        const counted = messages.filter((message) => {
          const { view, ballots } = new ScriptedDelivery(context).deliver(server, message).step.server;
          const keepsProposal = view === server.view || (!proposalsImprove && view.round === 2);
          return keepsProposal && ballots[tally].has(message.from);
        });
        expect(messages.filter((message) => question.dependsOn(message))).toEqual(counted);
      }
    },
  );
});
