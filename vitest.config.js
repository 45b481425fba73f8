import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The limit only ends a test that hangs. Speed is measured by `npm run bench`.
  test: { include: ['test/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000, maxWorkers: 2 },
});
