import { DEPTHS, highestQuorumZxid, NETWORKS } from '../../../../spec/cluster/setup.js';
import { everyoneIn } from '../../../../spec/membership/change.js';
import { whyNoGrants } from '../../../../spec/oracle/policy.js';
import { serverIds, sortIds } from '../../../../spec/server/ensemble.js';
import { quorumOf } from '../../../../spec/server/quorum.js';
import { MEBIBYTE, readText } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { COMMANDS } from './commands.js';
import { NOT_TCP } from './facts.js';
import { Line, lineError } from './line.js';
import { readChange, withOrder } from './read-change.js';
import { readEnsemble, readOraclePolicy } from './read-ensemble.js';
import { readPast } from './read-past.js';
import { readRules, readUpgrade } from './read-rules.js';
import type { Command, Scenario, ScenarioSource } from './scenario.js';
import { SETTING_NAMES, Settings } from './settings.js';

export const MAX_SCENARIO_BYTES = 4 * MEBIBYTE;
export const MAX_COMMANDS = 20_000;

const COMMAND_NAMES = [...Object.keys(COMMANDS), ...SETTING_NAMES];

export async function readScenario(path: string): Promise<ScenarioSource> {
  return { name: path === '-' ? 'stdin' : path, text: await readText(path, MAX_SCENARIO_BYTES) };
}

/**
 * Finds every mistake that can be seen without running the scenario. If the user `hasNextRules` for it, it
 * is an upgrade even with no such line.
 */
export function parseScenario(source: ScenarioSource, hasNextRules = false): Scenario {
  const { settings, commandLines } = sortLines(source);
  const first = readEnsemble(settings);
  const isUpgrade = hasNextRules || settings.first('next-rules') !== undefined;
  const change = readChange(settings, first, isUpgrade);
  const ensemble = change ? everyoneIn(change) : first;
  const ids = serverIds(ensemble);
  const down = settings.one('down', (line) => sortIds(line.servers(ids))) ?? [];
  const { disks, commands } = readPast(settings, ids, first, down);
  const common = {
    ensemble,
    network: settings.one('network', (line) => line.choice('network', NETWORKS)) ?? 'any',
    until: settings.one('until', (line) => line.choice('stage', DEPTHS)) ?? 'established',
    down,
    committed:
      settings.one('committed', (line) => line.zxid()) ??
      highestQuorumZxid(quorumOf(first), (id) => disks[ids.indexOf(id)].zxid),
    ...(change && { change: withOrder(settings, change, down) }),
    ...settings.one('wildcard-addresses', () => ({ wildcardAddresses: true })),
    ...readOraclePolicy(settings),
  };
  const conditions = isUpgrade ? { ...common, upgrade: readUpgrade(settings, common) } : common;
  const noGrants = whyNoGrants(conditions);
  if (noGrants) settings.first('oracle')?.fail(`${conditions.oraclePolicy} ${noGrants}`);
  if (conditions.network !== 'tcp') settings.first('wildcard-addresses')?.fail(NOT_TCP);
  else if (change) settings.first('network')?.fail('a change of membership is not modelled on tcp');
  if (change && conditions.until === 'elected')
    settings.first('until')?.fail('a change of membership needs the handshake');
  const rules = readRules(settings, ids);
  const written = commandLines.map(([name, line]): Command => {
    const instruction = COMMANDS[name](line, ids, conditions);
    line.end();
    return { ...instruction, line: line.number, text: line.text };
  });
  return { name: source.name, ...rules, conditions, disks, commands: [...commands, ...written] };
}

function sortLines({ name, text }: ScenarioSource): { settings: Settings; commandLines: [string, Line][] } {
  const settings = new Settings();
  const commandLines: [string, Line][] = [];
  let count = 0;
  for (const [index, typed] of text.split(/\r\n|\r|\n/).entries()) {
    if (/^\s*(#|$)/.test(typed)) continue;
    if (++count > MAX_COMMANDS) throw lineError(name, index + 1, `the limit is ${MAX_COMMANDS} commands`);
    const line = new Line(name, index + 1, typed);
    const command = line.choice('command', COMMAND_NAMES, line.peek() ? undefined : line.text);
    if (command in COMMANDS) commandLines.push([command, line]);
    else if (commandLines.length === 0) settings.add(command as (typeof SETTING_NAMES)[number], line);
    else
      line.fail(`"${command}" describes the start, so it must come before line ${commandLines[0][1].number}`);
  }
  if (count === 0) throw new InputError(`${name}: there is no command in it`);
  return { settings, commandLines };
}
