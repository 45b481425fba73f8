import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../support/cli.js';
import { install, launch, planText, QUICK, rulesText, savedIn } from './plans.js';

const wins = (module) => `totalOrderPredicate: (a, b) => ${module}.wins(a, b)`;
const imports = (name) => rulesText(wins('h'), `import * as h from '${name}';`);
const UNHASHABLE = {
  'early.ts': rulesText(wins('h'), "const h = require('./h.ts');"),
  'late.ts': rulesText(wins("(h ??= require('./h.cjs'))"), 'let h;'),
  'chain.ts': imports('./between.cjs'),
};
const RULES = { ...UNHASHABLE, 'esm.ts': imports('esm'), 'cjs.ts': imports('cjs') };
const HELPERS = ['h.ts', 'h.cjs', 'h.mjs', 'node_modules/esm/index.mjs', 'node_modules/cjs/index.js'];

test('an edit counts however the rules reach the file, and what no hash can follow is not kept', async () => {
  const installed = install();
  const cwd = scratch({
    ...RULES,
    'between.cjs': "module.exports = require('./between.mjs');",
    'between.mjs': "export * from './h.mjs';",
    'plan.json': planText({ ...QUICK, rules: Object.keys(RULES) }),
  });
  const sweep = (sign) => {
    for (const file of HELPERS) {
      const head = /\.c?js$/.test(file) ? 'exports.wins' : 'export const wins';
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), `${head} = (a, b) => a.leader ${sign} b.leader;`);
    }
    writeFileSync(join(cwd, 'node_modules/esm/package.json'), '{ "main": "index.mjs" }');
    return launch(installed, ['sweep', 'plan.json', '--json', '--cache', 'cache'], cwd).ended;
  };
  const leaders = ({ stdout }) =>
    JSON.parse(stdout).jobs.map(({ possibleLeaders }) => possibleLeaders.join());

  const first = await sweep('>');
  expect(first.stderr.match(/\w+\.ts(?= are not cached)/g)).toEqual(Object.keys(UNHASHABLE));
  expect(leaders(first)).toEqual(Array(5).fill('2,3'));
  expect(savedIn(join(cwd, 'cache'))).toHaveLength(2);
  expect(leaders(await sweep('<'))).toEqual(Array(5).fill('1,2'));
});

test('two files that no hash can tell apart are refused, and two names of one file are not', async () => {
  const installed = install();
  const cwd = scratch({
    'twins.json': planText({ ...QUICK, rules: ['a/late.ts', 'b/late.ts'] }),
    'one.json': planText({ ...QUICK, rules: ['a/late.ts', 'link.ts'] }),
  });
  for (const [folder, sign] of Object.entries({ a: '>', b: '<' })) {
    mkdirSync(join(cwd, folder));
    writeFileSync(join(cwd, folder, 'late.ts'), UNHASHABLE['late.ts']);
    writeFileSync(join(cwd, folder, 'h.cjs'), `exports.wins = (a, b) => a.leader ${sign} b.leader;`);
  }
  symlinkSync(join(cwd, 'a/late.ts'), join(cwd, 'link.ts'));
  expect(await launch(installed, ['sweep', 'twins.json'], cwd).ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('have the same hash, but may load different code'),
  });
  expect((await launch(installed, ['sweep', 'one.json'], cwd).ended).status).toBe(0);
});
