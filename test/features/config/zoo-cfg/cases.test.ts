// Each file in fixtures/configs, against the verdict that ZooKeeper 3.8.0 gave it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { minimalQuorums, quorumOf } from '../../../../spec/server/quorum.js';
import { readZooCfg } from '../../../../src/features/config/zoo-cfg/read-zoo-cfg.js';
import { InputError } from '../../../../src/text/input-error.js';
import { ROOT } from '../../../support/cli.js';

const FOLDER = join(ROOT, 'test/fixtures/configs');
const VERDICTS = JSON.parse(readFileSync(join(FOLDER, 'expected.json'), 'utf8'));
const read = (name) => readZooCfg(join(FOLDER, `${name}.cfg`));

/** Every warning of each case, as `LINE CODE`, and a pattern for the cause. A case that is not here has none. */
const WARNED = {
  'backslash-swallows-server': [
    ['7 ignored-line', '8 even-voters'],
    /server\.1: the backslash that ends line 6/,
  ],
  'bom-before-server': [['1 ignored-line', '2 even-voters'], /server\.1: the byte order mark/],
  'duplicate-id': [['6 even-voters', '8 duplicate-key'], /server\.2.* line 7/],
  four: [['6 even-voters'], /4 survive no more failures than 3/],
  'groups-all-weights-zero': [['9 no-quorum'], /weight 0/],
  'groups-negative-weight': [['12 negative-weight'], /weight\.3 is negative/],
  'groups-two-sites': [['12 even-groups'], /needs both/],
  'groups-weighted-observer': [['14 uncast-weight'], /weight\.4 counts in the total of group\.1/],
  'inline-comment': [['6 refused-spelling'], /inline comment/],
  'missing-initlimit': [['- missing-setting'], /initLimit/],
  'multi-address': [['6 multi-address'], /-Dzookeeper\.multiAddress\.enabled=true$/],
  'multi-address-enabled-in-file': [['6 multi-address'], /in this file is not enough/],
  'observer-peertype-only': [['6 peer-type', '7 even-voters'], /:observer/],
  'one-server': [['6 standalone'], /standaloneEnabled=false/],
  'oracle-overrides-groups': [['6 oracle', '12 ignored-line'], /ignores groups and weights/],
  'oracle-two-servers': [['6 oracle'], /never granting/],
  'trailing-space': [['7 refused-spelling'], /trailing space/],
  two: [['6 even-voters'], /needs both/],
  'upper-case-server-key': [['6 even-voters', '8 ignored-line'], /case-sensitive/],
};

const REFUSED = {
  'client-port-after-colon': /\.cfg:5: server\.1: .*client port goes after ";"/,
  'dynamic-and-static-servers': /\.cfg:8: .*server\.4.* belongs in the dynamic file/,
  'dynamic-file-missing': /\.cfg:7: cannot find the dynamic file/,
  'dynamic-version-inside': /\.dynamic:4: .*version/,
  'election-alg-zero': /\.cfg:6: electionAlg is 0/,
  'empty-file': /\.cfg: .*no settings/,
  'groups-comma-separated': /\.cfg:9: group\.1: .*separated by ":"/,
  'groups-server-in-two': /\.cfg:12: group\.2: server 3 is already in group\.1/,
  'groups-server-left-out': /\.cfg:9: server 4 is in no group/,
  'groups-unknown-server': /\.cfg:9: group\.1: server 4 has no server line/,
  'ids-beyond-double-precision': /\.cfg:7: .*2\^53/,
  'ids-not-a-number': /\.cfg:6: server\.a: .*not a whole number/,
  'ipv6-without-brackets': /\.cfg:6: .*needs brackets/,
  'missing-election-port': /\.cfg:8: .*no election port/,
  'observer-misspelt': /\.cfg:9: .*"observor"/,
  'observer-with-one-voter': /\.cfg:7: an observer needs two voters/,
  'same-quorum-and-election-port': /\.cfg:7: .*both 2888/,
  utf16: /\.cfg: .*UTF-16/,
  'weights-without-groups': /\.cfg:6: server 1 is in no group.*line 9/,
};

test('every file has a verdict, and no surprise or refusal passes in silence', () => {
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.cfg'));
  expect(files.sort()).toEqual(
    Object.keys(VERDICTS)
      .map((name) => `${name}.cfg`)
      .sort(),
  );
  const doubtful = Object.keys(VERDICTS).filter(
    (name) => VERDICTS[name].surprise || !VERDICTS[name].accepted,
  );
  expect(doubtful.filter((name) => !WARNED[name] && !REFUSED[name])).toEqual([]);
  expect(Object.keys(REFUSED).filter((name) => VERDICTS[name].accepted)).toEqual([
    'ids-beyond-double-precision',
  ]);
});

test.each(Object.keys(VERDICTS).filter((name) => !REFUSED[name]))('reads %s', async (name) => {
  const { ensemble, standalone, warnings } = await read(name);
  // Each refused file that is read all the same was meant as three voters.
  const expected = VERDICTS[name].accepted ? VERDICTS[name] : VERDICTS.three;
  expect(ensemble).toMatchObject({ voters: expected.voters, observers: expected.observers });
  expect(minimalQuorums(quorumOf(ensemble))).toEqual(expected.minimalQuorums);
  expect(standalone).toBe(expected.standalone ?? false);

  const [places, cause] = WARNED[name] ?? [[], /^$/];
  expect(warnings.map(({ line, code }) => `${line ?? '-'} ${code}`)).toEqual(places);
  expect(warnings.map(({ message }) => message).join('\n')).toMatch(cause);
});

test.each(Object.keys(REFUSED))('refuses %s', async (name) => {
  const error = await read(name).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(REFUSED[name]);
});
