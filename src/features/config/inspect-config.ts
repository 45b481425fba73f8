import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';
import { idSet } from '../../text/wording.js';
import { type Conflict, findConflicts } from './conflicts.js';
import { type Disagreement, findDisagreements, settingWarnings } from './disagreements.js';
import { type FatalHost, fatalHosts, hostWarnings } from './hosts.js';
import { identityWarnings } from './identity-warnings.js';
import { manifestWarnings } from './manifest-warnings.js';
import { disjointQuorums, fatalLosses } from './quorum-table.js';
import { readSources, type Source } from './sources.js';
import type { ServerLine } from './zoo-cfg/server-line.js';
import { describeWarning, type Warning, warningAt } from './zoo-cfg/warning.js';

/** All but `files`, `disagreements`, `conflicts` and `warnings` describes the first file. */
export interface ConfigReport extends Ensemble {
  readonly format: 'flecheck-config';
  readonly version: 1;
  readonly files: readonly string[];
  readonly standalone: boolean;
  readonly servers: readonly ServerLine[];
  readonly minimalQuorums: readonly (readonly ServerId[])[];
  /** Any this many voters may be lost. Null if there is no quorum to begin with. */
  readonly tolerates: number | null;
  /** The smallest sets of voters whose loss leaves no quorum. */
  readonly fatalLosses: readonly (readonly ServerId[])[];
  readonly fatalHosts: readonly FatalHost[];
  readonly disagreements: readonly Disagreement[];
  readonly conflicts: readonly Conflict[];
  readonly warnings: readonly Warning[];
}

export interface ConfigOptions {
  /** Whose each source is, in place of any `myid` file. */
  readonly myIds?: readonly ServerId[];
}

/** Each source is what `readZooCfg` takes, and is one server's view of the same ensemble. */
export async function inspectConfig(
  names: readonly string[],
  options: ConfigOptions = {},
): Promise<ConfigReport> {
  const sources = await readSources(names, options.myIds);
  const [first] = sources;
  const losses = fatalLosses(first.table);
  return {
    format: 'flecheck-config',
    version: 1,
    files: sources.map(({ file }) => file),
    standalone: first.standalone,
    ...first.ensemble,
    servers: first.servers.map(({ file: _file, line: _line, ...server }) => server),
    minimalQuorums: first.table.minimalQuorums,
    tolerates: losses[0].length > 0 ? losses[0].length - 1 : null,
    fatalLosses: losses,
    fatalHosts: fatalHosts(first),
    disagreements: findDisagreements(sources),
    conflicts: findConflicts(sources),
    warnings: distinct([
      ...sources.flatMap((source) => [
        ...source.warnings,
        ...identityWarnings(source, sources),
        ...hostWarnings(source),
      ]),
      ...settingWarnings(sources),
      ...splitWarnings(sources),
      ...standaloneWarnings(sources),
      ...manifestWarnings(sources),
    ]),
  };
}

/** The pods of one StatefulSet share their lines, and so their warnings. */
function distinct(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [describeWarning(warning), warning])).values()];
}

function standaloneWarnings(sources: readonly Source[]): Warning[] {
  if (sources.length === 1 || !sources.every(({ standalone }) => standalone)) return [];
  const message = `these are ${sources.length} separate standalone servers, each with its own data, and no ensemble`;
  return [warningAt(sources[0], 'standalone', message)];
}

/** Warns once for each distinct ensemble that has a quorum disjoint from one of its own or of an earlier file's. */
function splitWarnings(sources: readonly Source[]): Warning[] {
  const views = sources.filter((source) => sources.find(({ table }) => table === source.table) === source);
  return views.flatMap((view, index) => {
    for (const other of views.slice(0, index + 1)) {
      const [here, there] = disjointQuorums(view.table, other.table) ?? [];
      if (!here) continue;
      const pair =
        other === view
          ? `the quorums ${idSet(here)} and ${idSet(there)}`
          : `its quorum ${idSet(here)} and the quorum ${idSet(there)} of ${other.file}`;
      const message = `${pair} share no server, so each could have a leader of its own`;
      return warningAt({ file: view.file }, 'disjoint-quorums', message);
    }
    return [];
  });
}
