import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { traceSchema } from '../../../src/documents/trace-schema.js';
import { renderTraceText, storyOf } from '../../../src/ensemble/wording/story-of.js';
import { planOf } from '../../../src/features/check/plan-of.js';
import { nextSteps } from '../../../src/features/check/text/report-text.js';
import { replayOnJar } from '../../../src/features/conform/replay-on-jar.js';
import { diff } from '../../../src/features/diff/diff.js';
import { replay } from '../../../src/features/replay/replay.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { runText } from '../../../src/features/scenario/run-text.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { renderHtml } from '../../../src/features/show/document-page.js';
import { traceToItf } from '../../../src/features/show/itf.js';
import { storyMermaid } from '../../../src/render/mermaid.js';
import { flecheck, scratch } from '../../support/cli.js';
import { source } from '../../support/story.js';

const run = (commands, options = {}) => runScenario(source(commands), options);
const traceOf = async (commands, options) =>
  traceSchema.parse(JSON.parse(JSON.stringify((await run(commands, options)).trace)));

const REVERSED = defineRules('3.9', () => ({ totalOrderPredicate: (a, b) => a.leader < b.leader }));
const MIX = 'server-rules 3.4.14 3.8.0 3.8.0; start all; settle';
const UPGRADE = 'rules 3.8.0; next-rules 3.9.4; order 2 1 3; established 3; restart 2; settle';
const FAILOVER = 'established 3; restart 1; settle; restart 2; settle; crash 3; settle';

describe('a scenario', () => {
  test('gives each server its own rules, in id order', async () => {
    const story = 'start all; deliver 1 -> 2; deliver 3 -> 2; expect 2 vote=1';
    expect((await run(story, { serverRules: ['3.9', REVERSED, '3.9'] })).verdict).toBe('passed');
    expect((await run(story, { serverRules: [REVERSED, '3.9', REVERSED] })).verdict).toBe('failed');
  });

  test('restarts a server into the next rules, which a flag may bring', async () => {
    expect((await run(`next-rules 3.8; ${FAILOVER}; expect leader 2`)).verdict).toBe('passed');
    for (const own of ['next-rules custom;', 'next-rules 3.8;', ''])
      expect((await run(`${own} ${FAILOVER}; expect leader 1`, { nextRules: REVERSED })).verdict).toBe(
        'passed',
      );
  });

  test('is read as people type it', async () => {
    const typed =
      '\uFEFFServer-Rules\t3.4.14, V3.8.0,3.8.0\r\nNEXT-RULES 3.9.4 # new\r\nrolling\r\nstart all';
    expect((await traceOf(typed)).config).toMatchObject({
      serverRules: ['3.4.14', '3.8.0', '3.8.0'],
      nextRules: '3.9.4',
    });
  });

  test('has the flags replace its own lines, and keeps the rest', async () => {
    const { config } = await traceOf(`next-rules 3.9.4; ${MIX}`, { rules: '3.6.3' });
    expect([config.rules, config.serverRules, config.nextRules]).toEqual(['3.6.3', undefined, '3.9.4']);
  });

  test.each([
    ['server-rules 3.8 3.9', 'line 1: "server-rules" has 2 values, for 3 servers (1, 2, 3)'],
    ['rules 3.8; server-rules 3.8 3.9 3.9', 'line 2: "server-rules" takes the place of "rules"'],
    ['server-rules 3.8 fix.ts 3.9', /line 1: "fix.ts" is no release.* --server-rules$/],
    ['server-rules 3.8 custom 3.9', /line 1: it needs custom rules.* --server-rules$/],
    ['next-rules fix.ts', /line 1: "fix.ts" is no release.* --next-rules$/],
    ['next-rules 3.9; next-servers 4', 'line 2: a change of membership cannot go with an upgrade'],
    ['next-rules 3.9; network tcp', 'line 2: an upgrade is not modelled on tcp'],
    ['next-rules 3.9; until elected', 'line 2: an upgrade needs the handshake'],
    ['next-rules 3.9; until replicated', 'line 2: the depth replicated has no rolling restarts'],
    ['next-rules 3.9; order 1 2', 'line 2: "order" takes each of the servers once (1, 2, 3)'],
    ['restart 1', 'or an upgrade: add "next-rules"'],
    [`${UPGRADE}; restart 3`, 'the order is 2, 1, 3'],
    [`${UPGRADE}; restart 2`, 'it runs the next rules already'],
    [`${UPGRADE}; restart 1; restart 3`, 'the operator first waits for every server to run'],
    ['server-rules 3.9 3.3.6 3.9', '--until elected'],
    ['server-rules 3.9 3.3.6 3.9; until replicated', 'the depth replicated needs 3.4.0 or later'],
  ])('%s is refused', async (commands, message) => {
    await expect(run(commands)).rejects.toThrow(message);
  });

  test('gives its rules and its order to a search from it', async () => {
    const { ruleSet, first } = await planOf({ from: source(UPGRADE) });
    expect([ruleSet.name, first.conditions.upgrade]).toEqual(['3.8.0 to 3.9.4', { order: [2, 1, 3] }]);
    const reordered = await planOf({ from: source(UPGRADE), order: [2, 3, 1] });
    expect(reordered.first.conditions.upgrade).toEqual({ order: [2, 3, 1] });
    await expect(diff('3.8', '3.9', { from: source(UPGRADE) })).rejects.toThrow('line 2: diff cannot start');
    expect((await planOf({ from: source(MIX) })).ruleSet.name).toBe('3.4.14,3.8.0,3.8.0');
  });

  test('takes the flags on the command line', () => {
    const flags = ['--server-rules', '3.6.3,3.8.0,3.8.0', '--next-rules', '3.9.4'];
    const { stdout } = flecheck(['run', '-', ...flags], { input: source('established 3; restart 2').text });
    expect(stdout).toContain('Rules 3.6.3,3.8.0,3.8.0 to 3.9.4,');
  });
});

