import type { Hazard } from '../cluster/hazards.js';
import type { Network, Until } from '../cluster/setup.js';
import type { OraclePolicy } from '../oracle/policy.js';
import type { Property } from '../properties/property.js';
import type { Layer } from '../releases/rule-set.js';
import type { Span } from '../releases/versions.js';
import type { Ensemble, ServerId } from '../server/ensemble.js';
import type { Symptom } from './known.js';

/** A fault of ZooKeeper. Before its fix the rules are `release` with `fault`; after it, `release` with `fix`. */
interface Defect {
  readonly title: string;
  /** The first release with a fix, or null if there is none. */
  readonly fixedIn: string | null;
  readonly release: string;
  readonly fault?: readonly Layer[];
  readonly fix?: readonly Layer[];
  /** What it breaks: the name of a built-in property, or a symptom of its own. */
  readonly property: string | Property;
  readonly search: Search;
  /** Without this, no violation is put down to it. */
  readonly covers?: Coverage;
}

/** The violations that are a defect's: those of these properties, with one of these marks, under these releases. */
export interface Coverage {
  readonly marks: readonly (Hazard | Symptom)[];
  /** A mark that is this defect's only in a run that has one of those. */
  readonly leadsTo?: Hazard;
  readonly properties: readonly string[];
  readonly releases: readonly Span[];
  /** The report to name them after, if it is one of `also`. */
  readonly issue?: number;
}

/** What a server that leads without a committed write violates. */
export const LOSS = ['elected-has-history', 'established-has-history', 'replicas-agree'] as const;

/** A defect that has been reported. */
export interface Bug extends Defect {
  /** The number of its ZOOKEEPER issue. */
  readonly issue: number;
  /** Other reports of the same fault. */
  readonly also?: readonly number[];
}

/** A defect that flecheck found, and that has no ZOOKEEPER issue to be called by. */
export interface Finding extends Defect {
  /** In lower case. It also names its rules, its trace, and its page in `reports/findings`. */
  readonly name: string;
}

export type CatalogueEntry = Bug | Finding;

/** In `serverRules`, a server that runs the entry's own rules, before or after the fix. */
export const OWN_RULES = 'own';

/** Where the search begins, and its budgets: fields of a `check` job. It never holds a schedule. */
export interface Search {
  readonly ensemble?: Ensemble;
  /** For a fault that only a mix shows. Without it, every server runs the entry's own rules. */
  readonly serverRules?: readonly string[];
  readonly oracle?: OraclePolicy;
  readonly nextServers?: number;
  readonly rolling?: boolean;
  readonly leader?: ServerId;
  /** A scenario that has only the lines of the start, for a search from an established ensemble. */
  readonly from?: { readonly name: string; readonly text: string };
  readonly zxids?: readonly string[];
  readonly epochs?: readonly number[];
  readonly acceptedEpochs?: readonly number[];
  readonly down?: readonly ServerId[];
  readonly network?: Network;
  readonly wildcardAddresses?: boolean;
  readonly until?: Until;
  readonly crashes?: number;
  readonly giveUps?: number;
  readonly writes?: number;
  readonly wipes?: number;
}

/** The start of a search in which a leader already serves. The zxids are in id order, and the others join later. */
export function established(
  zxids: readonly string[],
  { leader, epoch = 1, followers }: { leader: ServerId; epoch?: number; followers: readonly ServerId[] },
): Search['from'] {
  const disks = zxids.map((zxid, at) => `disk ${at + 1} zxid=${zxid}\n`).join('');
  return {
    name: 'an established ensemble',
    text: `${disks}established ${leader} epoch=${epoch} followers=${followers.join(',')}\n`,
  };
}
