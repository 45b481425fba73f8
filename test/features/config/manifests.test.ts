import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configText } from '../../../src/features/config/config-text.js';
import { inspectConfig } from '../../../src/features/config/inspect-config.js';
import { readZooCfg } from '../../../src/features/config/zoo-cfg/read-zoo-cfg.js';
import { flecheck, scratch } from '../../support/cli.js';

const OFFICIAL = 'server.1=zk1:2888:3888;2181 server.2=zk2:2888:3888;2181 server.3=zk3:2888:3888;2181';
const BITNAMI = 'zk1:2888:3888,zk2:2888:3888,zk3:2888:3888';
const CONFLUENT = BITNAMI.replaceAll(',', ';');

async function inspect(text, more = {}) {
  const folder = scratch({ input: text, ...more });
  return JSON.parse(
    JSON.stringify(await inspectConfig([join(folder, 'input')])).replaceAll(`${folder}/`, ''),
  );
}
const messages = ({ conflicts }) => conflicts.map(({ message }) => message);
const CLEAN = { voters: [1, 2, 3], disagreements: [], conflicts: [], warnings: [] };

/** `body` gives the lines of the service with each id. */
const compose = (body) =>
  `services:\n${[1, 2, 3].map((id) => `  zk${id}:\n${body(id).replace(/^/gm, '    ')}\n`).join('')}`;
const official = (id, list = OFFICIAL) =>
  `image: zookeeper:3.9\nenvironment:\n  ZOO_MY_ID: ${id}\n  ZOO_SERVERS: ${list}`;

