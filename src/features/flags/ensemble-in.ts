import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';
import { InputError } from '../../text/input-error.js';
import { describeWarning } from '../config/zoo-cfg/warning.js';

/** Whether a file is the one that a rolling restart begins with, or the one that it leads to. */
type Rolling =
  { readonly side: 'old'; readonly leader?: ServerId } | { readonly side: 'next'; readonly isScale: boolean };

export type EnsembleReader = (path: string, rolling?: Rolling) => Promise<Ensemble>;

/** The ensemble of `--config` or `--next-config`, once its warnings have been given. */
export async function ensembleIn(
  warn: (message: string) => void,
  path: string,
  rolling?: Rolling,
): Promise<Ensemble> {
  const { readZooCfgAndSettings } = await import('../config/zoo-cfg/read-zoo-cfg.js');
  const { config, settings } = await readZooCfgAndSettings(path);
  const { file, ensemble, standalone, warnings } = config;
  // When an ensemble is scaled down to one server, that server never reads the next file.
  const mayBeStandalone =
    rolling && (rolling.side === 'old' || (rolling.isScale && ensemble.voters.length > 0));
  if (standalone && !mayBeStandalone)
    throw new InputError(`${file}: ZooKeeper would run standalone with this, and hold no election`);
  const reconfig = settings.get('reconfigEnabled');
  const isDynamic = reconfig?.value.trim().toLowerCase() === 'true';
  if (rolling && !standalone && isDynamic) {
    throw new InputError(
      `${file}:${reconfig.line}: --rolling is not modelled with reconfigEnabled=true, under which a running ensemble's configuration overrides an edited file; leave --rolling out to check a reconfig`,
    );
  }
  for (const warning of warnings) warn(describeWarning(warning));
  if (ensemble.oracle && isDynamic)
    warn(
      `${file}:${reconfig.line}: the oracle is modelled as with reconfigEnabled=false, so a server that has led may ask it later than a real one does`,
    );
  if (rolling?.side !== 'old' || ensemble.voters.length > 0) return ensemble;

  // Which orders are safe depends on which id the one server with data takes.
  if (rolling.leader === undefined)
    warn(
      `${file}: the standalone server is taken to become server 1; if it will not, give its id as --leader`,
    );
  return { voters: [rolling.leader ?? 1], observers: [] };
}
