import type { Context } from '../../../spec/cluster/setup.js';
import { changesMembers, offeredConfig } from '../../../spec/membership/adoption.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { NO_BALLOTS, proposalVote, type View } from '../../../spec/server/server.js';
import { type Notification, type Tally, type Vote, voteOf } from '../../../spec/server/vote.js';
import { asRead } from '../../../spec/wire/arrival.js';
import type { Assumptions } from './assumptions.js';

/**
 * A set of answers has a bit for each. `UNSUPPORTED` is a yes that lets a server lead without a quorum's
 * votes.
 */
export const NO = 1;
export const YES = 2;
export const UNSUPPORTED = 4;

/** A question that the election loop puts to its tallies. The tallies here hold only the known entries. */
export interface Asked {
  readonly self: View;
  readonly vote: Vote;
  /** Absent if the question does not read it. */
  readonly recvset?: Tally;
  readonly outOfElection?: Tally;
  /** The servers that are known to have voted for `self`. */
  readonly supporters: readonly ServerId[];
  readonly onlyAgreementCounts: boolean;
  ask(recvset: Tally, outOfElection: Tally): boolean;
}

const TALLIES = ['recvset', 'outOfElection'] as const;
type TallyName = (typeof TALLIES)[number];

interface Entry {
  readonly vote: Vote;
  readonly supports: boolean;
}

const NO_ENTRIES = { recvset: null, outOfElection: null };

/** One sender's place in one tally, and what may be in it. */
interface Slot {
  readonly tally: TallyName;
  readonly from: ServerId;
  readonly options: readonly (Entry | null)[];
}

/** The answers that a question can get, over every way to fill its tallies from a server's messages. */
export class TallyQuestion {
  private readonly entries = new Map<Notification, Record<TallyName, Entry | null>>();
  private readonly wanted: number;

  /**
   * `wanted` is NO | YES, or YES alone. For a vote for the server itself, YES alone also asks for
   * UNSUPPORTED.
   */
  constructor(
    private readonly asked: Asked,
    wanted: number,
    private readonly context: Context,
    private readonly assumes: Assumptions,
  ) {
    this.wanted = wanted === YES && asked.vote.leader === asked.self.id ? YES | UNSUPPORTED : wanted;
  }

  dependsOn(message: Notification): boolean {
    const { recvset, outOfElection } = this.entriesOf(message);
    return recvset !== null || outOfElection !== null;
  }

  answers(evidence: readonly Notification[]): number {
    const slots = this.slotsOf(evidence);
    if (!this.asked.onlyAgreementCounts) return this.search(slots, this.wanted);
    // The fullest tallies are the best chance of a yes, and the emptiest of a no.
    const narrowed = (option: number): Slot[] =>
      slots.map((slot) =>
        slot.from === this.asked.vote.leader ? slot : { ...slot, options: [slot.options.at(option) ?? null] },
      );
    const best = this.search(narrowed(0), YES | UNSUPPORTED, YES | UNSUPPORTED);
    if (best === 0) return NO & this.wanted;
    if (this.wanted & UNSUPPORTED) return best | this.search(slots, UNSUPPORTED);
    return best | (this.wanted & NO && this.search(narrowed(-1), NO));
  }

  /** Tries each way to fill the slots, until it has met every answer in `wanted` or any answer in `enough`. */
  private search(slots: readonly Slot[], wanted: number, enough = 0): number {
    const chosen: (Entry | null)[] = [];
    let found = 0;
    const fill = (at: number): boolean => {
      if (at < slots.length) {
        return slots[at].options.some((option) => {
          chosen[at] = option;
          return fill(at + 1);
        });
      }
      found |= this.answerOf(slots, chosen) & wanted;
      return found === wanted || (found & enough) !== 0;
    };
    fill(0);
    return found;
  }

