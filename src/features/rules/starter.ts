import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileError, writeWhole } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { editorTypes, TYPES_HEADING } from './editor-types.js';

const TYPES_FILE = 'flecheck-types.d.ts';

/** Writes a starter file, and its types unless an editor can find them already. Gives what it wrote. */
export async function writeStarter(file: string, starter: string, what = 'rules file'): Promise<string[]> {
  if (!isRulesFile(file) || /\.d\.[cm]?ts$/i.test(file)) {
    throw new InputError(`${file}: a ${what}'s name must end in .ts or .js, and not in .d.ts`);
  }
  const installed = isInstalledFor(file);
  const types = join(dirname(file), TYPES_FILE);
  await writeNew(file, `${installed ? '' : `/// <reference path="./${TYPES_FILE}" />\n`}${starter}`);
  // An earlier release wrote types that have no `defineRecipe`.
  const written = await readFile(types, 'utf8').catch(() => undefined);
  const lacksRecipes =
    what === 'recipe' && written?.startsWith(TYPES_HEADING) && !written.includes('defineRecipe');
  if (installed || (existsSync(types) && !lacksRecipes)) return [file];
  try {
    await writeWhole(types, await editorTypes());
  } catch (error) {
    await rm(file);
    throw error;
  }
  return [file, types];
}

/** Where the package is installed, a second declaration of it would hide the rest of its exports. */
function isInstalledFor(file: string): boolean {
  try {
    return Boolean(createRequire(resolve(file)).resolve('flecheck/package.json'));
  } catch {
    return false;
  }
}

async function writeNew(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open')
      throw new InputError(`${file}: it already exists; name another file`);
    throw fileError(file, 'write', error);
  }
}

export function rulesStarter(release: string): string {
  return `import { defineRules } from 'flecheck';

// A change to ZooKeeper ${release}. Whatever this file leaves out stays as it is in that release.
//
//   Every rule, beside its Java method:  flecheck rules ${release}
//   Which properties hold:               flecheck check --rules FILE
//   What the change changes:             flecheck diff ${release} FILE
//
// A rule is a pure function: it gives the same answer for the same arguments, and changes nothing.
// \`base\` has the release's own rules, which call yours: base.termPredicate uses your sameVote.
export default defineRules('${release}', (base) => ({
  // Does the candidate beat the current vote? A vote has leader, zxid (a bigint), peerEpoch and round.
  totalOrderPredicate: (candidate, current, quorum) => base.totalOrderPredicate(candidate, current, quorum),

  // Has this vote won? The tally maps each sender's id to its latest vote.
  // termPredicate: (tally, vote, quorum) => base.termPredicate(tally, vote, quorum) && tally.size > 2,

  // Is there evidence that the vote's candidate leads? \`self\` has id, round and disk.
  // checkLeader: (tally, vote, self) => vote.leader === self.id || tally.has(vote.leader),

  // With --until replicated: what may a leader send to a learner that reports this zxid? With no choice, it hangs up.
  // syncChoices: (peerZxid, leader) => base.syncChoices(peerZxid, leader).filter(({ mode }) => mode !== 'trunc'),

  // An \`always\` property must be true in every state. For a \`sometimes\` property, an example is sought.
  // properties: [
  //   {
  //     name: 'first-server-leads',
  //     kind: 'sometimes',
  //     claim: 'The server with the lowest id can lead',
  //     test: ({ servers }) => servers[0].state === 'LEADING',
  //   },
  // ],
}));
`;
}
