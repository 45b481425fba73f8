// The search takes a step to depend only on its checkpoint and its replies, and a property only on its state. A
// variable outside the stages, a clock or chance would break that, and could give a false "holds". So after the
// search the code is run again, in ways that make those show.
import { type Place, type Program, resume } from '../../../spec/recipes/program.js';
import type { Recipe, RecipeState } from '../../../spec/recipes/recipe.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { calling } from '../../checker/threads/user-code.js';
import { InputError } from '../../text/input-error.js';
import { grouped } from '../../text/wording.js';

/** About how many pairs of steps are run. Each two kinds of step get a pair, however many that takes. */
const PAIRS = 5000;

/** One state that a property was asked about, with its answer. */
export interface Tested {
  readonly state: RecipeState;
  readonly answer: boolean;
}

interface Search {
  readonly file: string;
  /** Gives a fresh copy of the recipe, if it has a file. */
  read(): Promise<Recipe>;
  /** Each place from which the code was run, as JSON, with what it did. */
  readonly programs: ReadonlyMap<string, Program>;
  /** In the order of the properties. */
  readonly tested: readonly (Tested | undefined)[];
  readonly isComplete: boolean;
}

interface Step {
  readonly place: Place;
  readonly program: Program;
}

export async function audit(search: Search): Promise<void> {
  const steps = [...search.programs].map(([json, program]): Step => ({ place: JSON.parse(json), program }));
  // In a copy that runs one stage alone, last step first, a variable has not been set by the time that it is read.
  for (const stage of grouped(steps, ({ place }) => place.stage).values())
    repeat(search, await search.read(), stage.toReversed());
  // The search may have read a variable only while it had its first value. Nothing holds unless it is complete.
  if (search.isComplete) repeat(search, await search.read(), inPairs([...grouped(steps, kindOf).values()]));
}

/** Steps of one kind are likely to take the same way through the code. */
function kindOf({ place: { id, stage, replies }, program: { place, request } }: Step): string {
  return [id, stage, replies.length, replies.at(-1)?.error, place?.stage, request.op].join();
}

/** A step of each kind straight after one of each other, so that a reader of a variable follows its writer. */
function* inPairs(kinds: readonly Step[][]): Generator<Step> {
  const share = Math.ceil(PAIRS / kinds.length ** 2);
  for (const earlier of kinds)
    for (const later of kinds)
      for (let pair = 0; pair < Math.min(share, earlier.length * later.length); pair++) {
        yield earlier[pair % earlier.length];
        yield later[(pair + Math.floor(pair / earlier.length)) % later.length];
      }
}

function repeat({ file, tested }: Search, recipe: Recipe, steps: Iterable<Step>): void {
  let unrepeatable: string | undefined;
  const expectSame = (who: string, run: () => unknown, before: unknown, advice: string): void => {
    const isSame = calling(`${file}: ${who}`, () => gives(run, before));
    if (unrepeatable)
      throw new InputError(`${file}: ${who} uses ${unrepeatable}, but the search has no clock and no chance`);
    if (!isSame) throw new InputError(`${file}: ${who} depends on a variable outside the stages; ${advice}`);
  };
  const restore = watchClocksAndChance((name) => {
    unrepeatable = name;
  });
  try {
    for (const { place, program } of steps) {
      const who = `the stage ${place.stage} of client ${place.id}`;
      expectSame(who, () => resume(recipe, place), program, 'pass it in a checkpoint');
      for (const [at, { name, test }] of recipe.properties.entries()) {
        const { state, answer } = tested[at] ?? {};
        if (state) expectSame(`the test of ${name}`, () => test(state), answer, 'give it to zk.report');
      }
    }
  } finally {
    restore();
  }
}

/** It threw nothing during the search, so a throw is a difference too. */
function gives(run: () => unknown, expected: unknown): boolean {
  try {
    return sameValue(run(), expected);
  } catch {
    return false;
  }
}

/** Running a step twice does not show a timeout, which never passes, or a rare chance. Gives what undoes this. */
function watchClocksAndChance(onUse: (name: string) => void): () => void {
  const sources = [
    ['Math.random', Math, 'random'],
    ['Date.now', Date, 'now'],
    ['Date', globalThis, 'Date'],
    ['performance.now', performance, 'now'],
  ] as const;
  const undos = sources.map(([name, owner, key]) => {
    const real = Reflect.get(owner, key);
    const watched = new Proxy(real, {
      apply(target, self, args) {
        onUse(name);
        return Reflect.apply(target, self, args);
      },
      construct(target, args) {
        // A date that is made from a given time reads no clock.
        if (args.length === 0) onUse(name);
        return Reflect.construct(target, args);
      },
    });
    Reflect.set(owner, key, watched);
    return () => Reflect.set(owner, key, real);
  });
  return () => {
    for (const undo of undos) undo();
  };
}
