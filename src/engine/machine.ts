import { Edge, NONE } from './edge.js';
import type { AnyGuess, AnyModel, AnyStep, Steps } from './model.js';
import { PairMemo, remembered } from './store/memo.js';
import { MISSING, PairTable } from './store/pair-table.js';
import type { Tables } from './tables.js';

interface Guessed {
  readonly guess: AnyGuess;
  readonly from: number;
  readonly message: number;
  readonly evidenceIn: (inbox: number) => number;
  readonly edges: Map<AnyStep, Edge>;
}

/** A model memoised on numbers, which keeps the readable model off the hot path. */
export class Machine {
  readonly edges: Edge[] = [];
  private readonly lists: (readonly Edge[])[] = [];
  private readonly guesses: (Guessed | undefined)[] = [];
  private hasGuesses = false;
  private readonly byInput = new PairTable();
  private readonly byEvidence = new PairTable();
  private readonly byPartner = new PairMemo((node, partner) => {
    const { values } = this.tables.nodes;
    const steps = this.model.actWith(values[node], values[partner]);
    return steps.map((step) => this.edge(step, node, NONE, partner));
  });
  private readonly histories = new PairTable();
  private readonly hearers = new PairTable();

  constructor(
    readonly model: AnyModel,
    readonly tables: Tables,
  ) {}

  /** A node's steps on a message, or unprompted if that is NONE. Only a model that guesses reads `inbox`. */
  edgesOf(node: number, message: number, inbox: number): readonly Edge[] {
    let list = this.byInput.get(node, message);
    if (list === MISSING) {
      const { nodes, messages } = this.tables;
      const value = nodes.values[node];
      const steps =
        message === NONE ? this.model.act(value) : this.model.receive(value, messages.values[message]);
      list = this.byInput.set(node, message, this.addSteps(steps, node, message));
    }
    const guessed = this.hasGuesses && this.guesses[list];
    return this.lists[guessed ? this.resolve(list, guessed, inbox) : list];
  }

  jointEdges(node: number, partner: number): readonly Edge[] {
    return this.byPartner.get(node, partner);
  }

  historyAfter(history: number, edge: Edge): number {
    const known = this.histories.get(history, edge.id);
    if (known !== MISSING) return known;
    const { histories } = this.tables;
    return this.histories.set(
      history,
      edge.id,
      histories.intern(this.model.record(histories.values[history], edge.step.label)),
    );
  }

  nodeAfter(node: number, announcement: number): number {
    const known = this.hearers.get(node, announcement);
    if (known !== MISSING) return known;
    const { tables } = this;
    const after = this.model.hear?.(tables.nodes.values[node], tables.messages.values[announcement]);
    return this.hearers.set(node, announcement, after === undefined ? node : tables.node(after));
  }

  private addSteps(steps: Steps<unknown, unknown, unknown>, from: number, message: number): number {
    if (!('dependsOn' in steps))
      return this.addList(steps.map((step) => this.edge(step, from, message, NONE)));
    const { network, messages } = this.tables;
    const evidenceIn = network.selector((other) => steps.dependsOn(messages.values[other]));
    return this.addList([], { guess: steps, from, message, evidenceIn, edges: new Map() });
  }

  private resolve(list: number, { guess, from, message, evidenceIn, edges }: Guessed, inbox: number): number {
    const { network, messages } = this.tables;
    const evidence = evidenceIn(inbox);
    const known = this.byEvidence.get(list, evidence);
    if (known !== MISSING) return known;
    const resolved = guess
      .steps(network.contents(evidence).map((other) => messages.values[other]))
      .map((step) => remembered(edges, step, () => this.edge(step, from, message, NONE)));
    return this.byEvidence.set(list, evidence, this.addList(resolved));
  }

  private addList(edges: readonly Edge[], guessed?: Guessed): number {
    this.guesses.push(guessed);
    this.hasGuesses ||= guessed !== undefined;
    return this.lists.push(edges) - 1;
  }

  private edge(step: AnyStep, from: number, message: number, partnerFrom: number): Edge {
    const edge = new Edge(this.edges.length, step, from, message, partnerFrom, this.tables);
    this.edges.push(edge);
    return edge;
  }
}
