// FLECHECK_RUNS multiplies the number of random runs, and FLECHECK_SEED picks other ones.
const SCALE = Number(process.env.FLECHECK_RUNS ?? 1);
const SEED = Number(process.env.FLECHECK_SEED ?? 1);

/** Parameters for `fc.assert`. Shrinking would cost a search a step, and the cases are small already. */
export function seeded(runs, salt = 0) {
  return { seed: SEED * 1000 + salt, numRuns: Math.ceil(runs * SCALE), endOnFailure: true, unbiased: true };
}
