import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readDocument, readRecipeDocument } from '../../../src/documents/read-document.js';
import { checkRecipe } from '../../../src/features/recipe/check-recipe.js';
import { whyUnplayable } from '../../../src/features/recipe/live/playable.js';
import { renderRecipeHtml, renderRecipeText } from '../../../src/features/recipe/recipe-text.js';
import { scratch } from '../../support/cli.js';

const CALM = { clients: 1, connectionLosses: 0, expiries: 0 };
const FINISH = {
  name: 'finish',
  kind: 'eventually',
  test: ({ clients }) => clients.every(({ finished }) => finished),
};
const first = async (client, job = {}, property = FINISH, more = {}) =>
  (await checkRecipe({ client, properties: [property], ...more }, { ...CALM, ...job })).properties[0];
const never = (isBad) => ({
  name: 'never',
  kind: 'always',
  test: ({ clients }) => !clients.some(({ report }) => isBad(report)),
});

describe('in the end', () => {
  const polling = (creator) => ({
    *start(zk) {
      if (zk.id === creator) yield* zk.create('/go');
      else if (!(yield* zk.exists('/go'))) return zk.checkpoint('start');
    },
  });

  test('a wait for an event that never comes is a hang', async () => {
    const { verdict, trace } = await first({
      *start(zk) {
        yield* zk.exists('/go', { watch: true });
        yield* zk.nextEvent();
      },
    });
    expect([verdict, trace.steps.length, trace.loop]).toEqual(['violated', 1, undefined]);
  });

  test('a poll for what never comes is a cycle, in which every client has its turn', async () => {
    const { trace } = await first(polling(), { clients: 2 });
    expect(trace.steps.slice(trace.loop).map(({ client }) => client)).toEqual([1, 2]);
    expect(renderRecipeText(trace)).toContain('steps 1 to 2 repeat for ever');
  });

  test.each(['auto', 'none'])(
    'a poll that starves the creator or its own server is not fair (%s)',
    async (reductions) => {
      expect((await first(polling(2), { clients: 2, reductions })).verdict).toBe('holds');
    },
  );

  test('what is true again and again, but never for good, is violated', async () => {
    function* start(zk, { isOn = false }) {
      yield* zk.report(isOn);
      return zk.checkpoint('start', { isOn: !isOn });
    }
    const on = { ...FINISH, test: ({ clients }) => clients[0].report === true };
    expect((await first({ start }, {}, on)).verdict).toBe('violated');
  });

  test('writes without end are a cycle, though no state repeats, and then nothing holds', async () => {
    function* start(zk) {
      yield* zk.delete(yield* zk.create('/n-', { sequential: true }));
      return zk.checkpoint('start');
    }
    const report = await checkRecipe({ client: { start }, properties: [FINISH] }, CALM);
    expect(report.properties.map(({ verdict }) => verdict)).toEqual(['violated', 'incomplete']);
    expect(report.properties[0].trace).toMatchObject({ loop: 0, passes: 100 });
  });

  test('a loop that ends at a high suffix is no cycle', async () => {
    function* start(zk) {
      const path = yield* zk.create('/n-', { sequential: true });
      yield* zk.delete(path);
      if (!path.endsWith('20')) return zk.checkpoint('start');
    }
    expect((await first({ start })).verdict).toBe('holds');
  });
});

test('a checkpoint that leaves out a live variable loses it, for the search as for the code', async () => {
  const counting = (keeps) =>
    function* start(zk, { tries = 0 }) {
      yield* zk.sync();
      if (tries < 3) return zk.checkpoint('start', keeps ? { tries: tries + 1 } : {});
    };
  expect((await first({ start: counting(true) })).verdict).toBe('holds');
  expect((await first({ start: counting(false) })).verdict).toBe('violated');
});

