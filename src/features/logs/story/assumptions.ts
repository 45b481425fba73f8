import { releaseRuleSet } from '../../../../spec/releases/releases.js';
import { type RuleSet, TODAY } from '../../../../spec/releases/rule-set.js';
import type { Ensemble } from '../../../../spec/server/ensemble.js';
import { ofKind } from '../read/entry.js';
import type { Process } from './attempts.js';
import { votersIn, withUnseenVoters } from './membership.js';

/** What a server may have run with, the likeliest first. A decision that any pair explains is checked. */
export interface Assumptions {
  readonly ruleSets: readonly RuleSet[];
  readonly ensembles: readonly Ensemble[];
  /** The one ensemble is from a zoo.cfg. */
  readonly isConfigured: boolean;
}

/** `ruleSet` is from `--rules`. */
export function assumptionsFor(
  process: Process,
  ensemble: Ensemble,
  isConfigured: boolean,
  ruleSet: RuleSet | null,
): Assumptions {
  const ruleSets = ruleSet ? [ruleSet] : ruleSetsOf(process);
  if (isConfigured) return { ruleSets, ensembles: [ensemble], isConfigured };
  // The membership may have been another while this process ran.
  const ownView = { ...ensemble, voters: votersIn(process.entries, ensemble.observers) };
  const ensembles = [ensemble, ownView].map(withUnseenVoters);
  if (ensemble.voters.length < 3) ensembles.push(ensemble);
  const distinct = new Map(ensembles.map((one) => [one.voters.join(), one]));
  return { ruleSets, ensembles: [...distinct.values()], isConfigured };
}

/** The release that it names, and those that word a vote as it does: vendors backport under an old number. */
function ruleSetsOf({ release, entries }: Process): RuleSet[] {
  const stated = release && (releaseRuleSet(release) ?? releaseRuleSet(release.replace(/\.\d+$/, '')));
  const worded = ofKind(entries, 'vote')[0]?.releases.flatMap((name) => releaseRuleSet(name) ?? []) ?? [];
  const all = [...new Set([...(stated ? [stated] : []), ...worded])];
  return all.length > 0 ? all : [TODAY];
}
