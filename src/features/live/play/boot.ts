import type { Transition } from '../../../../spec/cluster/cluster.js';
import type { Controls } from './controls.js';
import type { LeftOut } from './departure.js';

/** For `start`, and for the `restart` of an upgrade. */
export async function boot(
  { real, nextBuild }: Controls,
  { action }: Transition,
): Promise<LeftOut | undefined> {
  const { server: id } = action;
  if (action.action === 'restart' && nextBuild) await real.restart(id, nextBuild);
  else await real.start(id);
  if (real.running.has(id)) return undefined;
  const { logged, snapshot } = real.diskOf(id);
  return logged.length > 0 && snapshot < 0n ? 'no-snapshot' : undefined;
}
