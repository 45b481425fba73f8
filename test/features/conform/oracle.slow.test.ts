import { expect, test } from 'vitest';
import { conform } from '../../../src/index.js';
import { faultyJar, withJavassist } from '../live/faulty-jar.js';

withJavassist('a fault in QuorumOracleMaj is caught', () => {
  test.each([
    ['grant-kept', 'an oracle that grants', /quorum of itself alone|finalize wait|state/],
    ['oracle-always-needed', 'random schedules', /needOracle/],
  ])('%s', async (fault, source, what) => {
    const { mismatches, sources } = await conform({ jar: faultyJar(fault), steps: 4000 });
    expect(sources.at(-1).name).toContain(source);
    expect(mismatches[0].differences.map((difference) => difference.what).join()).toMatch(what);
  });
});
