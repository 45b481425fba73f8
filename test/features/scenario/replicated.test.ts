import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { runText } from '../../../src/features/scenario/run-text.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { behind, failuresOf, OLD_ACK, serving } from '../../spec/replication/openings.js';
import { source, story } from '../../support/story.js';

test('a failed expect says what the server holds instead', async () => {
  const wrong = 'expect 1 log=1.2 snapshot=none memory=none memory-zxid=1.2 committed-log=1.1,1.2';
  expect(await failuresOf(`${behind('3.9.5')}; ${wrong}`)).toEqual([
    `${wrong}: 1 has log=1.1 snapshot=0.0 memory=1.1 memory-zxid=1.1 committed-log=1.1`,
  ]);
});

test('the facts of this depth are refused at the others', () => {
  expect(() => story('servers 3; expect 1 memory=none')).toThrow('needs the line "until replicated"');
});

test('the table has memory beside the disk, and settle leaves out the routine packets', async () => {
  const text = runText(await runScenario(source(`${behind('3.9.5')}; sync 1 snap; settle`)));
  expect(text).toMatch(/accepted +log +snapshot +memory +phase/);
  expect(text).toMatch(/1 +FOLLOWING .* 1\.1 +1\.1, 1\.2 +1\.1, 1\.2 +serving/);
  expect(text).toMatch(/3 +LEADING .* 1\.1, 1\.2 \(at 2\.0\) +established/);
  expect(text).not.toMatch(/reads (SNAP|NEWLEADER)/);
});

const acked = `${serving('3.9.5')}; write; read-packet 1; log 1`;

test.each([
  [`${acked}; read-ack 1 -> 2`, 'it is FOLLOWING, and only a leader reads ACKs'],
  [`${acked}; read-ack 2 -> 3`, 'no ACK from 2 that could change anything is on its way'],
  [`${acked}; read-ack 3 -> 3`, 'a leader counts its own with "ack-write"'],
  [`${acked}; partition 1; read-ack 1 -> 3`, 'it is cut off from 1'],
  [`${acked}; crash 1; read-ack 1 -> 3`, 'has closed, which "read-old-ack" reads'],
  [`${acked}; read-old-ack 1 -> 3`, 'open connection, which "read-ack" reads'],
  [`${acked}; apply 3`, 'its steps are log, read-ack from 1,'],
])('an impossible step says why (%#)', (commands, why) => {
  expect(() => story(commands)).toThrow(why);
});

test('a trace with packets, old ACKs and late logging is written as a scenario that takes the same steps', async () => {
  const late = 'write; read-packet 2; crash 1; give-up 2; log-late 2';
  const { trace } = await runScenario(source(`${OLD_ACK.replace('3.9.5', '3.9.2')}; settle; ${late}`));
  const again = await runScenario({ name: 'again', text: traceToScenario(trace) });
  expect(again.verdict).toBe('passed');
  expect(again.trace).toEqual(trace);
});

test('a trace of replicas-agree names the write, and its scenario ends in the violation', async () => {
  const job = { rules: '3.4.10', until: 'replicated', zxids: ['1.1', '1.2', '1.2'], down: [2], giveUps: 1 };
  const report = await check({ ...job, properties: ['replicas-agree'], stopAtViolation: true, workers: 1 });
  const [{ trace }] = report.properties;
  expect(trace.diagnosis).toBe('1 serves at zxid 1.2 without the committed write 1.2 in memory.');
  const text = traceToScenario(trace);
  expect(text).toMatch(/^expect 1 FOLLOWING .* log=1\.1 memory=1\.1\n/m);
  expect(text).toContain('expect violated replicas-agree');
  expect((await runScenario({ name: 'again', text })).verdict).toBe('passed');
});

test.each([
  [{ zxids: ['1.1', '1.2'] }, [undefined, undefined]],
  [{ zxids: ['1.1', '1.1'] }, ['every server has all that was committed before the run', undefined]],
  [
    { zxids: ['1.1', '1.2'], down: [1] },
    ['no leader is established in the run', 'no learner is ever synced'],
  ],
])('with %o the report says which of the two properties could not have failed', async (job, reasons) => {
  const properties = ['replicas-agree', 'no-needless-election'];
  const report = await check({ ...job, servers: 2, until: 'replicated', properties, workers: 1 });
  expect(report.properties.map(({ vacuous }) => vacuous)).toEqual(reasons);
});
