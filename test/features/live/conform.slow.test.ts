import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conformLive } from '../../../src/index.js';
import { flecheck, scratch } from '../../support/cli.js';
import { faultyJar, withJavassist } from './faulty-jar.js';
import { BUILDS } from './jars.js';

for (const { release, jar, withJar } of BUILDS) {
  withJar(`conform --live on ${release}`, () => {
    test.each(['established', 'replicated'])(
      'at the depth %s it finds no mismatch, and reaches every branch but the rollover',
      async (until) => {
        const { mismatches, steps, sources, branches, rules } = await conformLive({ jar, until, steps: 150 });
        expect(mismatches.map(({ trace }) => trace.diagnosis)).toEqual([]);
        expect(rules).toBe(release);
        expect(sources.at(-1).steps).toBeGreaterThanOrEqual(150);
        expect(steps).toBe(sources.reduce((sum, source) => sum + source.steps, 0));
        expect(Object.keys(branches).filter((name) => branches[name] === 0)).toEqual(['rolled-over']);
      },
    );
  });
}

withJavassist('a fault in the Java is caught', () => {
  test.each([
    ['epoch-not-raised', 'report-epoch', { what: 'new epoch', spec: '2', jar: '1' }],
    [
      'commit-on-one-ack',
      'ack-write',
      { what: 'outstanding writes', spec: '2.1 acknowledged by {1}', jar: 'none' },
    ],
    [
      'ack-before-disk',
      'store-history',
      { what: 'acknowledgement before it flushes its log', jar: 'ACK 1.2 to 2' },
    ],
    ['trunc-to-absent-zxid', 'sync', { what: 'packets sent' }],
    ['sync-refused', 'sync', { jar: 'NONE' }],
  ])('%s', (fault, action, difference) => {
    const out = join(scratch(), 'mismatch.json');
    const { status, stdout } = flecheck([
      'conform',
      '--live',
      '--jar',
      faultyJar(fault),
      '--json',
      '--out',
      out,
    ]);
    const [{ differences, trace }] = JSON.parse(stdout).mismatches;
    expect(status).toBe(1);
    expect(differences).toContainEqual(expect.objectContaining(difference));
    expect(trace.steps.at(-1).action).toBe(action);
    expect(JSON.parse(readFileSync(out, 'utf8'))).toEqual(trace);
  });
});
