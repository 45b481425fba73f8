import fc from 'fast-check';
import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { type Performer, Walk } from '../../../spec/cluster/walk.js';

type Run = readonly Transition[];

/** The run up to the step that shows the fault, or null if it does not show it. */
export type Judge = (run: Run) => Promise<Run | null>;

/**
 * Drops steps from a faulty run until no single one can go. It shrinks the run and not its schedule,
 * since dropping a choice changes the meaning of all that follow it.
 */
export async function shrinkRun(faulty: Run, setup: Setup, perform: Performer, judge: Judge): Promise<Run> {
  let shortest = faulty;
  // To fast-check an error is one more failure to shrink, so it is kept and thrown afterwards.
  const errors: unknown[] = [];
  const isSound = async (run: Run): Promise<boolean> => {
    const shown = errors.length > 0 ? null : await judge(run).catch((error) => void errors.push(error));
    if (shown) shortest = shown;
    return !shown;
  };
  for (let length = Infinity; shortest.length < length; ) {
    length = shortest.length;
    await fc.check(fc.asyncProperty(new Omissions(shortest, setup, perform), isSound), { numRuns: 1 });
  }
  if (errors.length > 0) throw errors[0];
  return shortest;
}

interface Gap {
  readonly size: number;
  readonly end: number;
}

/**
 * A run, which shrinks by losing ever smaller stretches, from its end to its start. Unlike `fc.subarray`,
 * it goes on from the last gap that worked, which keeps a run of hundreds of steps to about a second.
 */
class Omissions extends fc.Arbitrary<Run> {
  constructor(
    private readonly run: Run,
    private readonly setup: Setup,
    private readonly perform: Performer,
  ) {
    super();
  }

  generate(): fc.Value<Run> {
    return new fc.Value(this.run, { size: Math.ceil(this.run.length / 2), end: this.run.length });
  }

  canShrinkWithoutContext(_value: unknown): _value is Run {
    return false;
  }

  shrink(run: Run, gap: unknown): fc.Stream<fc.Value<Run>> {
    return fc.stream(this.shorter(run, gap as Gap));
  }

  private *shorter(run: Run, first: Gap): Generator<fc.Value<Run>> {
    for (let { size, end } = first; size >= 1; size = Math.floor(size / 2), end = run.length) {
      for (; end > 0; end -= size) {
        const start = Math.max(0, end - size);
        const later = run.slice(end).map(({ action }) => action);
        const kept = [
          ...run.slice(0, start),
          ...new Walk(run[start].before, this.setup).takePossible(later, this.perform).transitions,
        ];
        yield new fc.Value(kept, { size, end: start });
      }
    }
  }
}
