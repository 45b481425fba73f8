// What `check` must answer, by a plain search of spec/cluster that shares no code with the engine.

import { settle, startOfCalm } from '../../../spec/calm/settle.js';
import { movesOf, perform, takeMove } from '../../../spec/cluster/cluster.js';
import { begin, rankOrder } from '../../../spec/cluster/start.js';
import { worldOf } from '../../../spec/properties/property.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { NOBODY } from '../../../spec/server/vote.js';
import { isWitness } from '../../../src/checker/verdicts.js';
import { witnessedBy } from '../../../src/ensemble/model/witnessed-by.js';
import { naiveIsQuorum, powerSet } from '../../support/naive-quorum.js';

const VERDICTS = { always: ['holds', 'violated'], sometimes: ['unreachable', 'possible'] };

/** The `answersOf` a report on this plan, and how many states there are. */
export function naiveSearch({ starts, ruleSet, budgets, properties, checksRecovery, first, onlySchedule }) {
  const [witnessed, outcomes, leading, established] = [new Set(), new Set(), new Set(), new Set()];
  let recovers = 'holds';
  let states = 0;
  for (const start of starts) {
    const { setup, cluster: root, transitions: prefix } = begin(start, ruleSet);
    let isOpening = true;
    for (const transition of prefix) {
      const { action } = transition.action;
      isOpening &&= action === 'start' || action === 'resume';
      for (const property of properties) {
        const isShown = property.when
          ? action !== 'resume' && witnessedBy(property, transition, setup)
          : !isOpening &&
            property.kind === 'always' &&
            isWitness(property, worldOf(transition.before, setup));
        if (isShown) witnessed.add(property);
      }
    }
    const calmEnds = new Map();
    const calmSetup = onlySchedule === 'rank' ? { ...setup, calmOrder: rankOrder(start) } : setup;
    const seen = new Map([[keyOf(root, setup), root]]);
    for (const cluster of seen.values()) {
      const world = worldOf(cluster, setup);
      outcomes.add(world.servers.map(outcomePart).join(' '));
      for (const { id, state } of world.servers) if (state === 'LEADING') leading.add(id);
      for (const property of properties) if (isWitness(property, world)) witnessed.add(property);
      if (checksRecovery && recovers !== 'violated')
        recovers = recoveryFrom(cluster, calmSetup, calmEnds) ?? recovers;

      for (const transition of transitionsFrom(cluster, setup, budgets)) {
        const { step, after } = transition;
        if (step.event.kind === 'established') established.add((step.peer ?? step.server).view.id);
        const { view } = cluster.servers[setup.ids.indexOf(step.server.view.id)];
        if (step.peer || step.server.view !== view || step.event.kind === 'boot-refused')
          for (const property of properties)
            if (property.when && witnessedBy(property, transition, setup)) witnessed.add(property);
        const key = keyOf(after, setup);
        if (!seen.has(key)) seen.set(key, after);
      }
    }
    states += seen.size;
  }
  const verdicts = properties.map((it) => [it.name, VERDICTS[it.kind][Number(witnessed.has(it))]]);
  const sorted = (ids) => [...ids].sort((a, b) => a - b);
  const answers = {
    verdicts: { ...Object.fromEntries(verdicts), ...(checksRecovery && { recovers }) },
    outcomes: [...outcomes].sort(),
    possibleLeaders: sorted(leading),
    establishedLeaders: first.conditions.until === 'established' ? sorted(established) : undefined,
  };
  return { answers, states };
}

function transitionsFrom(cluster, setup, budgets) {
  return cluster.servers.flatMap((server) =>
    movesOf(cluster, server, setup)
      .filter(({ fault }) => !fault || cluster.spent[fault] < budgets[fault])
      .map((move) => takeMove(cluster, move, setup))
      // `fifo` has no resends, but an oracle's timeout can also decide.
      .filter(({ step }) => setup.network === 'any' || step.event.kind !== 'timed-out'),
  );
}

/** A verdict other than `holds`, if the calm schedule fails with some set of survivors that has a quorum. */
function recoveryFrom(state, setup, calmEnds) {
  let cluster = state;
  const canServe = (ids) => hasQuorum(setup.ensemble, ids) || isGrantedAlone(ids, cluster, setup);
  if (!canServe(runningIn(state))) cluster = withEach('start', withEach('revoke', cluster, setup), setup);
  const running = runningIn(cluster);
  if (!canServe(running)) return 'violated';
  const ends = powerSet(running)
    .filter(canServe)
    .map((survivors) => {
      let left = cluster;
      for (const server of running)
        if (!survivors.includes(server)) left = perform(left, { action: 'crash', server }, setup).after;
      const calm = startOfCalm(withDueGrant(left, setup), setup);
      const key = [...calm.servers.filter(({ view }) => view.state !== 'DOWN'), ...calm.inFlight]
        .map(numberOf)
        .join();
      if (!calmEnds.has(key)) calmEnds.set(key, settle(calm, setup).end);
      return calmEnds.get(key);
    });
  if (ends.includes('stuck') || ends.includes('cycle')) return 'violated';
  return ends.includes('out-of-steps') ? 'incomplete' : undefined;
}

/** Each server takes the action if it can. */
function withEach(action, cluster, setup, ids = setup.ids) {
  return ids.reduce((next, server) => perform(next, { action, server }, setup)?.after ?? next, cluster);
}

/** The oracle takes every grant back, and grants a lone voter if the spec has that step. */
function withDueGrant(cluster, setup) {
  const voters = runningIn(cluster).filter((id) => setup.ensemble.voters.includes(id));
  return withEach('grant', withEach('revoke', cluster, setup), setup, voters.length === 1 ? voters : []);
}

function isGrantedAlone(ids, cluster, setup) {
  if (!setup.oraclePolicy || setup.ensemble.voters.length > 2) return false;
  const others = runningIn(cluster).filter((id) => !ids.includes(id));
  return withDueGrant(withEach('crash', cluster, setup, others), setup).servers.some(
    ({ view }) => ids.includes(view.id) && view.disk.granted && setup.contextOf(view).rules.consultsOracle(),
  );
}

function runningIn({ servers }) {
  return servers.filter(({ view }) => view.state !== 'DOWN').map(({ view }) => view.id);
}

function hasQuorum(ensemble, ids) {
  return powerSet(ids.filter((id) => ensemble.voters.includes(id))).some((set) =>
    naiveIsQuorum(ensemble, set),
  );
}

function outcomePart({ id, state, round, proposal: { leader } }) {
  return state === 'DOWN' ? `${id}:DOWN` : `${id}:${state}/${round}/${leader === NOBODY ? '-' : leader}`;
}

function keyOf({ servers, history, spent, everSent, inFlight }, { network }) {
  const mail =
    network === 'any'
      ? everSent.map(numberOf).sort()
      : inFlight.toSorted((a, b) => a.to - b.to || a.message.from - b.message.from).map(numberOf);
  return `${[...servers, history, spent].map(numberOf)}|${mail}`;
}

const byKey = new Map();
const byIdentity = new WeakMap();

function numberOf(value) {
  if (!byIdentity.has(value)) {
    const key = canonicalKey(value);
    if (!byKey.has(key)) byKey.set(key, byKey.size);
    byIdentity.set(value, byKey.get(key));
  }
  return byIdentity.get(value);
}
