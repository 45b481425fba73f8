import { expect, test } from 'vitest';
import { NOBODY } from '../../../spec/server/vote.js';
import { mail, seat, waitingForTwo } from './seat.js';

test('a non-voter is never queued, and is told the last decision with the live round', () => {
  const server = seat(1, { ensemble: { voters: [1, 2, 3], observers: [4] } });
  server.hear(3, 3, { round: 5 });
  const step = server.hear(4, NOBODY, { round: 9 });
  expect(step.event).toEqual({ kind: 'not-queued', why: 'non-voter', reply: 'to-non-voter' });
  expect(mail(step)).toEqual(['4: LOOKING/5/1']);
});

test('a LOOKING server tells its proposal only to a LOOKING voter that lags', () => {
  const server = seat(1);
  server.hear(3, 3, { round: 2 });
  const step = server.hear(2, 2, { round: 1 });
  expect([step.event.reply, mail(step)]).toEqual(['while-looking', ['2: LOOKING/2/3']]);
  expect(mail(server.hear(2, 2, { round: 2 }))).toEqual([]);
  expect(mail(server.hear(2, 2, { round: 1, state: 'LEADING' }))).toEqual([]);
});

test('a decided server tells a LOOKING voter its decision, and no round unseats it', () => {
  const server = waitingForTwo();
  const decided = server.finalize().server;
  const step = server.hear(3, 3, { round: 9 });
  expect(step.event).toEqual({ kind: 'not-queued', why: 'decided', reply: 'when-decided' });
  expect([step.server, mail(step)]).toEqual([decided, ['3: FOLLOWING/1/2']]);
  expect(mail(server.hear(3, 3, { state: 'LEADING' }))).toEqual([]);
});
