import type { Conditions } from '../../../../spec/cluster/setup.js';
import { whyNoUpgrade } from '../../../../spec/cluster/upgrade.js';
import { type ServerId, serverIds } from '../../../../spec/server/ensemble.js';
import { whyNotOneEach } from '../../../ensemble/wording/server-rules.js';
import type { Line } from './line.js';
import { readOrder } from './read-change.js';
import type { RulesName, Scenario } from './scenario.js';
import type { Settings } from './settings.js';

/** The `rules`, `server-rules` and `next-rules` lines. */
export function readRules(
  settings: Settings,
  ids: readonly ServerId[],
): Pick<Scenario, 'rules' | 'serverRules' | 'nextRules'> {
  const readName = (line: Line): RulesName => ({ name: line.rest('a release').join(' '), line: line.number });
  const rules = settings.one('rules', readName);
  const serverRules = settings.one('server-rules', (line) => {
    if (rules) line.fail('"server-rules" takes the place of "rules"; give one of the two');
    const names = line.rest('a release for each server');
    const misfit = whyNotOneEach(names, ids);
    if (misfit) line.fail(`"server-rules" ${misfit}`);
    return names.map((name) => ({ name, line: line.number }));
  });
  return { rules, serverRules, nextRules: settings.one('next-rules', readName) };
}

/** The rest of an upgrade's lines, which must go with the conditions that have been read so far. */
export function readUpgrade(
  settings: Settings,
  { ensemble, network, until, down }: Conditions,
): NonNullable<Conditions['upgrade']> {
  const refusal = whyNoUpgrade({ network, until });
  if (refusal) settings.first(refusal.condition)?.fail(refusal.why);
  // An upgrade is always rolling, so that line may be there, and says nothing.
  settings.one('rolling', () => true);
  const order = readOrder(settings, serverIds(ensemble), down);
  return order ? { order } : {};
}
