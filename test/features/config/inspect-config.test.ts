import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configText } from '../../../src/features/config/config-text.js';
import { inspectConfig } from '../../../src/features/config/inspect-config.js';
import { scratch } from '../../support/cli.js';

const servers = (...hosts) => hosts.map((host, index) => `server.${index + 1}=${host}:2888:3888\n`).join('');
const THREE = servers('a', 'b', 'c');
const saved = (text, others = {}) => join(scratch({ 'zoo.cfg': text, ...others }), 'zoo.cfg');
const inspect = (...texts) => inspectConfig(texts.map((text) => saved(text)));
const messagesOf = ({ warnings }, wanted) =>
  warnings.filter(({ code }) => code === wanted).map(({ message }) => message);

describe('failures', () => {
  test.each([
    [2, 0],
    [3, 1],
    [4, 1],
    [5, 2],
  ])('%i voters tolerate %i', async (size, tolerates) => {
    expect(await inspect(servers(...'abcde'.slice(0, size)))).toMatchObject({ tolerates, fatalHosts: [] });
  });

  test('a heavy server is in the smallest fatal losses', async () => {
    const report = await inspect(`${THREE}group.1=1:2:3\nweight.1=2`);
    expect(report).toMatchObject({ tolerates: 0, fatalLosses: [[1], [2, 3]] });
    expect(configText(report)).toContain('Survives: not every loss of one voter.');
  });

  test('with no quorum, nothing is said to be survived', async () => {
    const report = await inspect(`${THREE}group.1=1:2:3\nweight.1=0\nweight.2=0\nweight.3=0`);
    expect(report).toMatchObject({ minimalQuorums: [], tolerates: null, fatalLosses: [[]] });
    expect(configText(report)).not.toContain('Survives');
  });

  test.each([
    ['group.1=1\ngroup.2=2\ngroup.3=3', 'Survives: the loss of any one whole group.'],
    ['group.1=1\ngroup.2=2:3', 'Stops on: the loss of any whole group.'],
    ['group.1=1:2\ngroup.2=3\nweight.3=0', 'Survives: the loss of group 2 as a whole, but of no other.'],
  ])('whole groups: %j', async (groups, sentence) => {
    expect(configText(await inspect(THREE + groups))).toContain(sentence);
  });

  test('a host with most of the voters is a warning, unless it has them all', async () => {
    const spread = await inspect(`${servers('a', 'b')}server.3=A:2889:3889`);
    expect(spread).toMatchObject({
      fatalHosts: [{ host: 'a', voters: [1, 3] }],
      warnings: [{ code: 'shared-host', line: 3 }],
    });
    expect(await inspect('server.1=a:1:2\nserver.2=a:3:4\nserver.3=a:5:6')).toMatchObject({
      fatalHosts: [{ voters: [1, 2, 3] }],
      warnings: [],
    });
  });

  test('a negative weight that splits the ensemble is shown by two quorums', async () => {
    const report = await inspect(`${THREE}group.1=1:2:3\nweight.3=-1`);
    expect(messagesOf(report, 'disjoint-quorums')).toEqual([expect.stringContaining('{1} and {2}')]);
  });
});

describe('size', () => {
  const hosts = (count) => Array.from({ length: count }, (_, index) => `h${index}`);

  test('16 voters are listed, and 17 refused', async () => {
    const report = await inspect(servers(...hosts(16)));
    expect([report.minimalQuorums.length, report.tolerates]).toEqual([11440, 7]);
    expect(configText(report)).toContain('Too large for flecheck check');
    await expect(inspect(servers(...hosts(17)))).rejects.toThrow(/17 voters are past the limit of 16/);
  });

  test('more than 64 members of groups are refused', async () => {
    const strangers = hosts(62).map((_, index) => `group.${index + 4}=${index + 4}\nweight.${index + 4}=0`);
    await expect(inspect(`${THREE}group.1=1:2:3\n${strangers.join('\n')}`)).rejects.toThrow(
      /65 members of groups/,
    );
  });

  test('observers may make up 1000 servers', async () => {
    const observers = hosts(998).map((host, index) => `server.${index + 4}=${host}:2888:3888:observer`);
    expect((await inspect(THREE + observers.slice(1).join('\n'))).observers).toHaveLength(997);
    await expect(inspect(THREE + observers.join('\n'))).rejects.toThrow(/1001 servers are past the limit/);
  });
});

