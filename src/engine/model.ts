import type { Key } from './store/interner.js';

/**
 * Nodes that exchange messages, as pure functions. Nodes are addressed by their index. `Label` is the model's
 * own account of a step, which the engine only carries. In this model, two nodes pass a token back and forth:
 *
 *     const step = (node, sent, label) => ({ node, sent, label, tag: () => label });
 *     const token = {
 *       key: JSON.stringify,
 *       senderOf: (message) => message.from,
 *       viewOf: (node) => node,
 *       act: ({ id, holds }) =>
 *         holds ? [step({ id, holds: false }, [{ to: 1 - id, message: { from: id } }], 'pass')] : [],
 *       receive: ({ id }) => [step({ id, holds: true }, [], 'take')],
 *       partnerOf: () => undefined,
 *       actWith: () => [],
 *       record: (history) => history,
 *       progressOf: () => 0,
 *     };
 *
 * On `fifo` at most one node holds the token. On `any`, which repeats messages, a search finds both holding it.
 */
export interface Model<Node, Message, History, Label> {
  /** Equal for equal values, and for no others. */
  key(value: unknown): Key;
  senderOf(message: Message): number;
  /** The part of a node that others may observe. The rest is hidden. */
  viewOf(node: Node): unknown;
  receive(node: Node, message: Message): Steps<Node, Message, Label>;
  /**
   * For a node that no message changes, a key that is equal for nodes which answer every message alike, so
   * that their replies are worked out once. Undefined for any other node. A model may leave it out.
   */
  replyKeyOf?(node: Node): unknown;
  /** What a node can do unprompted. */
  act(node: Node): Steps<Node, Message, Label>;
  /** The node with which this one can take joint steps. A joint step neither reads nor changes a hidden part. */
  partnerOf(node: Node): number | undefined;
  actWith(node: Node, partner: Node): readonly Step<Node, Message, Label>[];
  /** What a step's `announcement` makes of each other node. A model with no such steps may leave it out. */
  hear?(node: Node, announcement: Message): Node;
  /** Called for steps that are `historic`. */
  record(history: History, label: Label): History;
  /** Grows with each step that is free of cost. It decides only the order of a search that subsumes. */
  progressOf(node: Node): number;
  /** Whether the node keeps some steps of the others from being `independent`. A model may leave it out. */
  isAwaited?(node: Node): boolean;
  readonly barrier?: Barrier<Node>;
  /**
   * The nodes that no step of another node reads. What they send draws no answer that their first
   * message has not drawn. It saves work, and may be left out.
   */
  readonly passive?: readonly number[];
  /** Whether any step is `eager`, so that other searches need not look for one. */
  readonly hasEagerSteps?: boolean;
}

/** What a step that is a `barrier` waits for and does among all the nodes. It reads only their views. */
export interface Barrier<Node> {
  isOpen(nodes: readonly Node[], actor: number): boolean;
  /** What the step makes of each node but the actor. A node that keeps its mail must stay as it is. */
  after(node: Node, nodes: readonly Node[], actor: number): Node;
  /** The mail of any other node is lost, and so is the actor's. */
  keepsMail(node: Node): boolean;
}

export interface Step<Node, Message, Label> {
  readonly node: Node;
  readonly partner?: Node;
  readonly sent: readonly { readonly to: number; readonly message: Message }[];
  /** Every other node hears it within this step, whatever the network. No reduction allows for one. */
  readonly announcement?: Message;
  /** The index of the budget that it draws on. */
  readonly cost?: number;
  /** The node's messages to itself are lost. */
  readonly dropsOwnMail?: boolean;
  /** The step is recorded in the history, and a watcher is told of it even if it changes no view. */
  readonly historic?: boolean;
  /** The step waits for the model's `Barrier`, and then applies it. It must change the node's view. */
  readonly barrier?: boolean;
  /** The step is possible only while this is true of all the nodes. It reads only views, and the step must change one. */
  guard?(nodes: readonly Node[]): boolean;
  /**
   * A joint step, or a step of a node that has no partner and a `replyKeyOf`, which nothing can disable once no
   * budget is left, and which commutes with all others. Some do so only in a state in which no node `isAwaited`.
   */
  readonly independent?: Independence;
  /**
   * A joint step that may be taken before any step of another node, whatever budget is left. While it is possible,
   * no other node's step gives its node a new one, and each step of its node commutes with those of the others.
   */
  readonly eager?: boolean;
  readonly label: Label;
  /** Differs between steps that a watcher or the history can tell apart other than by views and messages. */
  tag(): string;
}

export type Steps<Node, Message, Label> = readonly Step<Node, Message, Label>[] | Guess<Node, Message, Label>;

/** A model that does not store what a node has heard returns this, and works its steps out from the inbox. */
export interface Guess<Node, Message, Label> {
  dependsOn(message: Message): boolean;
  /** `evidence` is the node's messages that it depends on. More evidence never gives fewer steps. */
  steps(evidence: readonly Message[]): readonly Step<Node, Message, Label>[];
}

// The engine's own code never looks inside a model's values.
export type AnyModel = Model<unknown, unknown, unknown, unknown>;
export type AnyStep = Step<unknown, unknown, unknown>;
export type AnyGuess = Guess<unknown, unknown, unknown>;

export type Independence = boolean | 'once-none-is-awaited';
