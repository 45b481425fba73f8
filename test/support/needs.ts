import { describe } from 'vitest';

/**
 * A `describe` for tests that need a program. Without the program they are skipped and say so, except
 * under FLECHECK_TEST_ALL=1, where they run and fail.
 */
export function needs(program, isPresent) {
  const runs = isPresent || process.env.FLECHECK_TEST_ALL === '1';
  return (name, tests) =>
    runs ? describe(name, tests) : describe.skip(`${name} (skipped: needs ${program})`, tests);
}
