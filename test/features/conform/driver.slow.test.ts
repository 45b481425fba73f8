import { spawn } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withDriver } from '../../../src/features/conform/driver.js';
import { jdkTool } from '../../../src/features/java/jdk.js';
import { EXECUTABLE, flecheck, ROOT, scratch } from '../../support/cli.js';
import { JAR, withJava } from './java.js';

const THREE = 'ensemble server.1=127.0.0.1:1:2 server.2=127.0.0.1:3:4 server.3=127.0.0.1:5:6';
const PATIENTLY = { timeout: 120_000, interval: 50 };

/** Sets a JAVA_HOME whose tools are the real ones, and gives a way to learn the driver's process id. */
function watchJdk() {
  const home = scratch();
  mkdirSync(join(home, 'bin'));
  for (const tool of ['java', 'javac']) {
    const note = `case "$*" in *.Driver\\ *) echo $$ > '${home}/pid';; esac`;
    writeFileSync(join(home, 'bin', tool), `#!/bin/sh\n${note}\nexec '${jdkTool(tool)}' "$@"\n`, {
      mode: 0o755,
    });
  }
  vi.stubEnv('JAVA_HOME', home);
  onTestFinished(() => vi.unstubAllEnvs());
  return () => Number(/\d+/.exec(readFileSync(join(home, 'pid'), 'utf8'))[0]);
}

