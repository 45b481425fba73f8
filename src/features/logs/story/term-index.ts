/**
 * Finds, among the terms filed under some keys, the one that began nearest to a moment. An ensemble that flaps
 * without writes has thousands of terms that look alike, so each key's terms are kept in order of time.
 */
export class TermIndex<Term> {
  private readonly lists = new Map<string, Term[]>();

  constructor(
    private readonly keysOf: (term: Term) => readonly string[],
    private readonly beganAt: (term: Term) => number | undefined,
  ) {}

  add(term: Term): void {
    for (const key of this.keysOf(term)) {
      const list = this.lists.get(key) ?? [];
      // Times are whole milliseconds, so this is the place after the terms that began with it.
      list.splice(this.firstFrom(list, this.timeOf(term) + 1), 0, term);
      this.lists.set(key, list);
    }
  }

  /** Call it before a change to the term that changes its keys. */
  remove(term: Term): void {
    for (const key of this.keysOf(term)) {
      const list = this.lists.get(key) ?? [];
      const at = list.indexOf(term, this.firstFrom(list, this.timeOf(term)));
      if (at >= 0) list.splice(at, 1);
    }
  }

  /** A term with no time may have begun at any moment, so none is nearer. */
  nearest(keys: readonly string[], time: number): Term | undefined {
    const candidates = keys.flatMap((key) => {
      const list = this.lists.get(key) ?? [];
      const after = this.firstFrom(list, time);
      const before = after > 0 ? this.firstFrom(list, this.timeOf(list[after - 1])) : 0;
      return [0, before, after].flatMap((at) => list[at] ?? []);
    });
    const distance = (term: Term): number => Math.abs((this.beganAt(term) ?? time) - time);
    return candidates.sort((a, b) => distance(a) - distance(b))[0];
  }

  private timeOf(term: Term): number {
    return this.beganAt(term) ?? Number.MIN_SAFE_INTEGER;
  }

  private firstFrom(list: readonly Term[], time: number): number {
    let [low, high] = [0, list.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.timeOf(list[middle]) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
