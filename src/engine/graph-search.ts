export type Order = 'breadth-first' | 'depth-first';

/**
 * A plain search of any graph, with no reductions and no numbering. The caller takes each node from the
 * frontier and adds its successors, so it can stop, wait or count between any two nodes:
 *
 *     const search = new GraphSearch<Town>(({ name }) => name);
 *     search.add(home);
 *     for (let town = search.next(); town; town = search.next())
 *       for (const neighbour of town.neighbours) search.add(neighbour);
 */
export class GraphSearch<Node, Step = never, Key = unknown> {
  /** The key of each node that was reached, with the step that first led to it. */
  readonly reached = new Map<Key, Step | null>();
  private readonly frontier: Node[] = [];
  private head = 0;

  constructor(
    private readonly keyOf: (node: Node) => Key,
    private readonly order: Order = 'breadth-first',
  ) {}

  /** Puts a node on the frontier, unless one with the same key has been reached. */
  add(node: Node, step: Step | null = null): void {
    if (this.reach(node, step)) this.push(node);
  }

  /** Records a node as reached, and says whether it is new. */
  reach(node: Node, step: Step | null = null): boolean {
    const key = this.keyOf(node);
    if (this.reached.has(key)) return false;
    this.reached.set(key, step);
    return true;
  }

  /** Puts a node on the frontier with no look at its key, for a caller that calls `reach` when it takes it. */
  push(node: Node): void {
    this.frontier.push(node);
  }

  /** Takes the frontier's oldest node if the search is breadth first, and otherwise its newest. */
  next(): Node | undefined {
    if (this.order === 'depth-first') return this.frontier.pop();
    return this.head < this.frontier.length ? this.frontier[this.head++] : undefined;
  }
}
