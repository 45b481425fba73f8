import { mixOf, type RunRules } from '../../../spec/releases/mix.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { whyNotOneEach } from '../../ensemble/wording/server-rules.js';
import { InputError } from '../../text/input-error.js';
import type { LoadedRules } from './built-in.js';
import { loadRules, type RulesSource } from './load-rules.js';

export const DEFAULT_RULES = '3.9';

/** The rules of a run, as the flags of the same names give them. */
export interface RulesChoice {
  readonly rules?: RulesSource;
  /** In place of `rules`: one for each server, in id order. */
  readonly serverRules?: readonly RulesSource[];
  /** What an upgrade restarts each server into. */
  readonly nextRules?: RulesSource;
}

export interface LoadedRunRules extends Pick<LoadedRules, 'properties'> {
  readonly ruleSet: RunRules;
}

export async function loadRunRules(
  { rules, serverRules, nextRules }: RulesChoice,
  ids: readonly ServerId[],
): Promise<LoadedRunRules> {
  if (serverRules && rules !== undefined) throw new InputError('give --rules or --server-rules, not both');
  const misfit = serverRules && whyNotOneEach(serverRules, ids);
  if (misfit) throw new InputError(`--server-rules ${misfit}`);
  // A file that several servers run is loaded once, so that they are seen to run the same rules.
  const loaded = new Map<RulesSource, LoadedRules>();
  const load = async (source: RulesSource, flag: string): Promise<RuleSet> => {
    const one = loaded.get(source) ?? (await loadRules(source, flag));
    loaded.set(source, one);
    return one.ruleSet;
  };
  const servers: RuleSet[] = [];
  for (const source of serverRules ?? ids.map(() => rules ?? DEFAULT_RULES))
    servers.push(await load(source, serverRules ? '--server-rules' : '--rules'));
  const next = nextRules === undefined ? undefined : await load(nextRules, '--next-rules');
  return { ruleSet: mixOf(servers, next), properties: propertiesOf([...loaded.values()]) };
}

/** A property is about the whole ensemble, whichever server's rules it came with. */
function propertiesOf(loaded: readonly LoadedRules[]): LoadedRules['properties'] {
  const properties = [...new Set(loaded.flatMap((one) => one.properties))];
  const twice = properties.find(({ name }, at) => properties.findIndex((other) => other.name === name) < at);
  if (twice) throw new InputError(`two of the rules add a property named ${twice.name}; keep it in one`);
  return properties;
}
