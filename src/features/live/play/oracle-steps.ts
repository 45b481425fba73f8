import type { Transition } from '../../../../spec/cluster/cluster.js';
import { serverOf } from '../../../../spec/cluster/cluster.js';
import { isGranted, needsOracle } from '../../../../spec/oracle/verifier.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { zxidFromHex } from '../../../../spec/server/zxid.js';
import type { Controls } from './controls.js';
import { untilClientIsTold } from './write-steps.js';

/** For `grant` and `revoke`. */
export function writeOracleFile({ real }: Controls, { step: { server } }: Transition): Promise<void> {
  return real.setGrant(server.view.id, isGranted(server.view));
}

/** Whether this give-up makes a leader need its oracle again, which only a real tick does. */
export function stepsDownAtTick({ action, step, before }: Transition): boolean {
  const earlier = serverOf(before, action.server)?.view;
  return earlier !== undefined && !needsOracle(earlier) && needsOracle(step.server.view);
}

export async function tickAndStay(
  controls: Controls,
  { action, step: { event } }: Transition,
): Promise<void> {
  await tick(controls, action.server);
  for (const zxid of event.kind === 'ticked' ? event.committed : [])
    await untilClientIsTold(controls, action.server, zxidFromHex(zxid));
}

/** Lets the ping loop of a leader that has dropped its follower run until it has tested its quorum once. */
export async function tick(controls: Controls, id: ServerId): Promise<void> {
  const server = controls.processOf(id);
  const { ticks } = await controls.until(id, 'drops its follower', async () => {
    const state = await controls.stateOf(id);
    return state.leader?.forwarding === 0 && state;
  });
  // The loop waits for half a tick at a time, and tests its quorum after every other wait.
  for (;;) {
    const next = await controls.until(id, 'waits for its next tick', async () => {
      const state = await controls.stateOf(id);
      return state.ticks === ticks ? state.awaitsPing && 'waits' : 'has ticked';
    });
    if (next === 'has ticked') return;
    await controls.real.supervisor.ask('hurry', server.name);
    await server.ask('wake');
  }
}
