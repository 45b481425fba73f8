import { dirname, isAbsolute, join } from 'node:path';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { InputError } from '../../../text/input-error.js';
import { ID_KEYS } from './images.js';
import { BadValue, javaInteger, javaTrim } from './java-text.js';
import { existingFiles, readConfigText } from './read-config-text.js';
import { unquoted } from './read-value.js';
import type { Settings } from './settings.js';
import { type Place, type Warning, warningAt } from './warning.js';

/** Whose configuration this is, and what says so. */
export interface MyId extends Place {
  readonly id: ServerId;
}

/** `path` is absent for text from elsewhere, whose `dataDir` says nothing of this machine. */
export async function findMyId(
  path: string | undefined,
  settings: Settings,
  warnings: Warning[],
): Promise<MyId | undefined> {
  // The answer to `conf` has `serverId`.
  const setting = ['serverId', ...ID_KEYS].map((key) => settings.get(key)).find(Boolean);
  if (setting) return parseMyId(unquoted(setting.value), setting, warnings);
  if (path === undefined) return undefined;

  const [file] = await existingFiles(myIdFolders(path, settings).map((folder) => join(folder, 'myid')));
  if (file === undefined) return undefined;
  try {
    const [firstLine] = (await readConfigText(file)).split(/[\r\n]/, 1);
    return parseMyId(firstLine, { file, line: 1 }, warnings);
  } catch (error) {
    // The user did not name this file, so one that cannot be read is only a warning.
    if (!(error instanceof InputError)) throw error;
    warnings.push(warningAt({ file: path }, 'myid', `its myid is not checked: ${error.message}`));
    return undefined;
  }
}

/** A `myid` beside the file comes first, since in a copied file `dataDir` may lead to another server's. */
function myIdFolders(path: string, settings: Settings): string[] {
  const dataDir = javaTrim(settings.get('dataDir')?.value ?? '');
  if (dataDir === '') return [dirname(path)];
  return [dirname(path), isAbsolute(dataDir) ? dataDir : join(dirname(path), dataDir)];
}

function parseMyId(text: string, { file, line }: Place, warnings: Warning[]): MyId | undefined {
  try {
    return { id: javaInteger(text, 'the id'), file, line };
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    const cause = text.startsWith('\ufeff') ? 'it starts with a byte order mark' : error.message;
    warnings.push(warningAt({ file, line }, 'myid', `ZooKeeper refuses this myid: ${cause}`));
    return undefined;
  }
}
