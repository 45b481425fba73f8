// Runs that go on for ever. Each arc belongs to a task, and a run is fair unless it ignores a task that is
// enabled in every one of its states from some point on. That is weak fairness.
import { GraphSearch } from './graph-search.js';
import type { Pacer } from './pacer.js';

/** Its nodes are the numbers below `size`. */
export interface TaskGraph<Task> {
  readonly size: number;
  forEachArc(node: number, visit: (to: number, task: Task) => void): void;
}

export interface Arc<Task> {
  readonly from: number;
  readonly to: number;
  readonly task: Task;
}

const UNSEEN = 0;
const FINISHED = 2 ** 31 - 1;

/**
 * Tells of each strongly connected component that has a cycle, by Tarjan's algorithm with stacks of its own,
 * since a path may be millions of nodes long. False if the pacer stopped it.
 */
export async function forEachComponent<Task>(
  graph: TaskGraph<Task>,
  pacer: Pacer,
  visit: (component: number[]) => void,
): Promise<boolean> {
  const order = new Int32Array(graph.size);
  const open: number[] = [];
  /** The arcs that the nodes of `path` have yet to follow. */
  const targets: number[] = [];
  const path: { node: number; low: number; firstTarget: number; hasLoop: boolean }[] = [];
  const addTarget = (to: number): unknown => order[to] === FINISHED || targets.push(to);
  let count = 0;
  const enter = (node: number): void => {
    order[node] = ++count;
    open.push(node);
    path.push({ node, low: count, firstTarget: targets.length, hasLoop: false });
    graph.forEachArc(node, addTarget);
  };

  // The last nodes of a breadth-first search lead to the fewest others, which keeps the path short.
  for (let root = graph.size - 1; root >= 0; root--) {
    if (order[root] === UNSEEN) enter(root);
    while (path.length > 0) {
      if (pacer.isDue && !(await pacer.rest())) return false;
      const top = path[path.length - 1];
      if (targets.length > top.firstTarget) {
        const to = targets.pop() as number;
        top.hasLoop ||= to === top.node;
        if (order[to] === UNSEEN) enter(to);
        else top.low = Math.min(top.low, order[to]);
        continue;
      }
      path.pop();
      if (top.low < order[top.node]) {
        const parent = path[path.length - 1];
        parent.low = Math.min(parent.low, top.low);
        continue;
      }
      const component = open.splice(open.lastIndexOf(top.node));
      for (const node of component) order[node] = FINISHED;
      if (component.length > 1 || top.hasLoop) visit(component);
    }
  }
  return true;
}

/** A fair cycle from `start` back to it, within its component. Undefined if the component has no fair cycle. */
export function fairCycle<Task>(
  graph: Pick<TaskGraph<Task>, 'forEachArc'>,
  component: ReadonlySet<number>,
  start: number,
): Arc<Task>[] | undefined {
  const arcsOf = (from: number): Arc<Task>[] => {
    const arcs: Arc<Task>[] = [];
    graph.forEachArc(from, (to, task) => arcs.push({ from, to, task }));
    return arcs;
  };
  const cycle: Arc<Task>[] = [];
  /** Extends the cycle by a shortest path whose last arc passes the test. */
  const extendTo = (isWanted: (arc: Arc<Task>) => boolean): boolean => {
    const search = new GraphSearch<number, Arc<Task>>((node) => node);
    search.add(cycle.at(-1)?.to ?? start);
    for (let node = search.next(); node !== undefined; node = search.next()) {
      for (const arc of arcsOf(node).filter(({ to }) => component.has(to))) {
        search.add(arc.to, arc);
        if (!isWanted(arc)) continue;
        const back: Arc<Task>[] = [];
        for (let at: Arc<Task> | null | undefined = arc; at; at = search.reached.get(at.from)) back.push(at);
        for (const taken of back.reverse()) cycle.push(taken);
        return true;
      }
    }
    return false;
  };

  // Any other task is disabled at `start`, and so is treated fairly by every cycle through it.
  for (const task of new Set(arcsOf(start).map((arc) => arc.task))) {
    const serves = (arc: Arc<Task>): boolean =>
      arc.task === task || arcsOf(arc.to).every((next) => next.task !== task);
    if (!cycle.some(serves) && !extendTo(serves)) return undefined;
  }
  return cycle.at(-1)?.to === start || extendTo(({ to }) => to === start) ? cycle : undefined;
}
