import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readZooCfg } from '../../../../src/features/config/zoo-cfg/read-zoo-cfg.js';
import { parseServerLines } from '../../../../src/features/config/zoo-cfg/server-line.js';
import { describeWarning } from '../../../../src/features/config/zoo-cfg/warning.js';
import { scratch } from '../../../support/cli.js';

const TWO = 'server.1=a:2888:3888\nserver.2=b:2888:3888\n';
const THREE = `${TWO}server.3=c:2888:3888\n`;
const read = (text, others = {}) => readZooCfg(join(scratch({ 'zoo.cfg': text, ...others }), 'zoo.cfg'));
const placesOf = ({ warnings }) => warnings.map(({ line, code }) => `${line} ${code}`);

test('gives each server its hosts, ports and line', async () => {
  const { servers } = await read(
    'server.2=[::1]:1:2:observer;h:3\nserver.1=a:4:5|b:6:7\nstandaloneEnabled=false',
  );
  expect(servers).toMatchObject([
    {
      id: 1,
      line: 2,
      role: 'participant',
      addresses: [{ host: 'a', quorumPort: 4, electionPort: 5 }, { host: 'b' }],
    },
    {
      id: 2,
      line: 1,
      role: 'observer',
      addresses: [{ host: '::1', quorumPort: 1, electionPort: 2 }],
      clientPort: 3,
    },
  ]);
});

test('describeWarning names the file and the line', async () => {
  const { warnings } = await read(`tickTime=2000\n${TWO}`);
  expect(describeWarning(warnings[0])).toMatch(/zoo\.cfg:2: an even number of voters/);
});

test.each([
  ['old Mac line ends', THREE.replaceAll('\n', '\r')],
  ['Latin-1 in a comment', Buffer.from(`# Zürich\n${THREE}`, 'latin1')],
  ['a comment that ends in a backslash', `# C:\\users\\\n${THREE}`],
  ['a setting that starts like a server', `serverCnxnFactory=x\n${THREE}`],
  ['the answer to conf', `serverId=1\nelectionAlg=3\npeerType=0\nmembership: \n${THREE}version=100000000`],
])('reads three voters with no warning: %s', async (_, text) => {
  expect(await read(text)).toMatchObject({ ensemble: { voters: [1, 2, 3] }, warnings: [] });
});

test.each([
  ['server.3=c:2888:3888;2181 ', 'refused-spelling', /trailing space/],
  ['server.3=c:2888:3888\u00a0', 'refused-spelling', /trailing space/],
  ['server.3="c:2888:3888"', 'refused-spelling', /the quotes/],
  ['server.3=c:2888: 3888', 'refused-spelling', /spaces in its value/],
  ['server.3=c:2888:3888:participant # was: server.4;', 'refused-spelling', /inline comment/],
  ['server.3=c:2888:3888;2181;2281', 'secure-port', /up to 3\.9/],
  ['server.3=0.0.0.0:2888:3888', 'wildcard-address', /server 3/],
  ['server.3=[::]:2888:3888', 'wildcard-address', /server 3/],
  ['server.3=localhost:2888:3888', 'loopback-address', /localhost/],
  ['server.3={{host}}:2888:3888', 'bad-host', /\{\{host\}\}/],
  ['server.3=B:3888:4888', 'shared-address', /servers 2 and 3 both use "b:3888"/],
  ['server.256=c:2888:3888', 'id-range', /256/],
])('warns of %j', async (line, code, cause) => {
  const config = await read(`${TWO}${line}\n`);
  expect(config.ensemble.voters).toHaveLength(3);
  expect(placesOf(config)).toEqual([`3 ${code}`]);
  expect(config.warnings[0].message).toMatch(cause);
});

test.each([
  ['\u00a0server.4=d:2888:3888', 'ignored-line', /server\.4: .*U\+00A0/],
  ['\u00a0 server.4=d:2888:3888', 'ignored-line', /server\.4: .*U\+00A0/],
  ['server4=d:2888:3888', 'ignored-line', /misspelt as "server4"/],
  ['servers.4=d:2888:3888', 'ignored-line', /misspelt/],
  ['Weight.1=0', 'ignored-line', /case-sensitive/],
  ['dynamicconfigfile=x', 'ignored-line', /dynamicConfigFile: .*case-sensitive/],
  ['server.03=d:2888:3888', 'duplicate-key', /line 3 both name server 3/],
  ['standaloneEnabled=false # since 3.5', 'refused-spelling', /inline comment/],
  ['peerType=voter', 'peer-type', /"voter"/],
  ['weight.9=1\ngroup.1=1:2:3', 'ignored-line', /in no group/],
  ['group.1=1:2:3 ', 'refused-spelling', /trailing space/],
  ['weight.9=9\ngroup.1=1:2:3:9', 'uncast-weight', /never casts/],
])('keeps three voters, and warns of %j', async (lines, code, cause) => {
  const { ensemble, warnings } = await read(`${THREE}${lines}\n`);
  expect(ensemble.voters).toEqual([1, 2, 3]);
  expect(warnings[0]).toMatchObject({ line: 4, code, message: expect.stringMatching(cause) });
});

