import type { AnyStep } from './model.js';
import type { Tables } from './tables.js';

export const NONE = -1;
const UNKNOWN = -2;
const NOTHING_SENT: readonly number[] = [];

/** A model's step, in numbers. */
export class Edge {
  readonly to: number;
  /** The partner after a joint step, or NONE. */
  readonly partnerTo: number;
  /** Recipient, message, recipient, message… */
  readonly sent: readonly number[];
  /** The message that every other node hears at once, or NONE. */
  readonly announcement: number;
  readonly cost: number;
  readonly dropsOwnMail: boolean;
  readonly historic: boolean;
  readonly barrier: boolean;
  /** Whether it is possible depends on other nodes, by the barrier or by its own guard. */
  readonly isConditional: boolean;
  /** It changes a view or the history, or by its announcement may do so. */
  readonly visible: boolean;
  /** It changes only the hidden part of its node. */
  readonly quiet: boolean;
  /** All that it does is send. */
  readonly reply: boolean;
  private knownEffect: number;

  /** `message` is the one delivered and `partnerFrom` the partner before a joint step, or else NONE. */
  constructor(
    readonly id: number,
    readonly step: AnyStep,
    readonly from: number,
    readonly message: number,
    readonly partnerFrom: number,
    private readonly tables: Tables,
  ) {
    const { views, nodes } = tables;
    const number = (value: unknown, before: number): number =>
      value === nodes.values[before] ? before : tables.node(value);
    this.to = number(step.node, from);
    this.partnerTo = step.partner === undefined ? partnerFrom : number(step.partner, partnerFrom);
    this.sent = numberMail(step, tables);
    this.announcement = step.announcement === undefined ? NONE : tables.message(step.announcement);
    this.cost = step.cost ?? NONE;
    this.dropsOwnMail = step.dropsOwnMail ?? false;
    this.historic = step.historic ?? false;
    this.barrier = step.barrier ?? false;
    this.isConditional = this.barrier || step.guard !== undefined;
    const isJoint = partnerFrom !== NONE;
    this.visible =
      this.historic ||
      this.announcement !== NONE ||
      views[this.to] !== views[from] ||
      (isJoint && views[this.partnerTo] !== views[partnerFrom]);
    const isLocal = !this.visible && this.cost === NONE && !this.dropsOwnMail && !isJoint;
    this.quiet = isLocal && this.sent.length === 0;
    this.reply = isLocal && !this.quiet && this.to === from;
    this.knownEffect = this.quiet ? NONE : UNKNOWN;
  }

  /** Equal for edges that look the same from outside the node. NONE for a quiet one. */
  get effect(): number {
    if (this.knownEffect === UNKNOWN) {
      const { views, effects, tags } = this.tables;
      const tag = this.visible ? tags.intern(this.step.tag()) : NONE;
      const partner = this.partnerTo === NONE ? NONE : views[this.partnerTo];
      const seen = [tag, views[this.to], partner, this.cost, Number(this.dropsOwnMail)];
      for (const word of this.sent) seen.push(word);
      this.knownEffect = effects.intern(seen);
    }
    return this.knownEffect;
  }
}

/** Recipient, message, recipient, message… */
export function numberMail({ sent }: AnyStep, tables: Tables): readonly number[] {
  if (sent.length === 0) return NOTHING_SENT;
  const mail: number[] = [];
  for (let at = 0; at < sent.length; at++) {
    const { to, message } = sent[at];
    // A broadcast repeats one object, which need not be keyed again.
    mail.push(
      to,
      at > 0 && message === sent[at - 1].message ? mail[mail.length - 1] : tables.message(message),
    );
  }
  return mail;
}