describe('several files', () => {
  test.each([
    [
      'order, case and client ports',
      THREE,
      'server.3=C:2888:3888;2181\nserver.1=a:2888:3888:participant\nserver.2=b:2888:3888',
    ],
    ['a wildcard each', servers('0.0.0.0', 'b', 'c'), servers('a', '0.0.0.0', 'c')],
    ['a weight of 1', `${THREE}group.1=1:2:3`, `${THREE}group.1=3:2:1\nweight.2=1`],
  ])('agree despite %s', async (_, left, right) => {
    expect((await inspect(left, right)).disagreements).toEqual([]);
  });

  test.each([
    [servers('a', 'b', 'x'), { 'server.3': ['c:2888:3888:participant', 'x:2888:3888:participant'] }],
    [
      THREE.replace('c:2888:3888', 'c:2888:3888:observer'),
      { 'server.3': ['c:2888:3888:participant', 'c:2888:3888:observer'] },
    ],
    [servers('a', 'b'), { 'server.3': ['c:2888:3888:participant', null] }],
    [`${THREE}oraclePath=/o`, { quorum: ['majority', 'majority with an oracle'] }],
    [
      `${THREE}group.1=1:2:3\nweight.2=2`,
      { quorum: ['majority', 'hierarchical'], 'group.1': [null, '1, 2 (weight 2), 3'] },
    ],
  ])('disagree with %j', async (other, expected) => {
    const { disagreements, files } = await inspect(THREE, other, THREE);
    expect(
      Object.fromEntries(disagreements.map(({ about, values }) => [about, values.map(({ value }) => value)])),
    ).toEqual(expected);
    expect(disagreements[0].values.map((value) => value.files)).toEqual([[files[0], files[2]], [files[1]]]);
  });

  test('disagree on running standalone', async () => {
    const { disagreements } = await inspect(servers('a'), `${servers('a')}standaloneEnabled=false`);
    expect(disagreements.map(({ about }) => about)).toEqual(['mode']);
  });

  test("disagree on a wildcard that is not in its server's own file", async () => {
    const paths = [saved(THREE), saved(servers('0.0.0.0', 'b', 'c'))];
    const report = await inspectConfig(paths, { myIds: [1, 2] });
    expect(report.disagreements.map(({ about }) => about)).toEqual(['server.1']);
    expect(messagesOf(report, 'myid')).toEqual([expect.stringContaining('cannot reach server 1')]);
  });

  test('a change from three to five can split, and one to four cannot', async () => {
    expect(messagesOf(await inspect(THREE, servers(...'abcd')), 'disjoint-quorums')).toEqual([]);
    expect(messagesOf(await inspect(THREE, servers(...'abcde')), 'disjoint-quorums')).toEqual([
      expect.stringContaining('{1, 4, 5} and the quorum {2, 3}'),
    ]);
  });

  test('timing that differs is only a warning', async () => {
    const report = await inspect(`tickTime=2000\n${THREE}`, THREE, `${THREE}tickTime=3000`);
    expect(report).toMatchObject({ disagreements: [], warnings: [{ code: 'settings-differ', line: 4 }] });
  });
});

describe('myid', () => {
  const WHOLE = `${THREE}initLimit=10\nsyncLimit=5\n`;
  const myIdMessages = async (...paths) => messagesOf(await inspectConfig(paths), 'myid');

  test('is read beside the file, in dataDir, or from the environment', async () => {
    const unlisted = [expect.stringMatching(/myid is 7, which .* does not list/)];
    expect(await myIdMessages(saved(THREE, { myid: '7\r\n' }))).toEqual(unlisted);
    expect(await myIdMessages(saved(`${WHOLE}dataDir=${scratch({ myid: '7' })}`))).toEqual(unlisted);
    expect(await myIdMessages(saved('ZOO_SERVERS=a:1:2,b:1:2,c:1:2\nZOO_MY_ID="7"'))).toEqual(unlisted);
  });

  test('beside the file wins over dataDir', async () => {
    expect(await myIdMessages(saved(`${WHOLE}dataDir=${scratch({ myid: '7' })}`, { myid: '2\n' }))).toEqual(
      [],
    );
  });

  test.each([
    ['1 \n', /"1 " is not a whole number/],
    ['\ufeff1', /byte order mark/],
    ['1\0', /not checked: .*UTF-16/],
  ])('that holds %j is a warning', async (myid, cause) => {
    expect(await myIdMessages(saved(THREE, { myid }))).toEqual([expect.stringMatching(cause)]);
  });

  test('is a warning if two servers have it, but not if two files lead to one myid file', async () => {
    expect(await myIdMessages(saved(THREE, { myid: '1' }), saved(THREE, { myid: '1' }))).toEqual([
      expect.stringContaining('both have myid 1'),
    ]);
    const text = `${WHOLE}dataDir=${scratch({ myid: '1' })}`;
    expect(await myIdMessages(saved(text), saved(text))).toEqual([]);
  });

  test("shows a peerType that its server's line overrules", async () => {
    const path = saved(`${THREE}server.4=d:2888:3888:observer\npeerType=observer`);
    expect((await inspectConfig([path], { myIds: [4] })).warnings).toEqual([]);
    expect((await inspectConfig([path], { myIds: [3] })).warnings).toMatchObject([
      { code: 'peer-type', line: 5 },
    ]);
  });
});
