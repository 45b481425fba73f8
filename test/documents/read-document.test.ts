import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TO_FIRST_FAULT } from '../../src/documents/first-fault.js';
import { MAX_TRACE_SERVERS } from '../../src/documents/inconsistency.js';
import { readDocument, readTrace } from '../../src/documents/read-document.js';
import { traceSchema } from '../../src/documents/trace-schema.js';
import { MAX_SERVERS } from '../../src/ensemble/job/job.js';
import { failingReport } from '../render/searches.js';
import { bare, eventful, twoLeading } from '../render/stories.js';
import { scratch } from '../support/cli.js';

const trace = await twoLeading();
const text = JSON.stringify(trace, null, 2);
const saved = (content) => join(scratch({ 't.json': content }), 't.json');

async function faultOf(content, read = readDocument) {
  const path = saved(content);
  const error = await read(path).catch((thrown) => thrown);
  expect(error.name).toBe('InputError');
  return error.message.replace(`${path}: `, '');
}

test('a trace is read as it was written, however it was saved', async () => {
  for (const whole of [await eventful(), bare(trace)])
    expect(await readTrace(saved(JSON.stringify(whole)))).toEqual(whole);
  expect(await readTrace(saved(`\ufeff\r\n${text.replaceAll('\n', '\r\n')}\r\n`))).toEqual(trace);
  expect(await readTrace(saved(JSON.stringify({ ...trace, later: 1 })))).toEqual(trace);
});

test('a file cut anywhere is called truncated, at its last line', async () => {
  for (let length = 1; length < text.length; length += length < 60 ? 1 : 307) {
    const cut = text.slice(0, length);
    const fault = await faultOf(cut);
    expect(fault).toMatch(/^line \d+, column \d+: .*truncated$/);
    expect(Number(/\d+/.exec(fault))).toBeGreaterThanOrEqual(cut.trimEnd().split('\n').length);
  }
});

test.each([
  ['', 'the file is empty'],
  ['{\n"a": 1,\n}', 'line 3, column 1: not valid JSON: property name expected'],
  ['{}\n{}', 'line 2, column 1: not valid JSON: end of file expected'],
  ['{ // note\n}', 'line 1, column 3: not valid JSON: invalid comment token'],
  ['['.repeat(200_000), 'not valid JSON'],
  ['{}', 'not a trace, a report or a diff: format: it is missing'],
])('what is not a document is refused (%#)', async (content, fault) => {
  expect(await faultOf(content)).toBe(fault);
});

// biome-ignore format: a table
test.each([
  [(t) => (t.version = 2), 'version: 2 is newer than this flecheck reads (1); upgrade it'],
  [(t) => delete t.steps[2].servers[1].round, 'steps[2].servers[1].round: it is missing'],
  [(t) => (t.steps[3].message.zxid = '1.2'), 'steps[3].message.zxid: expected a zxid in hex, such as "0x100000001"'],
  [(t) => (t.config.voters[0] = 2 ** 53), 'config.voters[0]: Too big'],
  [(t) => (t.config.observers = [3]), 'config: server 3 is listed twice'],
  [(t) => (t.config.voters = Array.from({ length: 17 }, (_, id) => id)), 'config: 17 servers are more than the limit of 16'],
  [(t) => (t.config.disks[1].id = 1), 'config.disks[1].id: server 1 is listed twice'],
  [(t) => (t.steps[4].server = 9), 'steps[4].server: 9 is neither a voter nor an observer'],
  [(t) => (t.steps[3].message.from = 9), 'steps[3].message.from: 9 is neither a voter nor an observer'],
  [(t) => delete t.steps[3].message, 'steps[3].message: a step has a message if, and only if, it is a `deliver`'],
  [(t) => (t.steps[0].sent[1].from = 2), 'steps[0].sent[1].from: it is 2, in a step of server 1'],
  [(t) => (t.config.order = [1, 2, 3]), 'config.order: only an upgrade'],
  [(t) => (t.steps[0].action = 'restart'), 'steps[0]: a `restart` needs'],
  [(t) => Object.assign(t.config, { nextRules: '3.9', network: 'tcp' }), 'config.network: an upgrade is not modelled on tcp'],
  [(t) => Object.assign(t.config, { nextRules: '3.9', until: 'established', order: [1] }), 'config.order: an order lists just'],
  [(t) => (t.loop = 11), 'loop: index 11 is past the end of the 11 steps'],
])('a fault names its place: %#', async (spoil, fault) => {
  const spoilt = structuredClone(trace);
  spoil(spoilt);
  expect(await faultOf(JSON.stringify(spoilt))).toContain(fault);
});

test('a report is read, a fault in one of its traces has its whole path, and it is no trace', async () => {
  const report = await failingReport();
  expect(await readDocument(saved(JSON.stringify(report)))).toEqual(report);
  expect(await faultOf(JSON.stringify(report), readTrace)).toContain('it is a flecheck-report, not a trace');
  expect(await faultOf(JSON.stringify({ ...report, safeOrder: [1, 2, 3] }))).toContain(
    'safeOrder: it is not one',
  );
  expect(await faultOf(JSON.stringify({ ...report, notChecked: [] }))).toContain(
    'notChecked: a report has it if',
  );
  const at = report.properties.findIndex(({ fails }) => fails);
  report.properties[at].trace.steps[1].server = 9;
  expect(await faultOf(JSON.stringify(report))).toContain(`properties[${at}].trace.steps[1].server: 9`);
});

test('whatever `check` can write is within the limit', () => {
  expect(MAX_TRACE_SERVERS).toBeGreaterThanOrEqual(MAX_SERVERS);
});

test.each([
  (t) => (t.steps = Array(1000).fill({})),
  (t) => (t.config.voters = Array(1000).fill(1e99)),
  (t) => (t.steps[0].servers[0].disk.writes = Array(1000).fill('')),
])('of a thousand faults, only the first is collected: %#', (spoil) => {
  const spoilt = structuredClone(trace);
  spoil(spoilt);
  expect(traceSchema.safeParse(spoilt, TO_FIRST_FAULT).error.issues).toHaveLength(1);
});
