import fc from 'fast-check';
import type { Action } from '../../../spec/cluster/action.js';
import type { Cluster, Transition } from '../../../spec/cluster/cluster.js';

/** Null if the action is not possible there. */
export type Performer = (cluster: Cluster, action: Action) => Transition | null;

/** The run up to the step that shows the fault, or null if it does not show it. */
export type Judge = (run: readonly Transition[]) => Promise<readonly Transition[] | null>;

/** Takes each action that is possible when its turn comes, and passes over the others. */
export function takePossible(from: Cluster, actions: readonly Action[], perform: Performer): Transition[] {
  const transitions: Transition[] = [];
  for (const action of actions) {
    const transition = perform(transitions.at(-1)?.after ?? from, action);
    if (transition) transitions.push(transition);
  }
  return transitions;
}

/**
 * Drops steps from a faulty run until no single one can go. It shrinks actions and not a schedule's choices,
 * since dropping a choice changes the meaning of all that follow it.
 */
export async function shrinkRun(
  faulty: readonly Transition[],
  perform: Performer,
  judge: Judge,
): Promise<readonly Transition[]> {
  const from = faulty[0].before;
  let shortest = faulty;
  for (let length = Infinity; shortest.length < length; ) {
    length = shortest.length;
    const actions = shortest.map(({ action }) => action);
    // Most sublists come down to a run that was tried before, once what they make impossible is left out.
    const places = new Map(actions.map((action, at) => [action, at]));
    const verdicts = new Map<string, boolean>();
    const errors: unknown[] = [];
    const isSound = async (kept: readonly Action[]): Promise<boolean> => {
      const taken: (number | undefined)[] = [];
      const run = takePossible(from, kept, (cluster, action) => {
        const transition = perform(cluster, action);
        if (transition) taken.push(places.get(action));
        return transition;
      });
      const key = taken.join();
      if (!verdicts.has(key)) {
        const shown = await judge(run);
        if (shown && shown.length < shortest.length) shortest = shown;
        verdicts.set(key, !shown);
      }
      return verdicts.get(key) === true;
    };
    // To fast-check an error is one more failure to shrink, so it is kept and thrown afterwards.
    const property = fc.asyncProperty(
      fc.subarray(actions),
      async (kept) => errors.length > 0 || isSound(kept).catch((error) => errors.push(error) > 0),
    );
    await fc.check(property, { examples: [[actions]], numRuns: 1 });
    if (errors.length > 0) throw errors[0];
  }
  return shortest;
}
