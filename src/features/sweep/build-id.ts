import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VERSION } from '../../text/version.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** The version and a hash of the compiled code, since two checkouts of one version may check differently. */
export function buildId(): string {
  const hash = createHash('sha256');
  const files = ['spec', 'src'].flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.js'))
      .map((file) => [top, ...file.split(sep)].join('/')),
  );
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return `${VERSION}+${hash.digest('hex').slice(0, 16)}`;
}
