import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lock } from '../../../spec/recipes/built-in/lock.js';
import { DUTIES, FAULTS, isFault } from '../../../spec/recipes/moves.js';
import { ERROR_CODES } from '../../../spec/recipes/service/requests.js';
import { Supervisor } from '../../../src/features/live/servers/supervisor.js';
import { checkRecipe } from '../../../src/features/recipe/check-recipe.js';
import { playRecipeLive } from '../../../src/features/recipe/live/play-live.js';
import { whyUnplayable } from '../../../src/features/recipe/live/playable.js';
import { play } from '../../../src/features/recipe/live/player.js';
import { RealService } from '../../../src/features/recipe/live/service.js';
import { stateOf, stepOf } from '../../../src/recipes/trace.js';
import { scripted, someRequests, stepperOf } from '../../recipes/random-recipes.js';
import { seeded } from '../../support/seeded.js';
import { BUILDS } from '../live/jars.js';

const STEPS = 250;

/** Three clients make random requests. A client that is cut off stays so for a while, and so misses writes. */
function randomRun(seed) {
  const requests = someRequests(['/a', '/a', '/a/b', '/c']);
  const scripts = [1, 2, 3].map((id) =>
    fc.sample(requests, { seed: seed * 3 + id, numRuns: STEPS, unbiased: true }),
  );
  const stepper = stepperOf(scripted(scripts), { clients: 3, connectionLosses: 8, expiries: 4 });
  let clients = stepper.first();
  const run = { start: stateOf(clients), steps: [] };
  const weightOf = ({ action }) => {
    if (!isFault(action)) return action.action === 'request' ? 60 : 6;
    return run.steps.some((step) => step.action === action.action) ? 1 : 8;
  };
  for (const draw of fc.sample(fc.nat(), { seed, numRuns: STEPS, unbiased: true })) {
    const moves = clients.flatMap((client) => stepper.movesOf(client));
    const weighted = moves.flatMap((move) => Array(weightOf(move)).fill(move.action));
    const taken = stepper.take(clients, weighted[draw % weighted.length]);
    if (whyUnplayable([...run.steps, stepOf(taken)])) continue;
    run.steps.push(stepOf(taken));
    clients = taken.after;
  }
  return run;
}

/** The sound lock, through the timing that breaks the one with no sync. */
function lockWithSync() {
  const stepper = stepperOf(lock(), { clients: 1, connectionLosses: 1, expiries: 0 });
  const actions = [
    { action: 'lose-reply' },
    { action: 'commit', session: '1a' },
    ...Array(7).fill({ action: 'request' }),
  ];
  const steps = stepper
    .walk(actions.map((action) => ({ ...action, client: 1 })))
    .flat()
    .map(stepOf);
  expect(steps.slice(1, 4).map(({ action, request }) => request?.op ?? action)).toEqual([
    'reconnect',
    'create',
    'sync',
  ]);
  expect(steps.at(-1)).toMatchObject({ request: { op: 'end' }, znodes: [{ path: '/' }, { path: '/lock' }] });
  return { start: stateOf(stepper.first()), steps };
}

const [debian, apache] = BUILDS;

apache.withJar('the service', () => {
  test('answers random requests through random faults as real servers do', async () => {
    const { seed, numRuns } = seeded(1, 1);
    const runs = Array.from({ length: numRuns }, (_, at) => randomRun(seed + at));
    const met = runs
      .flatMap(({ steps }) => steps)
      .flatMap(({ action, reply, events }) => [action, reply?.error, ...events.map(({ type }) => type)]);
    const wanted = [...DUTIES, ...FAULTS, ...ERROR_CODES, 'created', 'deleted', 'changed', 'children'];
    if (!process.env.FLECHECK_SEED)
      expect(wanted.filter((kind) => !met.includes(kind))).toEqual(['catch-up']);

    await Supervisor.during(apache, (supervisor) =>
      RealService.during(supervisor, { canStall: true }, async (service) => {
        for (const run of [lockWithSync(), ...runs])
          expect(await play(service, run)).toEqual({ steps: run.steps.length });

        const wrong = structuredClone({ ...runs[0], steps: [] });
        wrong.start.znodes[0].version++;
        expect((await play(service, wrong)).difference).toMatch(/^the tree was/);
      }),
    );
  });
});

debian.withJar('recipe --live', () => {
  test('a client that looks for its GUID with no sync waits behind its own node', async () => {
    const job = { clients: 1, expiries: 0, properties: ['everyone-finishes'] };
    const { live } = await playRecipeLive(await checkRecipe('lock-without-sync', job), { jar: debian.jar });
    expect(live).toEqual({ version: '3.8.0', property: 'everyone-finishes', steps: 7, reproduced: true });
  });
});
