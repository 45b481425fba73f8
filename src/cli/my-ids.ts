import { quoted } from '../features/config/zoo-cfg/warning.js';
import { InputError } from '../text/input-error.js';

/** The ids of `--myid`, which may be repeated. */
export function myIdsIn(flag: string | string[] | undefined): number[] | undefined {
  if (flag === undefined) return undefined;
  return [flag]
    .flat()
    .flatMap((list) => list.split(','))
    .map((id) => {
      if (/^\s*-?\d+\s*$/.test(id) && Number.isSafeInteger(Number(id))) return Number(id);
      throw new InputError(`--myid: ${quoted(id)} is not a server id`);
    });
}
