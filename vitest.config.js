import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const ROOT = fileURLToPath(new URL('.', import.meta.url));

/** Tests name the source, and get its build. Node loads and runs that faster than what Vitest would make of it. */
const builtSource = {
  name: 'built-source',
  enforce: 'pre',
  resolveId(id, importer) {
    if (!importer || !id.startsWith('.')) return null;
    const path = relative(ROOT, resolve(dirname(importer), id));
    return /^(src|spec)[/\\]/.test(path) ? join(ROOT, 'dist', path) : null;
  },
};

/** The default reporter only counts what was skipped. `test/support/needs.ts` puts the reason in the name. */
const namesSkipped = {
  onTestRunEnd(modules) {
    const suites = modules.flatMap((module) => [...module.children.allSuites()]);
    for (const { name } of suites) if (name.includes('(skipped: needs ')) console.log(name);
  },
};

const SLOW = 'test/**/*.slow.test.ts';

export default defineConfig({
  plugins: [builtSource],
  test: {
    globalSetup: 'test/support/build.ts',
    server: { deps: { external: [/\/dist\//] } },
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
