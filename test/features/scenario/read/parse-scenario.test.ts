import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeZxid } from '../../../../spec/server/zxid.js';
import { COMMANDS } from '../../../../src/features/scenario/read/commands.js';
import { MAX_COMMANDS, parseScenario } from '../../../../src/features/scenario/read/parse-scenario.js';
import { SETTING_NAMES } from '../../../../src/features/scenario/read/settings.js';
import { ROOT } from '../../../support/cli.js';
import { source } from '../../../support/story.js';

const parse = (commands) => parseScenario(source(commands));

function meaning(text) {
  const { commands, ...rest } = parseScenario({ name: 'story', text });
  return { ...rest, commands: commands.map(({ text: _, ...command }) => command) };
}

describe('a file as people save it reads like the clean one', () => {
  const clean = readFileSync(join(ROOT, 'spec/scenarios/cut-off-leader.scenario'), 'utf8');
  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['a byte order mark', `\uFEFF${clean}`],
    ['tabs', clean.replaceAll(' ', '\t')],
    ['no-break spaces', clean.replaceAll(' ', '\u00a0')],
    ['upper case', clean.toUpperCase()],
    ['indentation', clean.replace(/^/gm, '  ')],
    ['spaces around signs', clean.replace(/[=,]/g, ' $& ')],
    ['no last line end', clean.trimEnd()],
  ])('%s', (_, text) => expect(meaning(text)).toEqual(meaning(clean)));

  test.each([
    ['start 1 2', 'start 1,2'],
    ['start 1 2', 'start 1, 2'],
    ['partition 1 2 | 3', 'partition 1,2|3'],
    ['deliver 1 -> 2', 'deliver 1->2'],
    ['deliver 1 -> 2', 'deliver 1 → 2'],
    ['group 1: 1 2 3', 'group 1 1:2:3'],
    ['disk 1 zxid=1.16', 'disk 1 zxid=0x100000010'],
    ['disk 1 zxid=1.1 epoch=2', 'disk 1, zxid=1.1, epoch=2'],
    ['expect 1 LOOKING vote=2 round=1', 'expect 1 LOOKING, vote=2, round=1'],
    ['expect 1 tally=1:2,2:2', 'expect 1 tally=2:2, 1:2'],
    ['expect committed 1.9 1.10', 'expect committed 1.10, 1.9'],
    ['expect 1 vote=none', 'expect 1 vote=-'],
  ])('%s is %s', (one, other) => expect(meaning(other)).toEqual(meaning(one)));
});

describe('the start', () => {
  const disks = (commands) =>
    parse(commands).disks.map(
      (disk) => `${describeZxid(disk.zxid)} ${disk.currentEpoch} ${disk.acceptedEpoch}`,
    );

  test('is that of check unless it is described', () => {
    expect(parse('settle').conditions).toEqual({
      ensemble: { voters: [1, 2, 3], observers: [] },
      network: 'any',
      until: 'established',
      down: [],
      committed: 0n,
    });
  });

  test('takes ids, observers, groups, weights and an oracle, in any order', () => {
    expect(
      parse('weight 7 0; group 2: 7; voters 7 0 5; group 1: 0 5 9; observers 9; oracle').conditions.ensemble,
    ).toEqual({
      voters: [0, 5, 7],
      observers: [9],
      groups: [
        { id: 2, members: [{ id: 7, weight: 0 }] },
        { id: 1, members: [0, 5, 9].map((id) => ({ id, weight: 1 })) },
      ],
      oracle: true,
    });
  });

  test.each([
    ['disk 1 zxid=2.5', ['2.5 2 2', '0.0 0 2', '0.0 0 2']],
    ['disk all zxid=1.5 accepted-epoch=3', ['1.5 1 3', '1.5 1 3', '1.5 1 3']],
    ['established 2', ['0.0 1 1', '0.0 1 1', '0.0 1 1']],
    ['established 2; disk 1 zxid=3.4', ['3.4 3 3', '3.4 3 3', '3.4 3 3']],
    ['disk 1 zxid=1.1; disk 2 zxid=1.2; established 2 epoch=4', ['1.1 4 4', '1.2 4 4', '1.2 4 4']],
    ['established 2 epoch=2 followers=1; disk 3 zxid=1.9', ['0.0 2 2', '0.0 2 2', '1.9 1 2']],
  ])('%s gives the disks %j', (commands, expected) => expect(disks(commands)).toEqual(expected));

  test('has committed what a quorum holds, unless it says otherwise', () => {
    const three = 'disk 1 zxid=1.1; disk 2 zxid=1.2; disk 3 zxid=1.3';
    expect(describeZxid(parse(three).conditions.committed)).toBe('1.2');
    expect(describeZxid(parse(`${three}; committed 1.1`).conditions.committed)).toBe('1.1');
  });
});

