export const EMPTY_INBOX = 0;

/** The messages on their way to one node, as a number. Messages are numbers too. */
export interface Network {
  add(inbox: number, message: number): number;
  /** What can be delivered next. */
  offers(inbox: number): readonly number[];
  /** The inbox after one of its offers is delivered. */
  take(inbox: number, message: number): number;
  /** Every message in it, with those of one sender in the order sent. */
  contents(inbox: number): readonly number[];
  filter(inbox: number, keep: (message: number) => boolean): number;
  /** `filter` for many inboxes. It may remember what `keep` has said of each message. */
  selector(keep: (message: number) => boolean): (inbox: number) => number;
}
