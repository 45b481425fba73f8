import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flecheck, scratch } from '../../support/cli.js';

const STORY = 'spec/scenarios/three-start-in-order.scenario';

test.each([
  [['run', STORY, '--live'], '--live needs --jar, the build of ZooKeeper to start'],
  [['run', STORY, '--jar', 'x.jar'], '--jar needs --live'],
  [['conform', '--jar', 'x.jar', '--keep', 'kept'], '--keep needs --live'],
  [
    ['conform', '--live', '--jar', 'x.jar', '--steps', '-1'],
    '--steps: expected one whole number from 0 to 1000000000',
  ],
  [
    ['run', 'spec/scenarios/tcp-call-back.scenario', '--live', '--jar', 'x.jar'],
    '--live cannot play the tcp network: the proxy takes the place of the connections',
  ],
  [
    ['replay', 'reports/bugs/ZOOKEEPER-2212.trace.json', '--live', '--jar', 'x.jar'],
    '--live cannot play a change of membership',
  ],
])('%j is refused', (args, message) => {
  expect(flecheck(args)).toEqual({ status: 2, stdout: '', stderr: `flecheck: ${message}\n` });
});

test('--keep leaves a folder that holds anything as it is', () => {
  const folder = scratch({ 'notes.txt': 'mine' });
  const { status, stderr } = flecheck(['run', STORY, '--live', '--jar', 'x.jar', '--keep', folder]);
  expect([status, stderr]).toEqual([2, `flecheck: --keep: ${folder} is not empty\n`]);
  expect(readdirSync(folder)).toEqual(['notes.txt']);
});

test('a missing JDK is one line', () => {
  const folder = scratch({ 'zookeeper.jar': '' });
  const env = { ...process.env, JAVA_HOME: folder };
  const { status, stderr } = flecheck(['run', STORY, '--live', '--jar', join(folder, 'zookeeper.jar')], {
    env,
  });
  expect(stderr).toMatch(/^flecheck: --jar: cannot run .*java; install a JDK, [^\n]*\n$/);
  expect(status).toBe(2);
});
