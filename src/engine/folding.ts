import { type Edge, NONE } from './edge.js';
import type { Machine } from './machine.js';
import { EMPTY_INBOX } from './network/network.js';
import { type Closure, quietClosure } from './quiet-closure.js';
import { ListStore } from './store/list-store.js';
import { MISSING, PairTable } from './store/pair-table.js';

/** Folds quiet steps: a node's moves are the other steps that it can take after any number of quiet ones. */
export class Folding {
  private readonly lists = new ListStore<Edge>(({ id }) => id);
  private readonly cells = new PairTable();

  /** `poll` is called during long walks, and may throw to end one. Nothing is then left half-done. */
  constructor(
    private readonly machine: Machine,
    private readonly skipsReplies: boolean,
    private readonly poll: () => void,
  ) {}

  movesOf(node: number, mail: number): readonly Edge[] {
    // A node that has a representative only replies to messages, and replies are sent elsewhere.
    const inbox =
      this.skipsReplies && this.machine.tables.representatives[node] !== undefined ? EMPTY_INBOX : mail;
    const known = this.cells.get(node, inbox);
    const list =
      known === MISSING ? this.cells.set(node, inbox, this.lists.intern(this.fold(node, inbox))) : known;
    return this.lists.values[list];
  }

  private fold(node: number, inbox: number): Edge[] {
    const byEffect = new Map<number, Map<number, Edge>>();
    const own = quietClosure(this.machine, node, inbox, {
      onNode: this.onNode,
      onEdge: (edge) => {
        if (edge.quiet) return false;
        const byTarget = byEffect.get(edge.effect);
        if (!byTarget) byEffect.set(edge.effect, new Map<number, Edge>().set(edge.to, edge));
        else if (!byTarget.has(edge.to)) byTarget.set(edge.to, edge);
        return false;
      },
    });
    const closureOf = (other: number): Closure =>
      other === node ? own : quietClosure(this.machine, other, inbox, { onNode: this.onNode });
    const moves: Edge[] = [];
    for (const byTarget of byEffect.values()) {
      for (const edge of undominated([...byTarget.values()], closureOf))
        if (!(this.skipsReplies && edge.reply && edge.from === node && this.isEager(edge))) moves.push(edge);
    }
    return moves;
  }

  private readonly onNode = (): undefined => void this.poll();

  /**
   * Whether `Replies` sends this reply at once. It does not send one that rests on a guess, which stays a
   * move.
   */
  private isEager(edge: Edge): boolean {
    return edge.message !== NONE && this.machine.edgesOf(edge.from, edge.message, EMPTY_INBOX).includes(edge);
  }
}

/** Of moves that look alike from outside, one is dropped if another's result can quietly become its result. */
function undominated(alike: readonly Edge[], closureOf: (node: number) => Closure): readonly Edge[] {
  if (alike.length === 1 || alike[0].dropsOwnMail) return alike;
  const covered = new Set<number>();
  return alike.filter((edge, at) => {
    if (covered.has(edge.to)) return false;
    if (at < alike.length - 1) for (const node of closureOf(edge.to).keys()) covered.add(node);
    return true;
  });
}
