// Asks a build of ZooKeeper, through Bytes.java, what the spec's encoders and decoders are asked.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { EMPTY_CANDIDATE, makeVote } from '../../../spec/server/vote.js';
import { decodeLearnerInfo, encodeLearnerInfo } from '../../../spec/wire/learner-info.js';
import { decodeNotification, encodeNotification } from '../../../spec/wire/notification.js';
import { decodeOpening, encodeOpening } from '../../../spec/wire/opening.js';
import { LEARNER_INFO_FORMATS, NOTIFICATION_FORMATS, OPENING_FORMATS } from '../../../spec/wire/rules.js';
import { classpathOf } from '../../../src/features/java/classpath.js';
import { jdkTool, runJdkTool } from '../../../src/features/java/jdk.js';
import { seeded } from '../../support/seeded.js';

const CONFIG = 'server.1=127.0.0.1:1:2:participant\nversion=0';
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const small = fc.nat(2 ** 31 - 1);
const votes = fc.record({
  state: fc.constantFrom('LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING'),
  leader: fc.integer({ min: 100, max: 2 ** 50 }),
  zxid: fc.bigInt(-1n, 2n ** 63n - 1n),
  round: small,
  peerEpoch: small,
});
const VOTES = [...fc.sample(votes, seeded(12)), makeVote(EMPTY_CANDIDATE, 1)];
const DECIDED = VOTES.filter(({ state }) => state !== 'LOOKING');

export async function expectSameBytes(release, jar) {
  const { rules } = releaseRuleSet(release);
  const hasMultiAddress = rules.openingReader() === 'all-addresses';
  const cases = [
    dial(false, rules.openingFormat()),
    ...readings(rules),
    ...answers(rules),
    ...OPENING_FORMATS.map((format) => acceptance(format, rules)),
    ...learnerInfos(rules),
    ...(hasMultiAddress ? [dial(true, 'addresses')] : []),
  ];
  const [config, ...real] = await ask(jar, ['config', ...cases.map(([command]) => command)]);
  const configText = Buffer.from(config, 'hex').toString();
  expect(cases.map(([command], at) => `${command}: ${real[at]}`)).toEqual(
    cases.map(
      ([command, answer]) => `${command}: ${typeof answer === 'string' ? answer : answer(configText)}`,
    ),
  );
}

function dial(multiAddress, format) {
  return [`dial ${multiAddress}`, hex(encodeOpening(format, { id: 2, addresses: ['127.0.0.1:3'] }))];
}

/** Each format, a message cut short at each field and within one, and a state that no release has. */
function readings(rules) {
  const whole = encodeNotification('versioned', VOTES[0], CONFIG);
  return [
    ...NOTIFICATION_FORMATS.flatMap((format) =>
      VOTES.map((vote) => encodeNotification(format, vote, CONFIG)),
    ),
    ...[27, 28, 30, 36, 38, 40, 42, 44, 50].map((length) => whole.slice(0, length)),
    whole.with(3, 9),
  ].map((bytes) => {
    const read = decodeNotification(bytes, rules);
    if (typeof read === 'string') return [`read ${hex(bytes)}`, read];
    const { state, leader, zxid, round, peerEpoch, version = null, config } = read;
    const epoch = peerEpoch === undefined ? null : BigInt(peerEpoch);
    const fields = [state, BigInt(leader), zxid, round, epoch, version, config !== undefined];
    return [`read ${hex(bytes)}`, fields.map(String).join(' ')];
  });
}

/** A decided server that has synced in epoch 9 is asked in each format that it can read. */
function answers(rules) {
  return NOTIFICATION_FORMATS.flatMap((format) => {
    const question = encodeNotification(format, { ...VOTES[0], state: 'LOOKING' }, CONFIG);
    const read = decodeNotification(question, rules);
    if (typeof read === 'string') return [];
    return DECIDED.map((vote) => {
      const told = rules.keepsBcVote() && read.version === 0 ? vote : rules.updateElectionVote(vote, 9);
      const { state, leader, zxid, round, peerEpoch } = vote;
      return [
        `answer ${hex(question)} ${state} ${leader} ${zxid} ${round} ${peerEpoch} 9`,
        (config) => hex(encodeNotification(rules.notificationFormat(), told, config)),
      ];
    });
  });
}

function acceptance(format, rules) {
  const bytes = encodeOpening(format, { id: 3, addresses: ['127.0.0.1:5', '127.0.0.1:6'] });
  return [`accept ${hex(bytes)}`, String(decodeOpening(bytes, rules.openingReader())?.id === 3)];
}

function learnerInfos(rules) {
  const own = rules.learnerInfoFormat();
  const handled = LEARNER_INFO_FORMATS.map((format) => {
    const bytes = encodeLearnerInfo(format, 3);
    const { id, protocol } = decodeLearnerInfo(bytes, own);
    return [`handle ${hex(bytes)}`, `${id} ${own === 'id' ? null : protocol}`];
  });
  return [['register', hex(encodeLearnerInfo(own, 2))], ...handled];
}

async function ask(jar, commands) {
  const folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
  try {
    writeFileSync(join(folder, 'myid'), '2');
    const classpath = ['-cp', [folder, ...(await classpathOf(jar)).entries].join(delimiter)];
    const source = join(import.meta.dirname, 'Bytes.java');
    const quick = '-XX:TieredStopAtLevel=1';
    const { ok, output } = await runJdkTool('javac', [`-J${quick}`, ...classpath, '-d', folder, source]);
    expect(ok, output).toBe(true);
    const { stdout, stderr } = spawnSync(
      jdkTool('java'),
      [
        quick,
        '-Dzookeeper.admin.enableServer=false',
        ...classpath,
        'org.apache.zookeeper.server.quorum.Bytes',
      ],
      { cwd: folder, encoding: 'utf8', input: commands.map((line) => `${line}\n`).join(''), timeout: 60_000 },
    );
    const lines = stdout.trim().split(/\r?\n/);
    expect(lines.length, stderr).toBe(commands.length);
    return lines;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
