// The manager's functions against ZooKeeper's own class, wherever its threads have come to rest.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  canTransmit,
  close,
  connect,
  connectAll,
  haveDelivered,
  shutDown,
  toSend,
  transmit,
} from '../../../spec/connections/manager.js';
import { connectionRules } from '../../../spec/connections/rules.js';
import { hostOf, linkOf, linksOf, noConnections, withLink } from '../../../spec/connections/state.js';
import { classpathOf } from '../../../src/features/java/classpath.js';
import { jdkTool, runJdkTool } from '../../../src/features/java/jdk.js';
import { JAR, withJava } from '../../features/conform/java.js';
import { seeded } from '../../support/seeded.js';

const IDS = [1, 2, 3];
const KINDS = ['send', 'send', 'send', 'send', 'connect-all', 'break', 'break', 'stop'];
const choices = fc.tuple(fc.constantFrom(...KINDS), fc.constantFrom(...IDS), fc.constantFrom(...IDS));

/** Each command, with the state that the spec has after it. A message is a serial number. */
function script(chosen, rules) {
  let connections = noConnections(IDS);
  /** Of each running server, by sender. */
  const received = new Map();
  const events = [];

  const rest = () => {
    for (;;) {
      const link = linksOf(connections).find(
        (other) => other.wire.length > 0 || other.dialling || canTransmit(other),
      );
      if (!link) return;
      const { from, to, wire } = link;
      if (wire.length > 0) {
        const mail = received.get(to);
        mail[from] = [...(mail[from] ?? []), ...wire.map(({ serial }) => serial)];
        connections = withLink(connections, from, to, { wire: [] });
      } else if (link.dialling) {
        const dialled = connect(
          connections,
          { from, to, peerIsUp: received.has(to), announcesWildcard: false },
          () => rules,
        );
        connections = dialled.connections;
        events.push(dialled.event);
      } else connections = transmit(connections, link);
    }
  };
  const factsOf = (id) => {
    const mail = Object.entries(received.get(id)).map(([from, serials]) => `${from}=[${serials.join(', ')}]`);
    const links = hostOf(connections, id).links.filter(({ queue }) => queue);
    return [
      `${id} haveDelivered=${haveDelivered(connections, id)} received={${mail.join(', ')}}`,
      ...links.map(({ to, socket, queue, last }) => {
        const kept = id > to ? 'dialled' : 'accepted';
        return `${id}>${to} ${socket === 'open' ? kept : socket} waiting=${queue.length} last=${last?.serial ?? null}`;
      }),
    ];
  };
  const obey = ([kind, id, peer], serial) => {
    if (!received.has(id)) {
      // Staying down for a while is what fills the others' queues.
      if (kind !== 'break') return null;
      received.set(id, {});
      return `start ${id}`;
    }
    if (kind === 'break' && linkOf(connections, id, peer).socket !== 'open') return null;
    if (kind === 'stop') received.delete(id);
    connections = {
      send: () => toSend(connections, { to: peer, message: { from: id, serial } }, rules),
      'connect-all': () => connectAll(connections, id),
      break: () => close(connections, id, peer),
      stop: () => shutDown(connections, id),
    }[kind]();
    return `${kind} ${id} ${peer} ${serial}`;
  };

  const lines = chosen.flatMap((choice, serial) => {
    const command = obey(choice, serial);
    rest();
    return command
      ? {
          command,
          state: IDS.filter((id) => received.has(id))
            .flatMap(factsOf)
            .join('; '),
        }
      : [];
  });
  return { lines, events };
}

withJava('the real QuorumCnxManager', () => {
  const chosen = fc.sample(choices, seeded(600));
  let folder = '';
  let classpath = '';

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'flecheck-'));
    classpath = [folder, ...(await classpathOf(JAR)).entries].join(delimiter);
    const source = join(import.meta.dirname, 'Managers.java');
    const { ok, output } = await runJdkTool('javac', ['-cp', classpath, '-d', folder, source]);
    expect(ok, output).toBe(true);
  }, 120_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  /** The first command after which the two differ, or null. */
  function mismatchIn(lines, patienceMs) {
    const { stdout, stderr } = spawnSync(
      jdkTool('java'),
      ['-cp', classpath, 'org.apache.zookeeper.server.quorum.Managers', `${patienceMs}`],
      {
        encoding: 'utf8',
        input: lines.map(({ command, state }) => `${command}\t${state}\n`).join(''),
        timeout: 100_000,
      },
    );
    const real = stdout.split(/\r?\n/);
    const at = lines.findIndex(({ state }, index) => state !== real[index]);
    return at < 0 ? null : { ...lines[at], real: real[at], stderr };
  }

  test('keeps, calls back, drops, repeats and answers haveDelivered as the spec does', () => {
    const { lines, events } = script(chosen, connectionRules());
    expect(mismatchIn(lines, 20_000)).toBeNull();
    expect(new Set(events.map(({ result }) => result))).toEqual(new Set(['peer-down', 'kept', 'call-back']));
    expect(new Set(events.map(({ repeated }) => repeated.length))).toEqual(new Set([0, 1, 2]));
  });

  test.each([
    ['a longer queue', { sendCapacity: () => 2 }],
    ['no repeat', { repeatsLastMessage: () => false }],
    ['a repeat in front of newer messages', { repeatsLastMessage: () => true }],
  ])('is told apart from a spec with %s', (_, change) => {
    const today = script(chosen, connectionRules()).lines;
    const { lines } = script(chosen, { ...connectionRules(), ...change });
    // The first test holds the class to today's states, so a different state is a mismatch.
    expect(lines.map(({ command }) => command)).toEqual(today.map(({ command }) => command));
    expect(lines).not.toEqual(today);
  });
});
