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
  /** A function that gives the part of an inbox that `keep` accepts. It may ask only once about a message. */
  selector(keep: (message: number) => boolean): (inbox: number) => number;
}
