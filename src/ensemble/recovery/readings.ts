// What one server can make of its mail, in any order, up to the first message that makes it send something.
import { GraphSearch } from '../../engine/graph-search.js';
import { itself, ListStore } from '../../engine/store/list-store.js';
import { RECIPIENT_BITS, type ServerSets, type Successor } from './server-sets.js';

/** A server reads some of its envelopes. Only the last of them can have made it send. */
export interface Reading {
  readonly read: readonly number[];
  readonly serverSet: number;
  readonly unread: readonly number[];
  readonly sent: readonly number[];
}

export interface Readings {
  /** Those that end in a send. */
  readonly sending: readonly Reading[];
  /** Those that read all the mail, and send nothing. */
  readonly silent: readonly Reading[];
  /** Some order changes the server's view, and was left out because the run ends there. */
  readonly hasEndedEarly: boolean;
}

export class Reader {
  private readonly lists = new ListStore(itself);
  private readonly known = new Map<number, Readings>();

  /** Without `folds`, every delivery is a reading of its own, as if it sent something. */
  constructor(
    private readonly abstraction: ServerSets,
    private readonly folds: boolean,
  ) {}

  /** `inbox` is in rising order. */
  readingsOf(serverSet: number, inbox: readonly number[], endsEarly: boolean): Readings {
    const key = this.lists.intern([Number(endsEarly), serverSet, ...inbox]);
    const readings = this.known.get(key) ?? this.readAll(serverSet, inbox, endsEarly);
    this.known.set(key, readings);
    return readings;
  }

  private readAll(serverSet: number, inbox: readonly number[], endsEarly: boolean): Readings {
    const sending: Reading[] = [];
    const silent: Reading[] = [];
    let hasEndedEarly = false;
    const search = new GraphSearch<Reading>(keyOf);
    search.add({ read: [], serverSet, unread: inbox, sent: [] });
    for (let before = search.next(); before; before = search.next()) {
      if (before.unread.length === 0) silent.push(before);
      for (const [after, step] of this.stepsFrom(before)) {
        if (endsEarly && step.changesView) hasEndedEarly = true;
        else if (step.sent.length > 0 || !this.folds) sending.push(after);
        else search.add(after);
      }
    }
    return { sending: this.folds ? this.undominated(sending, endsEarly) : sending, silent, hasEndedEarly };
  }

  /** A reading is dropped if another sends the same, and can then silently become it. The shortest come first. */
  private undominated(readings: readonly Reading[], endsEarly: boolean): Reading[] {
    const search = new GraphSearch<Reading>(keyOf);
    return readings.filter((reading) => {
      if (!search.reach(reading)) return false;
      search.push(reading);
      for (let before = search.next(); before; before = search.next())
        for (const [after, step] of this.stepsFrom(before))
          if (step.sent.length === 0 && !(endsEarly && step.changesView))
            search.add({ ...after, sent: reading.sent });
      return true;
    });
  }

  private *stepsFrom({ read, serverSet, unread }: Reading): Generator<[Reading, Successor]> {
    for (const [at, envelope] of unread.entries()) {
      if (envelope === unread[at - 1]) continue;
      let step: Successor | null = this.abstraction.after(serverSet, envelope >> RECIPIENT_BITS);
      for (; step; step = step.next) {
        const { serverSet: after, sent } = step;
        yield [{ read: [...read, envelope], serverSet: after, unread: unread.toSpliced(at, 1), sent }, step];
      }
    }
  }
}

function keyOf({ serverSet, unread, sent }: Reading): string {
  return `${serverSet};${unread};${sent}`;
}
