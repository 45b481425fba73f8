/** Random choices, drawn from one seeded stream of numbers. */
export class Random {
  constructor(private readonly numbers: Iterator<number>) {}

  below(limit: number): number {
    return this.numbers.next().value % limit;
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items.length > 0 ? items[this.below(items.length)] : undefined;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
