/** A set of messages that can be changed: a bit for each, in words of 32. */
export class MessageSet {
  /** Every word from this position on is 0. */
  end = 0;
  private words = new Int32Array(4);

  wordAt(position: number): number {
    return position < this.end ? this.words[position] : 0;
  }

  setWord(position: number, bits: number): void {
    if (position >= this.words.length) {
      const words = new Int32Array(2 * position);
      words.set(this.words);
      this.words = words;
    }
    this.words[position] = bits;
    if (position >= this.end) this.end = position + 1;
  }

  /** False if it was there already. */
  add(message: number): boolean {
    const before = this.wordAt(message >>> 5);
    const after = before | (1 << (message & 31));
    if (after !== before) this.setWord(message >>> 5, after);
    return after !== before;
  }

  clear(): void {
    while (this.end > 0) this.words[--this.end] = 0;
  }
}

/** The first message among these bits of the word at a position. `bits &= bits - 1` takes it out. */
export function firstIn(position: number, bits: number): number {
  return position * 32 + 31 - Math.clz32(bits & -bits);
}

/** Filters a set of messages a word at a time. It calls `keeps` once for each message, when it first meets it. */
export class MessageFilter {
  private readonly asked: number[] = [];
  private readonly kept: number[] = [];

  constructor(private readonly keeps: (message: number) => boolean) {}

  keptOf(position: number, bits: number): number {
    if (position >= this.asked.length || (bits & ~this.asked[position]) !== 0) this.ask(position, bits);
    return bits & this.kept[position];
  }

  private ask(position: number, bits: number): void {
    const { asked, kept } = this;
    while (asked.length <= position) {
      asked.push(0);
      kept.push(0);
    }
    for (let left = bits & ~asked[position]; left !== 0; left &= left - 1)
      if (this.keeps(firstIn(position, left))) kept[position] |= left & -left;
    asked[position] |= bits;
  }
}
