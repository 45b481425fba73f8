import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Place } from '../servers/server-process.js';
import type { Controls } from './controls.js';
import { tick } from './oracle-steps.js';

const LOGGING: readonly Place[] = ['append', 'flush'];
const ELECTION: readonly Place[] = ['poll', 'receiver'];

/** A learner's link is cut. A leader's wait is ended, as its timeout would end it, or else its tick comes. */
export async function giveUp(controls: Controls, id: ServerId, atTick = false): Promise<void> {
  const server = controls.processOf(id);
  const { state } = await controls.stateOf(id);
  controls.real.leave(id);
  if (atTick) await tick(controls, id);
  else if (state === 'LEADING') await server.ask('interrupt');
  let isWoken = false;
  await controls.until(id, 'looks for a leader again', async () => {
    const { draining, pausing } = await controls.stateOf(id);
    if (pausing && !isWoken) await server.ask('interrupt');
    isWoken ||= pausing;
    const due = server
      .holdsOf('present')
      .filter(({ place }) => !ELECTION.includes(place) && (draining || !LOGGING.includes(place)));
    for (const hold of due) await server.release(hold);
    return server.heldAt('poll');
  });
  // From 3.5.10 to 3.9.2 a learner's logging thread outlives its session. Only `log-late` lets it go on.
  for (const { place, thread } of server.holds) if (LOGGING.includes(place)) server.lateThreads.add(thread);
}
