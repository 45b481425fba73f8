// Scenarios of the depth `replicated` that stop where the tests of it begin.
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { source } from '../../support/story.js';

export const AGREE_EPOCH = 'report-epoch all; answer-epoch all; ack-epoch all';

/** 3 leads, and is about to sync 1, which lacks 1.2. 2 has not started. */
export const behind = (release) =>
  `servers 3; rules ${release}; until replicated; disk 1 zxid=1.1; disk 2 3 zxid=1.2;
   start 1 3; deliver all; finalize all; ${AGREE_EPOCH}`;

/** 3 is established in epoch 1, and 1 and 2 serve. Each has 1.1. */
export const serving = (release) =>
  `servers 3; rules ${release}; until replicated; disk all zxid=1.1; established 3`;

/** A server that has just left, or started, finds its sitting leader and is about to be synced. */
export const rejoin = (id) => `deliver all; report-epoch ${id}; answer-epoch ${id}; ack-epoch ${id}`;

/** 2 and 3 have established epoch 2 without the 1.2 of server 1, which is about to be synced. */
export const ahead = (release) =>
  `servers 3; rules ${release}; until replicated; disk 1 zxid=1.2; disk 2 3 zxid=1.1;
   start 2 3; settle; start 1; ${rejoin(1)}`;

export const read = (id, packets) => Array(packets).fill(`read-packet ${id}`).join(';');

/** Each `expect` that is not met, with what was so instead. */
export async function failuresOf(commands) {
  const run = await runScenario(source(commands));
  return run.commands.flatMap(({ command, failure }) => (failure ? `${command}: ${failure}` : []));
}

/** 1 acknowledges 1.2 and reconnects. It is sent a TRUNC, and then its old ACK commits the write. */
export const OLD_ACK = `${serving('3.9.5')}; write; log 3; ack-write 3; read-packet 1; log 1; give-up 1;
  ${rejoin(1)}; sync 1; read-old-ack 1 -> 3; apply; ${read(1, 3)}`;

/** 1 rejoins while 1.2 is outstanding, and 2's ACK commits it before 1's UPTODATE is sent. */
export const commitInSync = (release) =>
  `${serving(release)}; give-up 1; write; log 3; ack-write 3; read-packet 2; log 2; ${rejoin(1)}; sync 1;
   read-ack 2 -> 3; ${read(1, 3)}; store-epoch 1; ack-new-leader 1; read-packet 1`;
