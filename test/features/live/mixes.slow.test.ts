import { join } from 'node:path';
import { expect, test } from 'vitest';
import { liveConformText } from '../../../src/features/live/conform/conform-text.js';
import { readScenario } from '../../../src/features/scenario/read/parse-scenario.js';
import { conformLive, runScenario, runScenarioLive } from '../../../src/index.js';
import { flecheck, ROOT } from '../../support/cli.js';
import { source } from '../../support/story.js';
import { jarOf, withJars } from './jars.js';

const [OLD, NEW] = ['3.4.14', '3.8.0'].map(jarOf);
const scenario = (name) => join(ROOT, `spec/scenarios/${name}.scenario`);

withJars('3.4.14', '3.8.0')('3.4.14 with 3.8.0', () => {
  test('a server joins on votes that are a quorum only because one is read as version 0', async () => {
    const story = await readScenario(scenario('mixed-version-zero'));
    expect((await runScenario(story, { rules: '3.8.0' })).verdict).toBe('failed');
    const { verdict, live } = await runScenarioLive(story, { serverJars: [OLD, NEW, NEW] });
    expect(verdict).toBe('passed');
    expect(live).toMatchObject({ serverVersions: ['3.4.14', '3.8.0', '3.8.0'], departure: null });
  });

  test('an upgrade keeps the writes of every stage', () => {
    const args = ['run', scenario('upgrade-leader-first'), '--live', '--jar', OLD, '--next-jar', NEW];
    const { status, stdout } = flecheck(args);
    expect(stdout).toContain('Whole servers of ZooKeeper 3.4.14 (next build 3.8.0) took ');
    expect(stdout).toContain(
      'Writes 1.3, 2.1 and 3.1: the client was told that each write succeeded, and every server has it.',
    );
    expect(status).toBe(0);
  });

  test('a server that began empty has no snapshot, and the next build does not boot on its disk', async () => {
    const story = source('wipe 1 2 3; start 1 2 3; settle; write; settle; restart 1');
    const { verdict, live } = await runScenarioLive(story, { jar: OLD, nextJar: NEW });
    expect(verdict).toBe('failed');
    expect(live.departure.differences[0]).toEqual({ server: 1, what: 'state', spec: 'LOOKING', jar: 'DOWN' });
    expect(live.departure.leftOut).toContain('a log and no snapshot');
  });

  test("rules that cannot read each other's opening message are refused", async () => {
    const options = { serverJars: [OLD, NEW, NEW], serverRules: ['3.4.5', '3.8.0', '3.8.0'] };
    await expect(conformLive(options)).rejects.toThrow('--live cannot play 3.4.5 with 3.8.0, whose opening');
  });

  test('the wrong rules for one server are a mismatch of that server', async () => {
    const options = { serverJars: [NEW, OLD, NEW], serverRules: ['3.8.0', '3.5.10', '3.8.0'] };
    const result = await conformLive(options);
    expect(result.mismatches).toMatchObject([{ server: 2 }]);
    expect(result.mismatches[0].differences[0].what).toMatch(/^bytes of /);
    expect(liveConformText(result, { serverJars: ['a.jar', 'b.jar', 'a.jar'] }, 'out.json')).toContain(
      'flecheck replay out.json --live --server-jars a.jar,b.jar,a.jar --server-rules 3.8.0,3.5.10,3.8.0',
    );
  });
});
