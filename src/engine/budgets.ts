/** Fault budgets. What a state has spent of them all is one number, with a digit for each. */
export class Budgets {
  private readonly units: number[];
  private readonly all: number;

  constructor(private readonly limits: readonly number[]) {
    this.units = limits.map((_, budget) =>
      limits.slice(0, budget).reduce((unit, limit) => unit * (limit + 1), 1),
    );
    this.all = limits.reduce((sum, limit, budget) => sum + limit * this.units[budget], 0);
  }

  areSpent(spent: number): boolean {
    return spent === this.all;
  }

  left(spent: number, budget: number): number {
    const limit = this.limits[budget];
    return limit - (Math.floor(spent / this.units[budget]) % (limit + 1));
  }

  spend(spent: number, budget: number): number {
    return spent + this.units[budget];
  }

  /** Whether `spent` leaves at least as much of every budget as `other` does. */
  covers(spent: number, other: number): boolean {
    return (
      spent === other ||
      this.limits.every((_, budget) => this.left(spent, budget) >= this.left(other, budget))
    );
  }

  total(spent: number): number {
    return this.limits.reduce((sum, limit, budget) => sum + limit - this.left(spent, budget), 0);
  }
}