// Each of these has a run that breaks its property, and that the search cannot see.
describe('a variable outside the stages is refused', () => {
  test('if it is set before the search reads it, and again after', async () => {
    const source = `import { defineRecipe } from 'flecheck';
      let isSynced = false;
      export default defineRecipe({
        client: {
          *start(zk) {
            if (!(yield* zk.attempt(zk.sync(), 'ConnectionLoss')).error) isSynced = true;
            return zk.checkpoint('use');
          },
          *use(zk) { yield* zk.report(null); yield* zk.report(isSynced); return zk.checkpoint('last'); },
          *last(zk) { yield* zk.report(null); isSynced = true; },
        },
        properties: [{ name: 'synced', kind: 'always', test: ({ clients }) => clients[0].report !== false }],
      });`;
    const file = join(scratch({ 'recipe.ts': source }), 'recipe.ts');
    await expect(checkRecipe(file, { ...CALM, connectionLosses: 1 })).rejects.toThrow(
      'the stage use of client 1 depends on a variable outside',
    );
  });

  test('if only one reply sets it, and the next undoes that', async () => {
    let isOdd = false;
    const client = {
      *start(zk) {
        isOdd = (yield* zk.getChildren('/')).join('') === 'bca';
        return zk.checkpoint('use');
      },
      *use(zk) {
        yield* zk.report(false);
        yield* zk.report(isOdd);
      },
    };
    const more = { znodes: { '/a': '', '/b': '', '/c': '' } };
    await expect(first(client, {}, never(Boolean), more)).rejects.toThrow(
      'the stage use of client 1 depends',
    );
  });

  test('if a property reads it', async () => {
    const inside = new Set();
    function* start(zk) {
      inside.add(zk.id);
      yield* zk.sync();
      inside.delete(zk.id);
    }
    const alone = { name: 'alone', kind: 'always', test: () => inside.size < 2 };
    await expect(first({ start }, { clients: 2 }, alone)).rejects.toThrow('the test of alone');
  });
});

test('code may make a date from a given time, and the clocks are put back after a refusal', async () => {
  const before = [Date, Date.now, Math.random, performance.now];
  const reporting = (now) => ({
    *start(zk) {
      yield* zk.report(now().getTime() < 0);
    },
  });
  expect((await first(reporting(() => new Date(0)))).verdict).toBe('holds');
  await expect(first(reporting(() => new Date()))).rejects.toThrow('uses Date, but');
  expect([Date, Date.now, Math.random, performance.now]).toEqual(before);
});

test('children come in every order, unless the code sorts them', async () => {
  const listing = (sorted) => ({
    *start(zk) {
      yield* zk.report((yield* zk.getChildren('/', { sorted })).join(''));
    },
  });
  const odd = never((report) => report === 'bca');
  const more = { znodes: { '/a': '', '/b': '', '/c': '' } };
  expect((await first(listing(false), {}, odd, more)).verdict).toBe('violated');
  expect((await first(listing(true), {}, odd, more)).verdict).toBe('holds');
});

test('an error that is not caught is a violation with a trace', async () => {
  function* start(zk) {
    yield* zk.sync();
  }
  const { properties } = await checkRecipe(
    { client: { start }, properties: [] },
    { ...CALM, connectionLosses: 1 },
  );
  expect(renderRecipeText(properties[0].trace)).toContain('ends with an uncaught ConnectionLoss');
});