test('warns of any setting that a byte order mark hides', async () => {
  const { warnings } = await read(`\ufefftickTime=2000\n${THREE}`);
  expect(warnings).toMatchObject([
    { line: 1, message: expect.stringMatching(/tickTime: the byte order mark/) },
  ]);
});

test('voters of weight 0 do not count towards an even number', async () => {
  expect(placesOf(await read(`${THREE}group.1=1:2:3\nweight.3=0`))).toEqual(['4 even-voters']);
});

test('one server with standaloneEnabled=false holds an election', async () => {
  expect(await read('standaloneEnabled=FALSE\nserver.1=a:1:2')).toMatchObject({
    standalone: false,
    warnings: [],
  });
});

test.each([
  [`${TWO}server.3=c:2888:70000`, /:3: server\.3: the election port 70000/],
  [`${TWO}server.3=[::1]\u00a02888:3888`, /:3: server\.3: .*after the bracket/],
  [`${TWO}server.3=`, /:3: server\.3: "" does not have the form/],
  [`${TWO}server.02=b:2888:3888:observer`, /:3: .*different roles/],
  [THREE.replaceAll('\n', ' '), /:1: server\.1: a second server follows on the same line/],
  [`${THREE}dataDir=C:\\users\\zk`, /:4: Java reads \\u/],
  [
    `${THREE}foo=x,\\\n#C:\\users`,
    /:5: the backslash that ends line 4 joins this line to it; Java reads \\u/,
  ],
  [`${THREE}foo=x,\\\r\n  y,\\\r\n!\\u12`, /:6: the backslash that ends line 5/],
  [`a=\\u00\\\n31\n#\\u\nb=\\\\u\nc\\u=1\n${THREE}`, /:5: Java reads \\u/],
  [`${THREE}groupId=kafka`, /:4: groupId: .*any key that starts with "group"/],
  [`${THREE}group.1=1:2\ngroup.01=3`, /:5: .*two spellings of group\.1/],
  [`${THREE}group.1=1:2:3\nweight.1=0.5`, /:5: weight\.1: the weight "0\.5"/],
  [`${THREE}group.1=1:2:3\nweight.1=9999999999`, /:5: weight\.1: .*2\^32/],
  [`\ufeffgroup.1=1:2\ngroup.2=3\n${THREE}`, /:3: server 1 is in no group.*:1: .*byte order mark/],
  [`${THREE}standaloneEnabled=no`, /:4: standaloneEnabled: "no"/],
  ['dataDir=/d\nstandaloneEnabled=false', /:2: .*no server is listed/],
  ['server.1=a:2888:3888:observer', /:1: .*no voter/],
  ['{ "servers": 3 }', /not a ZooKeeper configuration/],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('refuses a file past 1 MiB, and quotes little of a long line', async () => {
  await expect(read(`${THREE}#${'x'.repeat(2 ** 20)}`)).rejects.toThrow(/limit of 1 MiB/);
  await expect(read(`server.1=${'a '.repeat(500_000)}`)).rejects.toThrow(/^.{1,400}$/);
});

test('reads an ensemble far too large to check', async () => {
  const lines = Array.from({ length: 1001 }, (_, id) => `server.${id}=h${id}:2888:3888`);
  expect((await read(lines.join('\n'))).ensemble.voters).toHaveLength(1001);
});

describe('the dynamic file', () => {
  test('is found beside a file copied from Windows', async () => {
    const { servers } = await read('dynamicConfigFile=C:\\\\zk\\\\dyn ', { dyn: THREE });
    expect(servers[2]).toMatchObject({ file: expect.stringMatching(/dyn$/), line: 3 });
  });

  test('is found in a folder below the static file', async () => {
    const folder = scratch({ 'zoo.cfg': 'dynamicConfigFile=conf/dyn' });
    mkdirSync(join(folder, 'conf'));
    writeFileSync(join(folder, 'conf/dyn'), THREE);
    expect((await readZooCfg(join(folder, 'zoo.cfg'))).ensemble.voters).toEqual([1, 2, 3]);
  });

  test('is the one at the absolute path, with a warning if the one beside differs', async () => {
    const pointer = `dynamicConfigFile=${join(scratch({ dyn: THREE }), 'dyn')}`;
    expect(placesOf(await read(pointer, { dyn: THREE }))).toEqual([]);
    const config = await read(pointer, { dyn: TWO });
    expect([config.ensemble.voters, placesOf(config)]).toEqual([[1, 2, 3], ['1 dynamic-file']]);
  });

  test('loses no server to a byte order mark, which ZooKeeper refuses there', async () => {
    const config = await read('dynamicConfigFile=dyn', { dyn: `\ufeff${THREE}` });
    expect([config.ensemble.voters, placesOf(config)]).toEqual([[1, 2, 3], ['1 refused-spelling']]);
  });

  test('takes its oracle from the static file', async () => {
    expect((await read('dynamicConfigFile=dyn\noraclePath=/o', { dyn: TWO })).ensemble.oracle).toBe(true);
  });

  test.each([
    [`${THREE}tickTime=2000`, /dyn:4: .*only server, group and weight lines/],
    [`${THREE}Server.4=d:2888:3888`, /dyn:4: .*case-sensitive/],
  ])('is refused with another key', async (dyn, message) => {
    await expect(read('dynamicConfigFile=dyn', { dyn })).rejects.toThrow(message);
  });
});

describe('ZOO_SERVERS', () => {
  test.each([
    ['server.1=a:2888:3888;2181 server.2=b:2888:3888;2181\n server.5=c:2888:3888;2181', [1, 2, 5], []],
    ['ZOO_SERVERS="server.1=a:2888:3888 server.2=b:2888:3888 server.3=c:2888:3888:observer"', [1, 2], [3]],
    ['a:2888:3888,b:2888:3888, c:2888:3888', [1, 2, 3], []],
    ['a:2888:3888;b:2888:3888;c:2888:3888:observer', [1, 2], [3]],
    ['a:2888:3888::11,b:2888:3888::12,c:2888:3888:observer::20', [11, 12], [20]],
    ['ZOO_SERVERS=a:2888:3888', [1], []],
  ])('%j', async (value, voters, observers) => {
    expect(await readZooCfg(value)).toMatchObject({ file: 'ZOO_SERVERS', ensemble: { voters, observers } });
  });

  test('in an environment file', async () => {
    const config = await read('PATH=/bin\nZOO_SERVERS=0.0.0.0:2888:3888,b:2888:3888,c:2888:3888\n');
    expect([config.ensemble.voters, placesOf(config)]).toEqual([[1, 2, 3], ['2 wildcard-address']]);
  });

  test('warns of an id that is there twice, and of one that ZooKeeper would pass over', async () => {
    const { warnings } = await readZooCfg('server.1=a:1:2 server.1=b:1:2 Server.2=c:1:2');
    expect(warnings.map(({ code }) => code)).toEqual(['duplicate-key', 'ignored-line', 'standalone']);
  });

  test.each([
    ['a:2888:3888::1,b:2888:3888', /every server in the list ends in ::ID/],
    ['a:2888:3888,b:2888', /ZOO_SERVERS: server\.2: .*no election port/],
    ['server.1=a:2888:3888 b:2888:3888', /"b:2888:3888" is not of the form/],
    ['server.1=a:2888:3888,server.2=b:2888:3888', /a second server/],
    ['ZOO_SERVERS=', /is empty/],
    ['', /empty argument/],
    ['zoo.cfg.10:30:00', /cannot read it/],
  ])('refuses %j', async (value, message) => {
    await expect(readZooCfg(value)).rejects.toThrow(message);
  });
});

test('parseServerLines finds the servers in a log message, and passes over the rest', () => {
  const text =
    'config {server.2=b:1:2:observer;0.0.0.0:3, server.1=a:1:2}\nserver.3=cut:1\nversion=0 myserver.4=d:1:2';
  expect(parseServerLines(text)).toEqual([
    { id: 1, role: 'participant', addresses: [{ host: 'a', quorumPort: 1, electionPort: 2 }] },
    { id: 2, role: 'observer', addresses: [{ host: 'b', quorumPort: 1, electionPort: 2 }], clientPort: 3 },
  ]);
});
