import { appendFileSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { PLAN_FLAGS } from '../../../src/features/sweep/plan/plan-schema.js';
import { taskSchema } from '../../../src/features/sweep/redis/messages.js';
import { flecheck, ROOT, scratch } from '../../support/cli.js';
import {
  eventually,
  GATED,
  HIGHEST_ID_WINS,
  install,
  installInto,
  LOWEST_ID_WINS,
  launch,
  planText,
  QUICK,
  rulesText,
  untilBlocked,
} from './plans.js';
import { startRedis, withRedis } from './redis-server.js';

const GATED_PLAN = { 'plan.json': planText({ ...QUICK, rules: ['3.9', 'gated.ts'] }), 'gated.ts': GATED };
const OPEN_GATE = { 'gated.ts': GATED, go: '' };
const outcomesOf = ({ stdout }) => JSON.parse(stdout).jobs.map(({ outcomes }) => outcomes);
const count = (text, part) => text.split(part).length - 1;
const denying = (command) => ['--user', 'default', 'on', 'nopass', '~*', '&*', '+@all', `-${command}`];

/** Each worker has a folder of its own, as if on another machine, and is given the rules files in it. */
async function cluster(files, ...redisFlags) {
  const [installed, cwd, redis] = [install(), scratch(files), await startRedis(...redisFlags)];
  return {
    installed,
    cwd,
    redis,
    sweep: (env) => launch(installed, ['sweep', 'plan.json', '--json', '--redis', redis.url], cwd, env),
    async worker(own = {}, build = installed) {
      const folder = scratch(own);
      const rules = Object.keys(own).flatMap((file) => (file.endsWith('.ts') ? ['--rules', file] : []));
      const worker = launch(build, ['worker', '--redis', redis.url, '--workers', '1', ...rules], folder);
      await worker.says('is taking jobs');
      return Object.assign(worker, { folder });
    },
  };
}

function queueOf(redis, worker) {
  const connection = new Redis(redis.url);
  onTestFinished(() => connection.disconnect());
  const [, build] = /^flecheck (\S+) is taking/.exec(worker.stderr);
  return { build, queue: new Queue(`flecheck-default-${build}`, { connection }) };
}

withRedis('a sweep through Redis', () => {
  test('gives the bytes of a local one, runs each job once, and leaves nothing behind', async () => {
    const { cwd, redis, sweep, worker } = await cluster({
      'plan.json': planText(
        { ...QUICK, rules: ['3.9', 'ZOOKEEPER-975', 'low.ts'], 'max-states': [null, 5] },
        {
          config: join(ROOT, 'test/fixtures/configs/groups-zero-weight-server.cfg'),
          until: 'elected',
          'max-states': 5,
        },
        { from: 's.scenario' },
      ),
      'low.ts': LOWEST_ID_WINS,
      's.scenario': 'servers 1\nstart 1\n',
    });
    const workers = await Promise.all([
      worker({ 'a.ts': LOWEST_ID_WINS }),
      worker({ 'b.ts': LOWEST_ID_WINS }),
    ]);
    const run = await sweep().ended;
    expect(run).toEqual(flecheck(['sweep', 'plan.json', '--json', '--cache', 'other'], { cwd }));
    expect(count(workers.map(({ stderr }) => stderr).join(), ': started')).toBe(8);
    const counts = await queueOf(redis, workers[0]).queue.getJobCounts();
    expect(Object.values(counts).filter(Boolean)).toEqual([]);
  });

  test("runs a killed worker's job again, and counts it once", async () => {
    const { sweep, worker } = await cluster(GATED_PLAN);
    const doomed = await worker({ 'gated.ts': GATED });
    const run = sweep();
    await untilBlocked(doomed.folder);
    doomed.child.kill('SIGKILL');
    const heir = await worker(OPEN_GATE);
    const result = await run.ended;
    expect([result.status, outcomesOf(result)]).toEqual([0, [38, 38]]);
    expect(count(heir.stderr, ': passed')).toBe(1);
  });

  test('gets a job back from a worker that is told to stop', async () => {
    const { redis, sweep, worker } = await cluster(GATED_PLAN);
    const leaving = await worker({ 'gated.ts': GATED });
    sweep();
    await untilBlocked(leaving.folder);
    leaving.child.kill('SIGTERM');
    expect(await leaving.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('handed back') });
    expect(await queueOf(redis, leaving).queue.getJobCounts('waiting', 'active')).toMatchObject({
      waiting: 1,
      active: 0,
    });
  });

  test('gets no answer from a worker whose flecheck was rebuilt under it', async () => {
    const { installed, redis, sweep, worker } = await cluster(GATED_PLAN);
    const stale = await worker({ 'gated.ts': GATED });
    sweep();
    await untilBlocked(stale.folder);
    appendFileSync(join(installed, 'dist/spec/server/vote.js'), '\n');
    writeFileSync(join(stale.folder, 'go'), '');
    expect(await stale.ended).toMatchObject({ status: 2, stderr: expect.stringContaining('was rebuilt') });
    expect(await queueOf(redis, stale).queue.getWaitingCount()).toBe(1);
  });

  test('picks up what a worker finished while the sweep was away', async () => {
    const { sweep, worker } = await cluster(GATED_PLAN);
    const steady = await worker({ 'gated.ts': GATED });
    const first = sweep();
    await untilBlocked(steady.folder);
    first.child.kill('SIGINT');
    expect((await first.ended).status).toBe(3);
    writeFileSync(join(steady.folder, 'go'), '');
    await eventually(() => expect(count(steady.stderr, ': passed')).toBe(2));
    expect(outcomesOf(await sweep().ended)).toEqual([38, 38]);
    expect(count(steady.stderr, ': started')).toBe(2);
  });

  test('does not take a cut-short answer that an earlier sweep left in Redis', async () => {
    const plan = planText({
      servers: 4,
      rules: 'gated.ts',
      zxids: '0,0,0,0',
      until: 'elected',
      'max-states': 5,
    });
    const { sweep, worker } = await cluster({ ...GATED_PLAN, 'plan.json': plan });
    const steady = await worker({ 'gated.ts': GATED });
    const first = sweep();
    await untilBlocked(steady.folder);
    first.child.kill('SIGKILL');
    writeFileSync(join(steady.folder, 'go'), '');
    await steady.says(': incomplete');
    expect((await sweep().ended).status).toBe(3);
    expect(count(steady.stderr, ': started')).toBe(2);
  });

  test('outlasts a Redis that restarts empty', async () => {
    const { redis, sweep, worker } = await cluster(GATED_PLAN);
    const steady = await worker({ 'gated.ts': GATED });
    const run = sweep();
    await untilBlocked(steady.folder);
    await redis.stop();
    await steady.says('lost Redis');
    await redis.start();
    writeFileSync(join(steady.folder, 'go'), '');
    const result = await run.ended;
    expect([result.status, outcomesOf(result)]).toEqual([0, [38, 38]]);
  });

  test('ends with a partial result when Redis stays down, and is refused while it is', async () => {
    const { cwd, redis, sweep, worker } = await cluster(GATED_PLAN);
    const stranded = await worker({ 'gated.ts': GATED });
    const run = sweep();
    await untilBlocked(stranded.folder);
    await eventually(() => expect(existsSync(join(cwd, 'plan.json.progress'))).toBe(true));
    await redis.stop();

    const refusal = {
      status: 2,
      stderr: expect.stringContaining(`cannot use 127.0.0.1:${redis.port}: connect ECONNREFUSED`),
    };
    expect(await sweep().ended).toMatchObject(refusal);
    expect(flecheck(['worker', '--redis', redis.url])).toMatchObject(refusal);
    stranded.child.kill('SIGINT');
    expect((await stranded.ended).status).toBe(0);
    const result = await run.ended;
    expect([result.status, outcomesOf(result)]).toEqual([3, [38, null]]);
    expect(result.stderr).toContain('lost Redis');
  });

  test('is not served by another build, nor with other rules', async () => {
    const { sweep, worker } = await cluster({
      'plan.json': planText({ ...QUICK, rules: 'r.ts' }),
      'r.ts': LOWEST_ID_WINS,
    });
    const other = install();
    appendFileSync(join(other, 'dist/spec/server/vote.js'), '\n');
    const run = sweep();
    const stranger = await worker({ 'r.ts': LOWEST_ID_WINS }, other);
    await run.says('no worker of flecheck');
    await worker({ 'r.ts': HIGHEST_ID_WINS });
    expect(await run.ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('has no identical copy of the rules file'),
    });
    expect(stranger.stderr).not.toContain('started');
  });

  test('has its bad jobs refused by a worker that loads no file for them, and lives on', async () => {
    const { cwd, redis, worker } = await cluster({
      'marks.ts': rulesText('', "import { writeFileSync } from 'node:fs';\nwriteFileSync('loaded', '');"),
    });
    const wary = await worker();
    const { build, queue } = queueOf(redis, wary);
    const path = join(cwd, 'marks.ts');
    const cases = [
      [{ build, job: { rules: path } }, 'loads no file that a job names'],
      [{ build, job: { rules: `${path} ` } }, 'is not a known release'],
      [
        { build, job: { from: { name: 's', text: `rules ${path}\nservers 1\nstart 1` } } },
        'only when you pass it with --rules',
      ],
      [{ build, job: { serverRules: ['3.9', path, '3.9'] } }, 'loads no file that a job names'],
      [{ build, job: { nextRules: path } }, 'loads no file that a job names'],
      [{ build, job: { nextRules: `sha256:${'0'.repeat(64)}` } }, 'has no identical copy'],
      [
        { build, job: { from: { name: 's', text: `next-rules ${path}\nservers 1\nstart 1` } } },
        'only when you pass it with --next-rules',
      ],
      [{ build, job: { workers: 200 } }, 'workers'],
      [{ build, job: { servers: 1e9 } }, '--servers takes one whole number'],
      [{ build: '0.0.1', job: {} }, 'not 0.0.1'],
      ['text', 'got no valid job'],
    ];
    const jobs = await queue.addBulk(
      [...cases, [{ build, job: { servers: 1 } }]].map(([data]) => ({ name: 'check', data })),
    );
    await eventually(async () => expect(await queue.getCompletedCount()).toBe(jobs.length));
    const replies = await Promise.all(jobs.map(async ({ id }) => (await queue.getJob(id)).returnvalue));
    expect(replies).toMatchObject([
      ...cases.map(([, cause]) => ({ badInput: expect.stringContaining(cause) })),
      { answer: { result: 'passed' } },
    ]);
    expect(readdirSync(wary.folder)).toEqual([]);
  });

  test('takes a password from the URL or the environment, and never prints it', async () => {
    const { installed, cwd, redis, sweep } = await cluster(
      { 'plan.json': planText(QUICK) },
      '--requirepass',
      'open sesame',
    );
    const wrong = flecheck(['worker', '--redis', redis.url.replace('//', '//:mistaken@')]);
    expect(wrong).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^flecheck: --redis: cannot use .*WRONGPASS.*\n$/),
    });
    const worker = launch(
      installed,
      ['worker', '--redis', redis.url.replace('//', '//:open%20sesame@')],
      cwd,
    );
    expect((await sweep({ FLECHECK_REDIS_PASSWORD: 'open sesame' }).ended).status).toBe(0);
    const named = launch(installed, ['worker', '--redis', redis.url.replace('//', '//default@')], cwd, {
      FLECHECK_REDIS_PASSWORD: 'open sesame',
    });
    await named.says('is taking jobs');
    expect(wrong.stderr + worker.stderr + named.stderr).not.toMatch(/mistaken|sesame/);
  });

  test('needs no CLIENT command to tell its own worker from one on another database', async () => {
    const { installed, cwd, redis, sweep, worker } = await cluster(GATED_PLAN, ...denying('client'));
    await launch(installed, ['worker', '--redis', `${redis.url}/1`], cwd).says('is taking jobs');
    const run = sweep();
    await run.says('no worker of flecheck');
    const { folder } = await worker({ 'gated.ts': GATED });
    await untilBlocked(folder);
    // This is long enough for a second warning, if a busy worker were taken for none.
    await setTimeout(3500);
    writeFileSync(join(folder, 'go'), '');
    const result = await run.ended;
    expect([result.status, outcomesOf(result), count(result.stderr, 'warning')]).toEqual([0, [38, 38], 1]);
  });

  test.each([
    ['denies INFO', denying('info'), /NOPERM.*'info'/],
    ['denies scripts', denying('@scripting'), /NOPERM.*'eval/],
    ['is out of memory', ['--maxmemory', '1'], /OOM/],
  ])('has a worker that exits with the cause if Redis %s', async (_, flags, cause) => {
    const { url } = await startRedis(...flags);
    const { status, stderr } = await launch(ROOT, ['worker', '--redis', url], ROOT).ended;
    const lines = stderr.trimEnd().split('\n');
    expect([status, lines.length]).toEqual([2, 2]);
    expect(lines[1]).toMatch(/^flecheck: --redis: cannot use /);
    expect(lines[1]).toMatch(cause);
  });
});

