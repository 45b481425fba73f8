import type { Network, Until } from '../cluster/setup.js';
import type { Property } from '../properties/property.js';
import type { Layer } from '../releases/rule-set.js';
import type { Ensemble, ServerId } from '../server/ensemble.js';

/** A reported bug. Before its fix the rules are `release` with `fault`; after it, `release` with `fix`. */
export interface Bug {
  /** The number of its ZOOKEEPER issue. */
  readonly issue: number;
  /** Other reports of the same fault. */
  readonly also?: readonly number[];
  readonly title: string;
  /** The first release with a fix, or null if there is none. */
  readonly fixedIn: string | null;
  readonly release: string;
  readonly fault?: readonly Layer[];
  readonly fix?: readonly Layer[];
  /** What it breaks: the name of a built-in property, or a symptom of its own. */
  readonly property: string | Property;
  readonly search: Search;
}

/** Where the search begins, and its budgets: fields of a `check` job. It never holds a schedule. */
export interface Search {
  readonly ensemble?: Ensemble;
  readonly nextServers?: number;
  readonly rolling?: boolean;
  readonly leader?: ServerId;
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
