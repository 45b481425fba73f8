import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conformLive, replayLive, runScenario, runScenarioLive } from '../../../src/index.js';
import { flecheck, scratch } from '../../support/cli.js';

const STORY = 'spec/scenarios/three-start-in-order.scenario';

test.each([
  [['run', STORY, '--live'], '--live needs --jar, the build of ZooKeeper to start'],
  [['run', STORY, '--jar', 'x.jar'], '--jar needs --live'],
  [['replay', 'x.json', '--next-jar', 'x.jar'], '--next-jar needs --live'],
  [['conform', '--server-jars', 'a,b,c'], '--server-jars needs --live'],
  [
    ['run', STORY, '--live', '--server-jars', 'a b.jar, c.jar'],
    '--server-jars has 2 values, for 3 servers (1, 2, 3)',
  ],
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

const ELECTION = { name: 'story', text: 'start 1 2 3' };
const story = (options) => runScenarioLive(ELECTION, options);
const upgrade = async (options) => {
  const { trace } = await runScenario(ELECTION);
  return replayLive({ ...trace, config: { ...trace.config, nextRules: '3.9.4' } }, options);
};
/** It is a file, which is all that is asked of a jar before any Java runs. */
const FILE = 'package.json';

test.each([
  ['give --jar or --server-jars, not both', story, { jar: FILE, serverJars: [FILE, FILE, FILE] }],
  ['x.jar: cannot read', story, { serverJars: [FILE, FILE, 'x.jar'] }],
  ['y.jar: cannot read', upgrade, { jar: FILE, nextJar: 'y.jar' }],
  ['the trace is of an upgrade, so --live needs --next-jar', upgrade, { jar: FILE }],
  ['--next-jar: story has no restart', story, { jar: FILE, nextJar: FILE }],
  ['--server-jars has 2 values, and conform runs 3 to 5 servers', conformLive, { serverJars: [FILE, FILE] }],
  [
    '--server-rules has 1 value, for 3 servers',
    conformLive,
    { serverJars: [FILE, FILE, FILE], serverRules: ['3.8'] },
  ],
  ['--next-rules needs --next-jar', conformLive, { jar: FILE, nextRules: '3.9' }],
  [
    'the depth replicated has no rolling restarts',
    conformLive,
    { jar: FILE, nextJar: FILE, until: 'replicated' },
  ],
])('before any server starts: %s', async (message, play, options) => {
  await expect(play(options)).rejects.toThrow(message);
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
