import { type Edge, NONE } from './edge.js';
import type { Order } from './graph-search.js';
import { pathWithin, quietClosure } from './quiet-closure.js';
import type { Hop, Search } from './search.js';
import type { Beginning, Space, State } from './space.js';

/** Past this many nodes, a guess counts as spurious. That costs a slower search, never a wrong answer. */
const MAX_NODES_FOR_A_GUESS = 4000;

/** A state of the real model, with the real steps that lead to it from the one before. */
export interface Unfolded {
  readonly state: State;
  readonly hops: readonly Hop[];
  readonly previous: Unfolded | null;
}

/** Says which messages are the likeliest to be needed for a guessed edge. They are tried first. */
export type Hint = (edge: Edge, message: number) => boolean;

/** Turns paths of a reduced search into real steps, by searching again inside one node at each step. */
export class Unfolding {
  private readonly unfolded = new Map<number, Unfolded | null>();

  /** `real` has no reductions, and shares its tables with the search. */
  constructor(
    private readonly search: Search,
    private readonly real: Space,
    beginning: Beginning,
    private readonly hint: Hint,
    /** The beginning as the search has it, if that differs. */
    reduced: Beginning = beginning,
  ) {
    const replies: Hop[] = [];
    search.space.begin(reduced, (edge, actor) => replies.push({ edge, actor }));
    this.unfolded.set(0, this.answer({ state: real.begin(beginning), hops: [], previous: null }, replies));
  }

  /** Null if the path rests on a guess that no real steps were found for. */
  reach(id: number): Unfolded | null {
    const known = this.unfolded.get(id);
    if (known !== undefined) return known;
    const { search } = this;
    const parent = search.visited.parentOf(id);
    const from = this.reach(parent);
    const hop = from && search.hopInto(id);
    const reached = from && hop && this.follow(from, hop);
    const replies: Hop[] = [];
    if (hop) {
      const state = search.stateOf(parent);
      search.space.apply(state, hop.edge, hop.actor, state.slice(), (edge, actor) =>
        replies.push({ edge, actor }),
      );
    }
    this.unfolded.set(id, reached && this.answer(reached, replies));
    return this.reach(id);
  }

  follow(from: Unfolded, { edge, actor }: Hop): Unfolded | null {
    const edges = this.realEdges(from.state, edge, actor);
    return edges && this.extend(from, edges, actor);
  }

  extend(previous: Unfolded, edges: readonly Edge[], actor: number): Unfolded {
    const state = previous.state.slice();
    for (const edge of edges) this.real.apply(state.slice(), edge, actor, state);
    return { state, hops: edges.map((edge) => ({ edge, actor })), previous };
  }

  /** Takes a real step for each reply that the search sent at once, unless its messages are there already. */
  private answer({ state, hops, previous }: Unfolded, replies: readonly Hop[]): Unfolded {
    const { machine, inboxesAt } = this.real;
    const { network } = machine.tables;
    const has = (to: number, message: number): boolean =>
      network.add(state[inboxesAt + to], message) === state[inboxesAt + to];
    const taken = [...hops];
    for (const { edge: reply, actor } of replies) {
      const isNews = reply.sent.some((to, at) => at % 2 === 0 && !has(to, reply.sent[at + 1]));
      if (!isNews || !has(actor, reply.message)) continue;
      const edges = machine.edgesOf(state[actor], reply.message, state[inboxesAt + actor]);
      const alike = edges.filter(({ visible, sent }) => !visible && String(sent) === String(reply.sent));
      // The search left this node as it was. Only a node whose hidden part it guessed may have to change.
      const edge = alike.find((other) => other.reply) ?? alike[0];
      if (!edge) continue;
      this.real.apply(state.slice(), edge, actor, state);
      taken.push({ edge, actor });
    }
    return { state, hops: taken, previous };
  }

  /** Quiet steps to a hidden state that passes the test, if there are any. */
  quietlyBecome(state: State, actor: number, test: (node: number) => boolean): Edge[] | null {
    let found = NONE;
    let seen = 0;
    const closure = quietClosure(this.real.machine, state[actor], state[this.real.inboxesAt + actor], {
      onNode: (node) => {
        if (test(node)) found = node;
        return found !== NONE || (this.guesses && ++seen > MAX_NODES_FOR_A_GUESS);
      },
    });
    return found === NONE ? null : pathWithin(closure, found);
  }

  private get guesses(): boolean {
    return this.real.machine !== this.search.space.machine;
  }

  private realEdges(state: State, edge: Edge, actor: number): Edge[] | null {
    const { machine } = this.real;
    if (!this.guesses) {
      const path =
        state[actor] === edge.from ? [] : this.quietlyBecome(state, actor, (node) => node === edge.from);
      return path && [...path, edge];
    }
    if (edge.partnerFrom !== NONE) {
      const partner = state[machine.tables.partners[state[actor]] ?? NONE];
      const joint = machine.jointEdges(state[actor], partner).find(({ effect }) => effect === edge.effect);
      return joint ? [joint] : null;
    }
    const inbox = state[this.real.inboxesAt + actor];
    const offers = machine.tables.network.offers(inbox);
    const likely = offers.filter((message) => message === edge.message || this.hint(edge, message));
    return (
      this.imitate(state[actor], inbox, edge, likely, 'depth-first') ??
      this.imitate(state[actor], inbox, edge, offers, 'breadth-first')
    );
  }

  private imitate(
    node: number,
    inbox: number,
    goal: Edge,
    messages: readonly number[],
    order: Order,
  ): Edge[] | null {
    let found: Edge | undefined;
    let seen = 0;
    const closure = quietClosure(this.real.machine, node, inbox, {
      messages,
      order,
      onNode: () => ++seen > MAX_NODES_FOR_A_GUESS,
      onEdge: (edge) => {
        if (edge.effect === goal.effect) found = edge;
        return found !== undefined;
      },
    });
    return found ? [...pathWithin(closure, found.from), found] : null;
  }
}

/** Every real step from the beginning, without the replies that neither a later one nor `next` reads. */
export function stepsTo(end: Unfolded, next?: Hop): Hop[] {
  const needed = new Set(next ? [`${next.actor}:${next.edge.message}`] : []);
  const steps: Hop[] = [];
  for (let at: Unfolded | null = end; at; at = at.previous) {
    for (const hop of at.hops.toReversed()) {
      const { reply, sent, message } = hop.edge;
      const mail = sent.flatMap((to, index) => (index % 2 === 0 ? [`${to}:${sent[index + 1]}`] : []));
      if (reply && !mail.some((key) => needed.has(key))) continue;
      if (message !== NONE) needed.add(`${hop.actor}:${message}`);
      steps.push(hop);
    }
  }
  return steps.reverse();
}
