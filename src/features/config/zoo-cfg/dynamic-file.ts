import { dirname, isAbsolute, join, win32 } from 'node:path';
import { javaTrim } from './java-text.js';
import { existingFiles, readConfigText } from './read-config-text.js';
import { isMembershipKey, parseSettings, type Setting, type Settings } from './settings.js';
import { quoted, refusal, type Warning, warningAt } from './warning.js';

/** The lines that list the servers: those of the file that `dynamicConfigFile` names, if it is set. */
export async function readMembership(settings: Settings, warnings: Warning[]): Promise<Settings> {
  const pointer = settings.get('dynamicConfigFile');
  if (!pointer) return settings;
  const misplaced = [...settings.values()].find(({ key }) => isMembershipKey(key));
  if (misplaced) {
    const cause = `belongs in the dynamic file, since line ${pointer.line} sets dynamicConfigFile`;
    throw refusal(misplaced, `${quoted(misplaced.key)} ${cause}`);
  }

  const [file, ...others] = await locate(pointer);
  const text = await readConfigText(file);
  for (const other of others) {
    if ((await readConfigText(other)) === text) continue;
    const message = `the servers are read from ${file}, but ${other} exists too, and differs`;
    warnings.push(warningAt(pointer, 'dynamic-file', message));
  }
  if (text.startsWith('\ufeff')) {
    const message = 'ZooKeeper refuses a dynamic file that starts with a byte order mark';
    warnings.push(warningAt({ file, line: 1 }, 'refused-spelling', message));
  }
  const membership = parseSettings(text.replace(/^\ufeff/, ''), file, warnings);
  const stranger = [...membership.values()].find(({ key }) => !isMembershipKey(key));
  if (stranger?.key === 'version')
    throw refusal(stranger, "a dynamic file's version belongs at the end of its name, not inside it");
  if (stranger) throw refusal(stranger, 'a dynamic file may hold only server, group and weight lines');
  return membership;
}

/** The file may be a copy from another machine, and ZooKeeper's working directory is unknown. */
async function locate(pointer: Setting): Promise<string[]> {
  const named = javaTrim(pointer.value);
  const folder = dirname(pointer.file);
  const beside = join(folder, win32.basename(named));
  const found = await existingFiles(
    isAbsolute(named) ? [named, beside] : [join(folder, named), beside, named],
  );
  if (found.length > 0) return found;
  throw refusal(
    pointer,
    `cannot find the dynamic file ${quoted(win32.basename(named))}, at that path or beside this file`,
  );
}