describe('a trace', () => {
  test.each([MIX, UPGRADE, `next-rules 3.9.4; ${MIX}; restart 1`])(
    'of %s replays, and is the same after a trip through a scenario',
    async (commands) => {
      const trace = await traceOf(commands);
      expect(await replay(trace)).toMatchObject({ replays: true, notes: [] });
      const again = await runScenario({ name: 'again', text: traceToScenario(trace) });
      expect([again.verdict, again.trace]).toEqual(['passed', trace]);
    },
  );

  test('replays only under next rules that act alike', async () => {
    const trace = await traceOf(FAILOVER, { nextRules: REVERSED });
    expect((await replay(trace, { nextRules: REVERSED })).replays).toBe(true);
    expect((await replay(trace, { nextRules: '3.9' })).replays).toBe(false);
    await expect(run(MIX, { nextRules: '3.9' })).rejects.toThrow('has no restart');
    await expect(replay(await traceOf(MIX), { nextRules: '3.9' })).rejects.toThrow('not of an upgrade');
    await expect(replay(trace, { serverRules: ['3.9'], nextRules: '3.9' })).rejects.toThrow('has 1 value');
  });

  test('never runs a file that it names, and says which flags do', async () => {
    const folder = scratch({
      'my rules.js': "import fs from 'node:fs'; fs.writeFileSync(new URL('ran', import.meta.url), '');",
    });
    const [file, trace] = [join(folder, 'my rules.js'), await traceOf(UPGRADE)];
    const serverRules = ['3.8.0', file, '3.8.0'];
    const config = { ...trace.config, rules: serverRules.join(), serverRules, nextRules: file };
    await expect(replay({ ...trace, config })).rejects.toThrow(/serverRules: .* with --server-rules$/);
    await expect(replay({ ...trace, config }, { rules: '3.8' })).rejects.toThrow(/with --next-rules$/);
    expect(existsSync(join(folder, 'ran'))).toBe(false);

    const flags = [`--server-rules '3.8.0,${file},3.8.0'`, `--next-rules '${file}'`];
    expect(nextSteps(config, ['t.json'], '.')).toEqual([
      `Replay it: flecheck replay t.json ${flags.join(' ')}`,
    ]);
    expect(nextSteps(trace.config, ['t.json'], '.')).toEqual(['Replay it: flecheck replay t.json']);
    expect(traceToScenario({ ...trace, config })).toContain(
      `server-rules 3.8.0 custom 3.8.0  # run it with ${flags[0]}\nnext-rules custom  # run it with ${flags[1]}\n`,
    );
  });

  test('is refused on one jar, before Java is looked for', async () => {
    await expect(replayOnJar(await traceOf(MIX), { jar: 'x.jar' })).rejects.toThrow('cannot replay a mix');
    await expect(replayOnJar(await traceOf(UPGRADE), { jar: 'x.jar' })).rejects.toThrow('an upgrade');
  });

  test('says in every format what each server runs, before and after a restart', async () => {
    const result = await run(UPGRADE);
    const { trace } = result;
    const text = renderTraceText(trace);
    expect(text).toMatch(/^ +3\.8\.0 +3\.8\.0→3\.9\.4 +3\.8\.0$/m);
    expect(text).toContain('*on 3.9.4');
    for (const shown of [text, renderHtml(trace), storyMermaid(storyOf(trace))]) {
      expect(shown).toMatch(/from here, 3\.8\.0 on 1 and 3(#59)?; 3\.9\.4 on 2/);
      expect(shown).toContain('The operator restarts 2');
    }
    expect(trace.steps[3].reason).toBe('The operator restarts 2 on 3.9.4');
    const rulesIn = (state) => state.servers['#map'].map(([, server]) => server.rules).join();
    expect(traceToItf(trace).states.slice(3, 5).map(rulesIn)).toEqual([
      '3.8.0,3.8.0,3.8.0',
      '3.8.0,3.9.4,3.8.0',
    ]);
    expect(runText(result)).toMatch(/2 +3\.8\.0 +FOLLOWING.*2 +3\.9\.4 +LOOKING/s);
  });
});
