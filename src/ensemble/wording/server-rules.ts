// Which server runs what, in a mix or an upgrade.
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import type { RunConfig, Trace } from '../../documents/trace-schema.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { shellWord } from '../../text/shell-word.js';
import { counted, listOf } from '../../text/wording.js';

type RulesNames = Pick<RunConfig, 'rules' | 'serverRules' | 'nextRules'>;

/**
 * What each server runs, in id order: at the start, and then after each step. Undefined if all of them run one
 * set of rules throughout.
 */
export function rulesByStep({ config, steps }: Trace): (readonly string[])[] | undefined {
  const { rules, serverRules, nextRules } = config;
  if (!serverRules && nextRules === undefined) return undefined;
  const ids = serverIds(config);
  let names: readonly string[] = serverRules ?? ids.map(() => rules);
  return [
    names,
    ...steps.map(({ action, server }) => {
      if (action === 'restart' && nextRules !== undefined) names = names.with(ids.indexOf(server), nextRules);
      return names;
    }),
  ];
}

/** `3.8.4 on 1 and 3; 3.9.5 on 2`. */
export function placementText(ids: readonly ServerId[], names: readonly string[]): string {
  const runs = (name: string): string => `${name} on ${listOf(ids.filter((_, at) => names[at] === name))}`;
  return [...new Set(names)].map(runs).join('; ');
}

/** Why a list does not have one value for each server, as a clause that follows its name. */
export function whyNotOneEach({ length }: readonly unknown[], ids: readonly ServerId[]): string | undefined {
  if (length === ids.length) return undefined;
  return `has ${counted(length, 'value')}, for ${counted(ids.length, 'server')} (${ids.join(', ')})`;
}

/** A file goes by its last part, unless another of the run's files has the same. */
export function shortName(
  name: string,
  { rules, serverRules = [rules], nextRules = name }: RulesNames,
): string {
  const lastPart = (path: string): string => path.split(/[/\\]/).at(-1) ?? path;
  const isShared = [...serverRules, nextRules].some(
    (other) => other !== name && lastPart(other) === lastPart(name),
  );
  return isShared ? name : lastPart(name);
}

/** The rules of a run in brief, as a `Mix` names itself. */
export function rulesName({ rules, nextRules }: RulesNames): string {
  return nextRules === undefined ? rules : `${rules} to ${nextRules}`;
}

/** The flags that a command needs to run a stored trace again, since it loads no file that the trace names. */
export function rulesFileFlags({ rules, serverRules, nextRules = '' }: RulesNames): string[] {
  const first = serverRules ?? [rules];
  return [
    first.some(isRulesFile) && `--${serverRules ? 'server-rules' : 'rules'} ${shellWord(first.join())}`,
    isRulesFile(nextRules) && `--next-rules ${shellWord(nextRules)}`,
  ].filter((flag) => flag !== false);
}
