import type { AnyGuess, AnyModel, AnyStep, Steps } from './model.js';
import { MISSING, PairTable } from './store/pair-table.js';
import type { Tables } from './tables.js';

export const NONE = -1;

/** A model's step, in numbers. */
export interface Edge {
  readonly id: number;
  readonly from: number;
  /** The message delivered, or NONE. */
  readonly message: number;
  readonly to: number;
  /** The partner before and after a joint step, or NONE. */
  readonly partnerFrom: number;
  readonly partnerTo: number;
  /** Recipient, message, recipient, message… */
  readonly sent: readonly number[];
  readonly cost: number;
  readonly dropsOwnMail: boolean;
  readonly historic: boolean;
  /** It changes a view or the history. */
  readonly visible: boolean;
  /** It changes only the hidden part of its node. */
  readonly quiet: boolean;
  /** All that it does is send. */
  readonly reply: boolean;
  /** Equal for edges that look the same from outside the node. NONE for a quiet one. */
  readonly effect: number;
  readonly step: AnyStep;
}

interface Guessed {
  readonly guess: AnyGuess;
  readonly from: number;
  readonly message: number;
  readonly evidenceIn: (inbox: number) => number;
  readonly edges: Map<AnyStep, Edge>;
}

const NOTHING_SENT: readonly number[] = [];

/** A model memoised on numbers, which keeps the readable model off the hot path. */
export class Machine {
  readonly edges: Edge[] = [];
  private readonly lists: (readonly Edge[])[] = [];
  private readonly guesses: (Guessed | undefined)[] = [];
  private readonly byInput = new PairTable();
  private readonly byEvidence = new PairTable();
  private readonly byPartner = new PairTable();
  private readonly histories = new PairTable();

  constructor(
    private readonly model: AnyModel,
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
    const guessed = this.guesses[list];
    return this.lists[guessed ? this.resolve(list, guessed, inbox) : list];
  }

  jointEdges(node: number, partner: number): readonly Edge[] {
    let list = this.byPartner.get(node, partner);
    if (list === MISSING) {
      const { values } = this.tables.nodes;
      const edges = this.model
        .actWith(values[node], values[partner])
        .map((step) => this.edge(step, node, NONE, partner));
      list = this.byPartner.set(node, partner, this.addList(edges));
    }
    return this.lists[list];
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
      .map((step) => {
        const edge = edges.get(step) ?? this.edge(step, from, message, NONE);
        edges.set(step, edge);
        return edge;
      });
    return this.byEvidence.set(list, evidence, this.addList(resolved));
  }

  private addList(edges: readonly Edge[], guessed?: Guessed): number {
    this.guesses.push(guessed);
    return this.lists.push(edges) - 1;
  }

  private edge(step: AnyStep, from: number, message: number, partnerFrom: number): Edge {
    const { tables } = this;
    const { views } = tables;
    const { cost = NONE, dropsOwnMail = false, historic = false } = step;
    const number = (value: unknown, before: number): number =>
      value === tables.nodes.values[before] ? before : tables.node(value);
    const to = number(step.node, from);
    const partnerTo = step.partner === undefined ? partnerFrom : number(step.partner, partnerFrom);
    const sent = this.numberMail(step);
    const visible = historic || views[to] !== views[from] || views[partnerTo] !== views[partnerFrom];
    const local = !visible && cost === NONE && !dropsOwnMail && partnerFrom === NONE;
    const quiet = local && sent.length === 0;
    const effect = quiet
      ? NONE
      : tables.effects.intern(
          [views[to], views[partnerTo], cost, dropsOwnMail, sent, visible ? step.tag() : ''].join('|'),
        );
    const reply = local && !quiet && to === from;
    const id = this.edges.length;
    const edge = {
      id,
      from,
      message,
      to,
      partnerFrom,
      partnerTo,
      sent,
      cost,
      dropsOwnMail,
      historic,
      visible,
      quiet,
      reply,
      effect,
      step,
    };
    this.edges.push(edge);
    return edge;
  }

  private numberMail({ sent }: AnyStep): readonly number[] {
    if (sent.length === 0) return NOTHING_SENT;
    const mail: number[] = [];
    for (const [at, { to, message }] of sent.entries()) {
      // A broadcast repeats one object, which need not be keyed again.
      mail.push(to, message === sent[at - 1]?.message ? mail[mail.length - 1] : this.tables.message(message));
    }
    return mail;
  }
}