let calls = 0;
// biome-ignore format: a table
// biome-ignore-start lint/correctness/useYield: some of the mistakes are that
test.each([
  [function* (zk) { zk.sync(); }, 'zk.sync does nothing without yield*'],
  [function* (zk) { yield zk.sync(); }, 'needs yield*, and not yield'],
  [function* (zk) { zk.checkpoint('start'); }, 'does nothing without return'],
  [function* (zk) { return zk.checkpoint('strat'); }, 'no stage called strat'],
  [function* (zk) { return zk.checkpoint('start'); }, 'with no request between them'],
  [function* (zk) { return zk.checkpoint('start', { seen: new Set() }); }, 'a Set is not JSON'],
  [function* (zk) { for (;;) yield* zk.sync(); }, 'a loop must pass a checkpoint'],
  [function* (zk) { yield* zk.create('lock'); }, 'expected a path'],
  [function* (zk) { yield* zk.exists('/a', true); }, 'options go in an object'],
  [function* (zk) { yield* zk.create('/a', { ephemral: true }); }, 'Unrecognized key: "ephemral"'],
  [function* (zk) { yield* zk.retry(() => zk.sync()); }, 'zk.retry takes one request'],
  [function* (zk) { yield* zk.report(calls++); }, 'and then'],
  [function* (zk) { yield* zk.report(Math.random() < 1e-12); }, 'uses Math.random'],
  [function* (zk) { const began = Date.now(); yield* zk.sync(); yield* zk.report(Date.now() > began + 1e6); }, 'uses Date.now'],
  [function* (zk) { yield* zk.report(performance.now() < 0); }, 'uses performance.now'],
  [function* (zk) { yield* zk.nextEvent(5000); }, 'no timeout'],
  [function* (zk) { try { yield* zk.exists('/a', true); } catch {} }, 'options go in an object'],
  [function* (zk) { const put = zk.create('/a'); yield* put; yield* put; }, 'is run twice'],
  [function* (zk) { const put = zk.create('/a'); yield* zk.attempt(put); yield* zk.attempt(put); }, 'is run twice'],
  [function* (zk) { const helper = (function* () {})(); yield* zk.attempt(helper); yield* zk.attempt(helper); }, 'is run twice'],
  [function* (zk) { yield* zk.attempt(() => zk.sync()); }, 'zk.attempt takes a request'],
  [function* (zk) { yield* zk.report(1n); }, 'a BigInt is not JSON'],
  [function* (zk) { zk.node = '/a'; }, 'tried to change its arguments'],
  [async function* () {}, 'not async'],
])('a mistake in the code is refused: %#', async (start, message) => {
  await expect(first({ start })).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) });
});
// biome-ignore-end lint/correctness/useYield: the table ends

test.each([
  ['lok', {}, 'lok is neither'],
  ['lock', { clients: 9 }, '--clients takes one whole number from 1 to 8'],
  ['lock', { connectionLosses: 0.5 }, '--connection-losses takes'],
  ['lock', { properties: ['speed'] }, 'there is no "speed"'],
  [{ client: { start() {} }, properties: [FINISH, FINISH] }, {}, 'already a property called finish'],
  [{ client: { start() {} }, properties: [], znodes: { '/a/b': '' } }, {}, '/a/b needs its parent'],
  [{ client: {}, properties: [] }, {}, 'client.start'],
])('bad input is refused: %j %j', async (recipe, job, message) => {
  await expect(checkRecipe(recipe, job)).rejects.toThrow(message);
});

test.each([
  [{ maxStates: 10 }, {}, 'max-states'],
  [{}, { signal: AbortSignal.abort() }, 'interrupt'],
])('nothing holds after a search that was stopped: %j', async (job, options, stoppedBy) => {
  const report = await checkRecipe('lock', job, options);
  expect(report).toMatchObject({ complete: false, stoppedBy });
  expect(report.properties.filter(({ verdict }) => verdict === 'holds')).toEqual([]);
  expect(renderRecipeText(report)).toContain('NO ANSWER');
});

test('a stored report opens again, unless it contradicts itself', async () => {
  const report = await checkRecipe('lock-without-sync', { clients: 1, expiries: 0 });
  const file = join(scratch({ 'report.json': JSON.stringify(report) }), 'report.json');
  expect(await readRecipeDocument(file)).toEqual(report);
  await expect(readDocument(file)).rejects.toThrow('about clients and not servers');

  const { trace } = report.properties.find(({ fails }) => fails);
  expect(whyUnplayable(trace.steps)).toBeUndefined();
  expect(whyUnplayable(trace.steps.toSpliced(3, 1))).toContain('step 4 needs the leader');
  trace.steps[4].znodes[1].data = '<b>';
  expect(renderRecipeHtml(report)).toContain('/lock/write-1a-#1');
  expect(renderRecipeHtml(report)).not.toContain('"<b>');

  trace.steps[0].client = 2;
  writeFileSync(file, JSON.stringify(report));
  await expect(readRecipeDocument(file)).rejects.toThrow('trace.steps[0]: it must agree with config.clients');
});
