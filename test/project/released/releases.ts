import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe } from 'vitest';
import { flecheck, ROOT } from '../../support/cli.js';

const RELEASED = join(ROOT, 'test/fixtures/released');

/** Declares the tests once for each pinned release. They work in a copy of its folder, with `stored/` unpacked. */
export function eachRelease(declareTests) {
  describe.each(readdirSync(RELEASED))('release %s', (name) => {
    const pinned = join(RELEASED, name);
    let folder = '';
    beforeAll(() => {
      folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
      unpack(pinned, folder);
    });
    afterAll(() => rmSync(folder, { recursive: true, force: true }));

    const path = (file) => join(folder, file);
    const parsed = new Map();
    declareTests({
      pinned,
      path,
      filesIn: (within, pattern) =>
        readdirSync(join(pinned, within))
          .map((file) => `${within}/${file.replace(/\.gz$/, '')}`)
          .filter((file) => pattern.test(file)),
      json(file) {
        if (!parsed.has(file)) parsed.set(file, JSON.parse(readFileSync(path(file), 'utf8')));
        return parsed.get(file);
      },
      run: (args) => flecheck(args, { cwd: folder }),
    });
  });
}

function unpack(pinned, folder) {
  cpSync(pinned, folder, { recursive: true });
  for (const file of readdirSync(join(folder, 'stored')).filter((name) => name.endsWith('.gz'))) {
    const packed = join(folder, 'stored', file);
    writeFileSync(packed.replace(/\.gz$/, ''), gunzipSync(readFileSync(packed)));
  }
  for (const name of ['out', 'node_modules']) mkdirSync(join(folder, name));
  symlinkSync(ROOT, join(folder, 'node_modules/flecheck'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
}
