interface Running {
  readonly kind: Kind;
  readonly seconds: number;
  readonly shareDone: number;
}

/** A search of one start state, or one that many share. */
export type Kind = 'own' | 'shared';

/** Estimates how long a job will still take, from the searches that it has run so far. */
export class TimeLeft {
  /** How many searches of each kind the whole job is expected to have. */
  readonly expected: Record<Kind, number> = { own: 0, shared: 0 };
  private readonly finished: Record<Kind, { count: number; seconds: number }> = {
    own: { count: 0, seconds: 0 },
    shared: { count: 0, seconds: 0 },
  };

  constructor(private readonly threads: number) {}

  noteFinished(kind: Kind, seconds: number): void {
    this.finished[kind].count++;
    this.finished[kind].seconds += seconds;
  }

  /** Undefined while there is nothing to go by. */
  seconds(running: readonly Running[]): number | undefined {
    const begun = running.filter(({ shareDone }) => shareDone > 0);
    const meanOf = (...kinds: Kind[]): number => {
      const whole = begun
        .filter(({ kind }) => kinds.includes(kind))
        .map((one) => one.seconds / one.shareDone);
      const done = kinds.map((kind) => this.finished[kind]);
      return (
        sum([...whole, ...done.map(({ seconds }) => seconds)]) /
        sum([whole.length, ...done.map(({ count }) => count)])
      );
    };
    const rests = begun.map(({ seconds, shareDone }) => seconds / shareDone - seconds);
    const queued = (['own', 'shared'] as const).map((kind) => {
      const started = this.finished[kind].count + begun.filter((one) => one.kind === kind).length;
      return Math.max(0, this.expected[kind] - started) * (meanOf(kind) || meanOf('own', 'shared'));
    });
    const left = Math.max(...rests, sum([...rests, ...queued]) / this.threads);
    return Number.isNaN(left) || this.expected.own === 0 ? undefined : left;
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
