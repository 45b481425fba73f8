import { type Ensemble, serverIds } from '../server/ensemble.js';
import { shareProtocol } from '../wire/learner-info.js';
import { WIRE_RULE_NAMES } from '../wire/rules.js';
import { type Party, Wire } from '../wire/wire.js';
import { isMix, type RunRules, ruleSetsOf } from './mix.js';
import type { RuleSet } from './rule-set.js';

/**
 * Undefined if every server has one release's wire. Each then reads what was sent, so the bytes are skipped.
 * test/spec/wire/wire.test.ts holds that to the bytes.
 */
export function wireOf(rules: RunRules, ensemble: Ensemble, hasConnections: boolean): Wire | undefined {
  if (!needsWire(rules)) return undefined;
  const ids = serverIds(ensemble);
  const upgraded = isMix(rules) && rules.next ? ids.map((id): Party => ({ id, upgraded: true })) : [];
  return new Wire({
    rulesOf: (party) => ruleSetOf(party, rules, ids).rules,
    parties: [...ids.map((id) => ({ id })), ...upgraded],
    voters: ensemble.voters,
    hasConnections,
  });
}

function needsWire(rules: RunRules): boolean {
  const [first, ...others] = ruleSetsOf(rules);
  return WIRE_RULE_NAMES.some(
    (name) => rules.opaque.has(name) || others.some((other) => other.rules[name]() !== first.rules[name]()),
  );
}

/** A scenario may inject a message from a stranger, which is taken to run what the first server does. */
export function ruleSetOf({ id, upgraded }: Party, rules: RunRules, ids: readonly number[]): RuleSet {
  if (!isMix(rules)) return rules;
  return (upgraded && rules.next) || rules.servers[Math.max(0, ids.indexOf(id))];
}

/** Why the model has no handshake between some two of these rule sets, if it has none. */
export function whyNoHandshake(rules: RunRules): string | undefined {
  const all = ruleSetsOf(rules);
  for (const old of all) {
    const later = all.find((leader) => !shareProtocol(old.rules, leader.rules));
    if (later && old.rules.learnerInfoFormat() === 'id')
      return (
        `the handshake between ${old.name} and ${later.name} is not modelled, and is not safe to rely on: ` +
        `a learner of ${old.name} acks NEWLEADER only after UPTODATE, which a leader of ${later.name} sends only ` +
        `after that ack, so it never joins; and a leader of ${old.name} syncs a later learner from its ` +
        'accepted epoch in place of its last zxid. --server-rules with --until elected checks their election'
      );
  }
  return undefined;
}