describe('a Compose file', () => {
  const OTHERS = `  app:\n    environment:\n      ZOOKEEPER_SERVERS: zk1:2181\n    env_file: missing.env\n  cli:\n    image: zookeeper\n    command: zkCli.sh\n`;
  test.each([
    ['the official image, beside clients', compose(official) + OTHERS],
    [
      "Bitnami's, as a list",
      compose(
        (id) =>
          `image: bitnami/zookeeper\nenvironment:\n- ZOO_SERVER_ID=${id}\n- ZOO_SERVERS=${BITNAMI}\n- ZOO_RECONFIG_ENABLED=no`,
      ),
    ],
    [
      "Confluent's",
      compose(
        (id) =>
          `image: confluentinc/cp-zookeeper:7.5.0\nenvironment: { ZOOKEEPER_SERVER_ID: ${id}, ZOOKEEPER_SERVERS: "${CONFLUENT}" }`,
      ),
    ],
    [
      'anchors',
      `x-env: &env\n  ZOO_SERVERS: >-\n    ${OFFICIAL.replaceAll(' ', '\n    ')}\n${compose((id) => `environment:\n  <<: *env\n  ZOO_MY_ID: ${id}`)}`,
    ],
    ['a default', compose((id) => official(`\${ID:-${id}}`))],
    ['an env_file', compose((id) => `env_file: [zk.env]\nenvironment:\n  ZOO_MY_ID: ${id}`)],
    ['the first format', compose(official).replace('services:\n', '').replace(/^ {2}/gm, '')],
  ])('with %s gives each server, also as Windows saves it', async (_, text) => {
    const more = { 'zk.env': `ZOO_MY_ID=9\nZOO_SERVERS=${OFFICIAL}\n` };
    const report = await inspect(text, more);
    expect(report).toMatchObject({ ...CLEAN, files: ['input (zk1)', 'input (zk2)', 'input (zk3)'] });
    expect(await inspect(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`, more)).toEqual(report);
  });

  test('with a short list and a duplicate id fails', () => {
    const input = compose((id) =>
      official(id === 2 ? 1 : id, id === 1 ? OFFICIAL.replace(/ \S+$/, '') : OFFICIAL),
    );
    const { status, stdout } = flecheck(['config'], { input });
    expect(status).toBe(1);
    expect(stdout).toContain(
      '  zk1 lists only 2 of the 3 servers: it lacks server 3\n  zk1 and zk2 both have id 1\n',
    );
  });

  test("that gives an image another's variable leaves every server with id 1", async () => {
    const report = await inspect(
      compose((id) => official(id, BITNAMI).replace('zookeeper', 'bitnami/zookeeper')),
    );
    expect(messages(report)).toContain('zk1, zk2 and zk3 all have id 1');
    expect(report.warnings[0]).toMatchObject({
      line: 5,
      message: "Bitnami's image ignores ZOO_MY_ID, and reads ZOO_SERVER_ID",
    });
    expect(configText(report)).not.toContain('agree');
  });

  test('with ids that are swapped or unlisted has conflicts', async () => {
    expect(messages(await inspect(compose((id) => official([2, 1, 4][id - 1]))))).toEqual([
      'zk1 has id 2, but its list calls it server 1',
      'zk2 has id 1, but its list calls it server 2',
      'zk3 has id 4, but its list calls it server 3',
    ]);
  });

  test('knows a service by its hostname and its aliases too', async () => {
    const list = OFFICIAL.replaceAll('zk', 'host');
    const names = (id) => (id === 1 ? 'hostname: host1' : `networks: { zk: { aliases: [host${id}] } }`);
    expect(await inspect(compose((id) => `${official(id, list)}\n${names(id)}`))).toMatchObject(CLEAN);
    expect(
      messages(await inspect(compose((id) => `${official([2, 1, 3][id - 1], list)}\n${names(id)}`))),
    ).toEqual([
      'zk1 has id 2, but its list calls it server 1',
      'zk2 has id 1, but its list calls it server 2',
    ]);
  });

  test('warns of a host that leads to no service, and of localhost unless the network is shared', async () => {
    const warned = async (body) => (await inspect(compose(body))).warnings.map(({ message }) => message);
    expect(await warned((id) => official(id, OFFICIAL.replace('zk3', 'kz3')))).toEqual(
      [1, 2].map((id) => `zk${id} dials server 3 at "kz3", which is not a name of zk3`),
    );
    const local = OFFICIAL.replace(/zk(\d):2888:3888/g, 'localhost:288$1:388$1');
    expect(await warned((id) => official(id, local))).toContain(
      'zk1 dials server 2 at "localhost", which is its own container',
    );
    expect(await warned((id) => `${official(id, local)}\nnetwork_mode: host`)).toEqual([]);
  });

  test('serves as --config only if its servers agree', async () => {
    const read = (text) => readZooCfg(join(scratch({ text }), 'text'));
    expect((await read(compose(official))).ensemble.voters).toEqual([1, 2, 3]);
    const differing = compose((id) => official(id, id === 2 ? `${OFFICIAL} server.4=zk4:1:2` : OFFICIAL));
    await expect(read(differing)).rejects.toThrow('zk1 and zk2 list different ensembles');
  });

  test.each([
    ['services:\n  a: [', /input:2: not valid YAML/],
    [`${compose(official)}  zk1: {}\n`, /input:17: not valid YAML: a key is set twice/],
    ['kind: StatefulSet\nspec:\n  replicas: {{ .Values.count }}\n', /input:3: .*helm template/],
    ['services:\n  web:\n    image: nginx\n', /no service or pod in it sets ZOO_SERVERS/],
    [compose((id) => official(id, '$LIST')), /ZOO_SERVERS of zk1 is not known.*docker compose config/],
    [
      compose((id) => `${official(id)}\nvolumes: ['./zoo.cfg:/conf/zoo.cfg:ro']`),
      /zk1 mounts "\/conf\/zoo.cfg"/,
    ],
    [
      compose((id) => official(id, BITNAMI)),
      /input:6: the official image takes each entry .* as server\.ID=/,
    ],
    [compose(official).replaceAll('zookeeper', 'bitnami/zookeeper'), /Bitnami's image takes each entry/],
    [
      compose(official) + compose(official).replace('services:\n', '').replaceAll('zk', 'other'),
      /other1, other2 and other3 list none of the servers that zk1 does/,
    ],
    [compose((id) => official(id, 'server.1=a:2888')), /input:6: server\.1: /],
  ])('is refused: %#', async (text, message) => {
    await expect(inspect(text)).rejects.toThrow(message);
  });
});

describe('a StatefulSet', () => {
  const LIST = [0, 1, 2].map((pod) => `zk-${pod}.zk-hs.$(NS).svc:2888:3888::${pod + 1}`).join(' ');
  const set = ({
    replicas = 3,
    script = '[/scripts/setup.sh]',
    list = `value: ${LIST}`,
    more = '',
  } = {}) => `apiVersion: v1
kind: ConfigMap
metadata: { name: lists }
data: { servers: "${LIST.replaceAll('$(NS)', 'prod')}" }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: zk, namespace: prod }
spec:
  replicas: ${replicas}
  template:
    spec:
      containers:
        - image: zookeeper-exporter
        - image: docker.io/bitnami/zookeeper:3.9.2
          command: ${script}
          env:
            - { name: NS, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
            - name: ZOO_SERVERS
              ${list}
            ${more}
`;

  test.each([set(), set({ list: 'valueFrom: { configMapKeyRef: { name: lists, key: servers } }' })])(
    'gives each pod, also as Windows saves it: %#',
    async (text) => {
      const report = await inspect(text);
      expect(report).toMatchObject({ ...CLEAN, files: ['input (zk-0)', 'input (zk-1)', 'input (zk-2)'] });
      expect(report.servers[0].addresses[0].host).toBe('zk-0.zk-hs.prod.svc');
      expect(await inspect(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`)).toEqual(report);
    },
  );

  const BY_INDEX = `- { name: ZOO_SERVER_ID, valueFrom: { fieldRef: { fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']" } } }`;
  test.each([
    [{ replicas: 5 }, 'zk has 5 replicas, but its list has only 3 servers: it lacks zk-3 and zk-4'],
    [{ replicas: 1 }, 'zk has 1 replica, but its list also names zk-1 and zk-2'],
    [{ script: '[]' }, 'zk-0, zk-1 and zk-2 all have id 1'],
    [{ script: '[]', more: BY_INDEX }, 'zk-0 has id 0, but its list calls it server 1'],
    [{ script: '[]', list: 'value: ""' }, 'zk has 3 replicas, and each runs standalone, with its own data'],
  ])('with %j has a conflict', async (options, message) => {
    expect(messages(await inspect(set(options)))).toContain(message);
  });

  test.each([
    [{ replicas: 101 }, /input:10: 101 replicas are past the limit/],
    [{ list: 'valueFrom: { secretKeyRef: { name: s, key: k } }' }, /ZOO_SERVERS of zk-0 is not known/],
  ])('with %j is refused', async (options, message) => {
    await expect(inspect(set(options))).rejects.toThrow(message);
  });
});