test.each([
  ['servers 3; ; setle', 'line 3: unknown command "setle"; the nearest is "settle"'],
  ['giveup 1', 'line 1: unknown command "giveup"; the nearest is "give-up"'],
  ['servers=3', 'line 1: unknown command "servers=3"; the nearest is "servers"'],
  ['constructor', 'line 1: unknown command "constructor"'],
  ['expect 1 FOLOWING', 'unknown state "folowing"; the nearest is "following"'],
  ['expect laeder 1', 'unknown expectation "laeder"; the nearest is "leader"'],
  ['disk 1 xid=1.1', 'unknown option "xid"; the nearest is "zxid"'],
  ['expect 1', 'what to expect of server 1 is missing'],
  ['expect 1 vote=', 'expected a whole number, not ""'],
  ['expect 1 tally=1', 'expected SENDER:CANDIDATE, not "1"'],
  ['expect 1 round=1 round=2', '"round" is given twice'],
  ['expect leader none epoch=1', 'unexpected "epoch=1"'],
  ['settle now', 'unexpected "now"'],
  ['crash', 'a server id is missing'],
  ['crash two', 'expected a server id, not "two"'],
  ['crash 4', 'there is no server 4; the servers are 1, 2, 3'],
  ['crash 1 1', 'server 1 is listed twice'],
  ['deliver 1 2', 'a message is named as SENDER -> RECEIVER'],
  ['inject 9 -> 1 LOOKING vote=1', 'a made-up message needs its state'],
  ['partition 1 | 1', 'server 1 is listed twice'],
  ['partition 1 |', 'a side of the partition is empty'],
  ['partition 1 2 3', 'every server is on one side'],
  ['start 1; disk 1 zxid=1', 'line 2: "disk" describes the start, so it must come before line 1'],
  ['servers 3; servers 5', 'line 2: "servers" was already given on line 1'],
  ['servers 3; voters 1 2', 'give one of the two'],
  ['servers 1 2 3', 'to list ids, use "voters"'],
  ['servers 0', 'there must be 1 to 11 voters, not 0'],
  ['servers 1000000000', 'there must be 1 to 11 voters'],
  ['servers 11; observers 12 13 14 15 16 17', 'the limit is 16 servers'],
  ['voters 9007199254740992', 'expected a server id'],
  ['observers 3', 'server 3 is listed twice'],
  ['group 1: 1 2', 'voter 3 is in no group'],
  ['group 1: 1 2; group 2: 2 3', 'line 2: server 2 is already in a group'],
  ['weight 1 0', 'a weight counts only in a group'],
  ['disk 1 zxid=1.4294967296', 'expected a zxid'],
  ['disk 1 epoch=-1', 'expected an epoch from 0 to 2147483647, not -1'],
  ['disk all zxid=1; disk 2 zxid=2', 'line 2: the disk of 2 was already given on line 1'],
  ['observers 4; established 4', '4 is an observer, and cannot lead'],
  ['established 2 followers=1; down 1', '1 is listed as down'],
  [
    'established 2; disk 2 zxid=1.1; disk 1 zxid=1.2',
    'line 3: 1 is established under leader 2, which is at 1.1',
  ],
  ['established 2 epoch=1; disk all zxid=2.1', 'in epoch 1, so it cannot have 2.1'],
  ['established 2 epoch=2; disk 1 epoch=1', 'both its epochs must be 2'],
  ['established 2; disk all zxid=1.4294967295', 'never gives a write the last counter'],
  ['# nothing', 'story: there is no command in it'],
])('%s: %s', (commands, message) => {
  expect(() => parse(commands)).toThrow(
    expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) }),
  );
});

test('too many commands are refused, and a very long word is cut short', () => {
  expect(() => parse('heal;'.repeat(MAX_COMMANDS + 1))).toThrow(`line ${MAX_COMMANDS + 1}: the limit is`);
  expect(() => parse('x'.repeat(1e6))).toThrow(`unknown command "${'x'.repeat(40)}…"`);
});

test('no jumble of words gives any error but an InputError', () => {
  const word = fc.constantFrom(
    ...'1 2 3 -1 all none -> | = , leader LOOKING zxid=1.1 zxid=none vote=2 epoch=1 round=1 followers=1 __proto__=1'.split(
      ' ',
    ),
  );
  const line = fc.tuple(
    fc.constantFrom(...Object.keys(COMMANDS), ...SETTING_NAMES),
    fc.array(word, { maxLength: 5 }),
  );
  const isReadOrRefused = fc.property(fc.array(line, { minLength: 1, maxLength: 2 }), (lines) => {
    try {
      parse(lines.map((words) => words.flat().join(' ')).join(';'));
    } catch (error) {
      expect(error.name).toBe('InputError');
    }
  });
  fc.assert(isReadOrRefused, { seed: 1, numRuns: 2000 });
});

test('the manual has every command', () => {
  const manual = readFileSync(join(ROOT, 'docs/reference/scenarios.md'), 'utf8');
  const missing = [...Object.keys(COMMANDS), ...SETTING_NAMES].filter(
    (name) => !manual.includes(`\`${name}`),
  );
  expect(missing).toEqual([]);
});
