import { serverOf, type Transition } from '../../../../spec/cluster/cluster.js';
import type { Setup } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Notification } from '../../../../spec/server/vote.js';
import type { Controls } from './controls.js';

/** The receiver thread handles the vote, and then the election loop does, if it was queued. */
export async function deliver(
  controls: Controls,
  { action, before, step }: Transition,
  setup: Setup,
): Promise<void> {
  const [to, message] = [action.server, action.message as Notification];
  // A stranger's vote, which only a scenario can make up, has its reader's format.
  const { view } = serverOf(before, message.from) ?? step.server;
  const { votes } = controls.real;
  const bytes = votes.bytesOf({ to, message }, setup.contextOf(view).rules.notificationFormat());
  if (controls.real.ids.includes(message.from) && message.from !== to) votes.send(message.from, to, bytes);
  else await controls.processOf(to).ask('vote', message.from, bytes.toString('base64'));
  await controls.until(to, 'receives the vote', async () => (await controls.stateOf(to)).received > 0);
  await controls.release(to, 'receiver');
  await controls.heldAt(to, 'receiver');
  // A vote that ends the finalize wait is put back in the queue, and so is polled twice.
  for (let polls = 0; polls < 2 && (await controls.stateOf(to)).queued > 0; polls++)
    await poll(controls, to, 'release');
}

/** With `expire`, the poll comes back empty: that is a timeout, or the end of the finalize wait. */
export async function poll(controls: Controls, id: ServerId, how: 'release' | 'expire'): Promise<void> {
  const server = controls.processOf(id);
  await server.release(await controls.heldAt(id, 'poll'), how);
  // Whatever it does, it comes to rest: at its next poll, as a leader about to report, or calling its leader.
  await controls.until(
    id,
    'polls again, or takes up its role',
    () =>
      server.heldAt('poll') || server.heldAt('report') || server.heldAt('end') || controls.real.links.has(id),
  );
}