describe('an environment file', () => {
  test("of Confluent's image gives the servers, the groups and the id", async () => {
    const text = `ZOOKEEPER_SERVER_ID=4\nexport ZOOKEEPER_SERVERS="${CONFLUENT}"\nZOOKEEPER_GROUPS=1:2:3\nZOOKEEPER_WEIGHTS=1;1;3\n`;
    const report = await inspect(text);
    expect(report).toMatchObject({ minimalQuorums: [[3]], warnings: [{ code: 'myid', line: 1 }] });
    expect(await inspect(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(report);
  });

  test('of the official image adds the lines of ZOO_CFG_EXTRA', async () => {
    const text = `ZOO_SERVERS=${OFFICIAL}\nZOO_CFG_EXTRA=group.1=1:2:3 weight.1=3 weight.2=1 weight.3=1\n`;
    expect((await inspect(text)).minimalQuorums).toEqual([[1]]);
  });
});

test('standalone files are no ensemble', async () => {
  const folder = scratch({ a: 'dataDir=/data\n', b: 'dataDir=/data\n' });
  const report = await inspectConfig([join(folder, 'a'), join(folder, 'b')]);
  expect(report.warnings).toMatchObject([{ code: 'standalone' }]);
  expect(configText(report)).toContain('These are 2 separate standalone servers, and no ensemble.');
});

test('a wildcard is said to stop failover, on the releases that call it back', async () => {
  const report = await inspect(`ZOO_MY_ID=1\nZOO_SERVERS=${OFFICIAL.replace('zk1', '0.0.0.0')}`);
  expect(report.warnings[0].message).toContain('stops failover on 3.5.0 to 3.5.7, 3.6.0 (ZOOKEEPER-2164)');
  expect(configText(report)).toContain('the wildcard address can stop failover');
});