/** An orphan that has ended stays a zombie until it is reaped, which a container may never do. */
function isAlive(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

function startConform() {
  const child = spawn(process.execPath, [EXECUTABLE, 'conform', '--jar', JAR]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  return {
    child,
    ended: new Promise((resolve) => child.on('close', (status) => resolve({ status, stderr }))),
  };
}

withJava('the Java driver', () => {
  test('steps the real class, with no network socket open', async () => {
    const pid = watchJdk();
    await withDriver({ jar: JAR }, async (driver) => {
      expect(driver.version).toBe('3.8.0');
      const answers = await driver.ask([
        THREE,
        'boot 1 5 0',
        'deliver 2 LOOKING 2 5 1 0',
        'deliver 1 LOOKING 2 5 1 0',
        'timer',
        'refresh 1',
        'deliver 3 LOOKING 3 5 1 0',
      ]);
      expect(answers).toEqual([
        'ok',
        'LOOKING|1|false|1 5 0|1 5 -1 0|1 LOOKING 1 5 1 0,2 LOOKING 1 5 1 0,3 LOOKING 1 5 1 0,',
        'LOOKING|1|false|2 5 0|1 5 -1 0|1 LOOKING 2 5 1 0,2 LOOKING 2 5 1 0,3 LOOKING 2 5 1 0,',
        'LOOKING|1|true|2 5 0|1 5 -1 0|',
        'FOLLOWING|1|false||2 5 1 0|',
        'FOLLOWING|1|false||2 5 1 1|',
        'FOLLOWING|1|false||2 5 1 1|3 FOLLOWING 2 5 1 1,',
      ]);
      const proc = `/proc/${pid()}`;
      const opened = readdirSync(`${proc}/fd`).map((fd) => readlinkSync(`${proc}/fd/${fd}`));
      expect(opened).toContain(realpathSync(JAR));
      // Its stdio are unnamed socket pairs, and the JDK keeps one more for closing files.
      const unnamed = readFileSync(`${proc}/net/unix`, 'utf8')
        .match(/\d+$/gm)
        .map((inode) => `socket:[${inode}]`);
      expect(opened.filter((target) => target.startsWith('socket:') && !unnamed.includes(target))).toEqual(
        [],
      );
    });
    expect(isAlive(pid())).toBe(false);
  });

  test('reports what the class throws, and goes on with the next server', () =>
    withDriver({ jar: JAR }, async (driver) => {
      const voteForNobody = ['boot 1 0 0', 'deliver 1 LOOKING 1 0 1 0', 'deliver 2 LOOKING 9 0 1 0', 'timer'];
      const answers = await driver.ask([`${THREE} group.1=1:2:3 weight.1=5`, ...voteForNobody, 'boot 2 0 0']);
      expect(answers[3]).toMatch(/^threw java.lang.NullPointerException/);
      expect(answers.slice(4)).toEqual(['skipped', expect.stringMatching(/^LOOKING\|1\|/)]);
    }));

  test('is stopped when it hangs', async () => {
    const pid = watchJdk();
    const options = { jar: JAR, patienceSeconds: 8 };
    const run = withDriver(options, async (driver) => {
      process.kill(pid(), 'SIGSTOP');
      // The signal reaches the JVM's threads one by one, and one that still ran could answer.
      const stateOf = (task) => readFileSync(`/proc/${pid()}/task/${task}/status`, 'utf8');
      await vi.waitFor(() => {
        for (const task of readdirSync(`/proc/${pid()}/task`)) expect(stateOf(task)).toMatch(/^State:\s+T/m);
      }, PATIENTLY);
      return driver.ask([THREE]);
    });
    await expect(run).rejects.toThrow(`${JAR}: the Java driver gave no answer for 8 s, and was stopped`);
    expect(isAlive(pid())).toBe(false);
  });

  test('gives the cause when it dies of an error', async () => {
    const run = withDriver({ jar: JAR }, (driver) => driver.ask([`${THREE} group.1=1:2`, 'boot 1 0 0']));
    await expect(run).rejects.toThrow(
      /driver died \(exit code 1\): .*ConfigException: Server 3is not in a group$/,
    );
  });

  test('ends the command with one line when it is killed', async () => {
    const pid = watchJdk();
    const { ended } = startConform();
    process.kill(await vi.waitFor(pid, PATIENTLY), 'SIGKILL');
    expect(await ended).toEqual({ status: 2, stderr: `flecheck: ${JAR}: the Java driver died (SIGKILL)\n` });
  });

  test('ends when the command is killed', async () => {
    const pid = watchJdk();
    const { child } = startConform();
    const jvm = await vi.waitFor(pid, PATIENTLY);
    child.kill('SIGKILL');
    await vi.waitFor(() => expect(isAlive(jvm)).toBe(false), PATIENTLY);
  });

  test('is compiled once, into a private cache, even by two at a time', async () => {
    const home = scratch();
    vi.stubEnv('XDG_CACHE_HOME', home);
    onTestFinished(() => vi.unstubAllEnvs());
    const version = () => withDriver({ jar: JAR }, async (driver) => driver.version);
    expect(await Promise.all([version(), version()])).toEqual(['3.8.0', '3.8.0']);
    const cache = join(home, 'flecheck');
    expect(readdirSync(cache)).toEqual([expect.stringMatching(/^driver-/)]);
    expect(statSync(cache).mode & 0o777).toBe(0o700);
    const written = statSync(cache).mtimeMs;
    await version();
    expect(statSync(cache).mtimeMs).toBe(written);

    chmodSync(cache, 0o777);
    await expect(version()).rejects.toThrow(`${cache}: other users can write to it`);
  });

  test.each([
    ['text', join(ROOT, 'LICENSE'), 'is not a readable jar'],
    ['another jar', join(dirname(JAR), 'slf4j-api.jar'), "it does not hold ZooKeeper's server classes"],
  ])('refuses %s', (_, source, message) => {
    const jar = join(scratch(), 'zookeeper.jar');
    copyFileSync(source, jar);
    const { status, stderr } = flecheck(['conform', '--jar', jar]);
    expect(status).toBe(2);
    expect(stderr).toContain(message);
  });
});

test('asks for a JDK if there is none', () => {
  const folder = scratch({ 'zookeeper.jar': '' });
  const { status, stderr } = flecheck(['conform', '--jar', folder], { env: { PATH: folder } });
  expect(stderr).toBe(
    'flecheck: --jar: cannot run java; install a JDK, and put it on the PATH or in JAVA_HOME\n',
  );
  expect(status).toBe(2);
});

test("the package holds the driver's source", () => {
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(files).toContain('src/features/conform/driver');
});
