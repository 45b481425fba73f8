/**
 * A shorter run to try: `kept` stands as it is, and `later` is taken again as far as it is still possible.
 */
export interface Candidate<Step> {
  readonly kept: readonly Step[];
  readonly later: readonly Step[];
}

export interface ShrinkOptions<Step> {
  /** The most steps in a row that one candidate drops. With none, it starts from about half of the run. */
  readonly maxGap?: number;
  /** Each picks steps, from all over the run, that are worth trying to drop together. */
  readonly groups?: readonly ((step: Step) => boolean)[];
}

/**
 * Shrinks a run of any protocol by delta debugging, until no single step can go. The caller takes each
 * candidate's steps, and puts the result in `best` if it still shows what the run is for. So the test may be
 * asynchronous, and a caller that stops early still has a real run.
 */
export class Shrinker<Step> {
  constructor(
    public best: readonly Step[],
    private readonly options: ShrinkOptions<Step> = {},
  ) {}

  /** Groups go first, then gaps that halve in length. Single steps alone would take minutes on a long run. */
  *candidates(): Generator<Candidate<Step>> {
    const { maxGap = Number.POSITIVE_INFINITY, groups = [] } = this.options;
    for (let length = Number.POSITIVE_INFINITY; this.best.length < length; ) {
      length = this.best.length;
      for (const isInGroup of groups) yield { kept: [], later: this.best.filter((step) => !isInGroup(step)) };
      const widest = 2 ** Math.floor(Math.log2(Math.min(this.best.length, maxGap)));
      for (let gap = widest; gap >= 1; gap /= 2)
        for (let end = this.best.length; end > 0; end = Math.min(end - gap, this.best.length))
          yield { kept: this.best.slice(0, Math.max(0, end - gap)), later: this.best.slice(end) };
    }
  }
}