  private answerOf(slots: readonly Slot[], chosen: readonly (Entry | null)[]): number {
    let recvset: Map<ServerId, Vote> | undefined;
    let outOfElection: Map<ServerId, Vote> | undefined;
    for (let at = 0; at < slots.length; at++) {
      const entry = chosen[at];
      if (!entry) continue;
      if (slots[at].tally === 'recvset') recvset = (recvset ?? new Map()).set(slots[at].from, entry.vote);
      else outOfElection = (outOfElection ?? new Map()).set(slots[at].from, entry.vote);
    }
    if (!this.asked.ask(recvset ?? NO_BALLOTS.recvset, outOfElection ?? NO_BALLOTS.outOfElection)) return NO;
    if (!(this.wanted & UNSUPPORTED)) return YES;
    const heard = slots.filter((_, at) => chosen[at]?.supports).map(({ from }) => from);
    return includesQuorum(this.context.quorum, new Set([...this.asked.supporters, ...heard]))
      ? YES
      : UNSUPPORTED;
  }

  /** In id order, as the spec keeps its tallies. */
  private slotsOf(evidence: readonly Notification[]): Slot[] {
    const slots: Slot[] = [];
    for (const tally of TALLIES) {
      const known = this.asked[tally];
      if (!known) continue;
      for (const from of this.context.quorum.voters) {
        const vote = known.get(from);
        const options: (Entry | null)[] = vote ? [{ vote, supports: false }] : [];
        for (const message of vote ? [] : evidence) {
          const entry = message.from === from && this.entriesOf(message)[tally];
          if (entry) options.push(entry);
        }
        if (options.length > 0) slots.push({ tally, from, options: vote ? options : [...options, null] });
      }
    }
    return slots;
  }

  private entriesOf(message: Notification): Record<TallyName, Entry | null> {
    let entries = this.entries.get(message);
    if (!entries) {
      // Reading is slow, and alters nothing that this test looks at.
      if (!this.hasPlaceIn('recvset', message) && !this.hasPlaceIn('outOfElection', message))
        return NO_ENTRIES;
      // A server that is deaf now may have counted the message before.
      const read = asRead(this.asked.self, message, this.context.wire);
      if (typeof read === 'string') return NO_ENTRIES;
      const recvset = this.entryOf(read, 'recvset');
      const outOfElection = this.entryOf(read, 'outOfElection');
      entries = recvset || outOfElection ? { recvset, outOfElection } : NO_ENTRIES;
      if (entries !== NO_ENTRIES) this.entries.set(message, entries);
    }
    return entries;
  }

  private entryOf(message: Notification, tally: TallyName): Entry | null {
    const { asked } = this;
    const { rules } = this.context;
    if (!this.hasPlaceIn(tally, message) || !this.mayBeCounted(message)) return null;
    const entry = tally === 'recvset' ? rules.recvsetEntry(message) : rules.outOfElectionEntry(message);
    if (!entry) return null;
    const vote = voteOf(entry);
    const isCandidatesWord = message.from === asked.vote.leader && message.state !== 'LOOKING';
    if (asked.onlyAgreementCounts && !isCandidatesWord && !rules.sameVote(asked.vote, vote)) return null;
    return { vote, supports: message.leader === asked.self.id };
  }

  /**
   * This and `mayBeCounted` are false only if the election loop cannot have put the message into the tally. They
   * restate the spec's `dispatch`, and test/ensemble/reductions/election-loop.test.ts fails if the two come apart.
   */
  private hasPlaceIn(tally: TallyName, { from, state, round }: Notification): boolean {
    const { self, [tally]: known } = this.asked;
    if (!known || known.has(from) || state === 'OBSERVING' || !this.context.quorum.voters.includes(from))
      return false;
    if (tally === 'outOfElection') return state !== 'LOOKING';
    return round === self.round || (round < self.round && !this.assumes.tallyIsOfOneRound);
  }

  private mayBeCounted(message: Notification): boolean {
    const { self } = this.asked;
    const { rules, quorum } = this.context;
    const { acceptanceIsSteady, proposalsImprove } = this.assumes;
    const looking = message.state === 'LOOKING';
    const config = offeredConfig(self, message, rules);
    if (config && changesMembers(self, config)) return false;
    if (acceptanceIsSteady) {
      if (!rules.acceptsNotification(message, self, quorum)) return false;
      if (looking && !rules.acceptsLookingVote(message, self, quorum)) return false;
    }
    if (!looking || message.round !== self.round || !proposalsImprove) return true;
    return !rules.totalOrderPredicate(message, proposalVote(self), quorum);
  }
}