test('every flag of a plan can cross the queue', () => {
  const renamed = { config: 'ensemble', 'next-config': 'nextEnsemble', property: 'properties' };
  const fields = PLAN_FLAGS.map(
    (flag) => renamed[flag] ?? flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
  );
  expect(Object.keys(taskSchema.shape.job.shape).sort()).toEqual(fields.sort());
});

test('a URL must name its host, and nothing is connected to if it does not', () => {
  expect(flecheck(['worker', '--redis', 'redis://'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--redis takes redis://'),
  });
});

withRedis('a URL that cannot be read', () => {
  test.each([
    [':%ff@', 'write % itself as %25'],
    [':100%@', 'write % itself as %25'],
    ['127.0.0.1:PORT#x@', '--redis takes redis://'],
  ])('is refused: %s', async (credentials, cause) => {
    const { url, port } = await startRedis();
    const unreadable = url.replace('//', `//${credentials.replace('PORT', port)}`);
    expect(await launch(ROOT, ['worker', '--redis', unreadable], ROOT).ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

withRedis('without the optional packages', () => {
  test('a local sweep works, and --redis says what to install', async () => {
    const packages = join(scratch(), 'node_modules');
    mkdirSync(packages);
    for (const name of readdirSync(join(ROOT, 'node_modules')).filter(
      (name) => !/^(bullmq|ioredis)$/.test(name),
    ))
      symlinkSync(join(ROOT, 'node_modules', name), join(packages, name));
    const [installed, cwd, { url }] = [
      installInto(scratch(), packages),
      scratch({ 'plan.json': planText(QUICK) }),
      await startRedis(),
    ];
    expect((await launch(installed, ['sweep', 'plan.json'], cwd).ended).status).toBe(0);
    expect(await launch(installed, ['sweep', 'plan.json', '--redis', url], cwd).ended).toMatchObject({
      status: 2,
      stderr: 'flecheck: --redis needs two optional packages: npm install bullmq ioredis\n',
    });
  });
});
