import { defineConfig } from 'vitest/config';

/** The default reporter only counts what was skipped. `test/support/needs.ts` puts the reason in the name. */
const namesSkipped = {
  onTestRunEnd(modules) {
    const suites = modules.flatMap((module) => [...module.children.allSuites()]);
    for (const { name } of suites) if (name.includes('(skipped: needs ')) console.log(name);
  },
};

const SLOW = 'test/**/*.slow.test.ts';

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [SLOW] } },
      { extends: true, test: { name: 'slow', include: [SLOW] } },
    ],
    reporters: ['default', namesSkipped],
    // The limit only ends a test that hangs. Speed is measured by `npm run bench`.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
});
