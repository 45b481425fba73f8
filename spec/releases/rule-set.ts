import { type ConnectionRules, connectionRules } from '../connections/rules.js';
import { type ElectionRules, electionRules } from '../election/rules.js';
import { type HandshakeRules, handshakeRules } from '../handshake/rules.js';
import { type ReplicationRules, replicationRules } from '../replication/rules.js';
import { type WireRules, wireRules } from '../wire/rules.js';

export interface Rules extends ElectionRules, HandshakeRules, ReplicationRules, ConnectionRules, WireRules {}
export type RuleName = keyof Rules;

/** `base` is the rules below this layer. `rules` is the finished set, to be called only from inside a rule. */
export type Overrides = (base: Rules, rules: Rules) => Partial<Rules>;

export interface Layer {
  readonly overrides: Overrides;
  /**
   * Only a release's own layers may set this. It promises what the fast paths assume of today's rules
   * (docs/internals/reductions.md), and the differential tests hold each release to it.
   */
  readonly vetted?: boolean;
}

export interface RuleSet {
  /** A release, such as `3.9.5`, or the path of a rules file. */
  readonly name: string;
  /** The release that it is, or is built on. */
  readonly release: string;
  readonly layers: readonly Layer[];
  readonly rules: Rules;
  /** The rules that are not today's. */
  readonly changed: ReadonlySet<RuleName>;
  /** The rules that a layer which is not vetted has changed. Nothing may be assumed of them. */
  readonly opaque: ReadonlySet<RuleName>;
}

/** Lays each layer over today's rules, in order. */
export function buildRuleSet(name: string, release: string, layers: readonly Layer[]): RuleSet {
  const rules = {} as Rules;
  Object.assign(
    rules,
    electionRules(rules),
    handshakeRules(),
    replicationRules(),
    connectionRules(),
    wireRules(),
  );
  const changed = new Set<RuleName>();
  const opaque = new Set<RuleName>();
  for (const layer of layers) {
    const base = Object.freeze({ ...rules });
    const overrides = layer.overrides(base, rules);
    for (const rule of Object.keys(overrides) as RuleName[]) {
      if (overrides[rule] === base[rule]) continue;
      changed.add(rule);
      if (!layer.vetted) opaque.add(rule);
    }
    Object.assign(rules, overrides);
  }
  return { name, release, layers, rules: Object.freeze(rules), changed, opaque };
}

export function extendRuleSet(base: RuleSet, name: string, overrides: Overrides): RuleSet {
  return buildRuleSet(name, base.release, [...base.layers, { overrides }]);
}

export const TODAY: RuleSet = buildRuleSet('3.9.5', '3.9.5', []);
export const RULE_NAMES = Object.keys(TODAY.rules) as readonly RuleName[];
