// Whether two rule sets differ, by a plain search of spec/cluster that shares no code with `diff`.

import { coldCluster, movesOf, perform, takeMove } from '../../../spec/cluster/cluster.js';
import { makeSetup, NO_FAULTS } from '../../../spec/cluster/setup.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';

const effectOf = ({ step, after }) => canonicalKey([after.servers, after.history, step.sent]);

/** `differ`, `same`, or `too big` if there are more states than that and none of them differs. */
export function naiveDiff(start, ruleSets, budgets, maxStates) {
  const setups = ruleSets.map((ruleSet) => makeSetup(start.conditions, ruleSet));
  let root = coldCluster(setups[0], start.disks);
  for (const action of start.prefix) {
    const [left, right] = setups.map((setup) => perform(root, action, setup));
    if (!right || effectOf(left) !== effectOf(right)) return 'differ';
    root = left.after;
  }
  root = { ...root, spent: NO_FAULTS };
  const seen = new Map([[keyOf(root), root]]);
  for (const cluster of seen.values()) {
    if (seen.size > maxStates) return 'too big';
    const [left, right] = setups.map((setup) => transitionsFrom(cluster, setup, budgets));
    const summary = (transitions) => transitions.map((it) => canonicalKey(it.action) + effectOf(it)).join();
    if (summary(left) !== summary(right)) return 'differ';
    for (const { after } of left) seen.set(keyOf(after), after);
  }
  return 'same';
}

function transitionsFrom(cluster, setup, budgets) {
  const polls = ({ ballots }) => setup.network === 'any' || ballots.wait !== 'none';
  return cluster.servers.flatMap((server) =>
    movesOf(cluster, server, setup)
      .filter(({ fault }) => !fault || cluster.spent[fault] < budgets[fault])
      .filter(({ action }) => action.action !== 'timeout' || polls(server))
      .map((move) => takeMove(cluster, move, setup)),
  );
}

function keyOf({ servers, spent, everSent, inFlight }) {
  const queues = inFlight.toSorted((a, b) => a.to - b.to || a.message.from - b.message.from);
  return canonicalKey([servers, spent, everSent.length > 0 ? everSent.map(canonicalKey).sort() : queues]);
}
