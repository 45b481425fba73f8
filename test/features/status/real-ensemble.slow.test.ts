import { once } from 'node:events';
import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { inspectStatus } from '../../../src/features/status/inspect-status.js';
import { flecheck, scratch } from '../../support/cli.js';
import { needs } from '../../support/needs.js';
import { freePorts, hasZooKeeper, kill, startServer, untilLogged } from '../logs/real-ensemble.js';
import { codesOf } from './answers.js';

/** Opening a session is a write. The request is a length, and then zeros but for the length of a password. */
async function write(port) {
  const request = Buffer.alloc(48);
  request.writeInt32BE(44, 0);
  request.writeInt32BE(600_000, 16);
  request.writeInt32BE(16, 28);
  const socket = connect(port, '127.0.0.1');
  socket.write(request);
  await once(socket, 'data');
  socket.destroy();
}

needs('Java and ZooKeeper', hasZooKeeper())('a real ensemble of three', () => {
  test('is judged rightly as it loses its servers one by one', async () => {
    const folder = scratch();
    const ports = await freePorts(9);
    const addresses = ports.slice(0, 3).map((port) => `127.0.0.1:${port}`);
    const homes = [1, 2, 3].map((id) => join(folder, `zk${id}`));
    const lines = [1, 2, 3].map((id) => `server.${id}=127.0.0.1:${ports[2 + id]}:${ports[5 + id]}`);
    const start = (id) => {
      const whitelist = id === 1 ? [] : ['4lw.commands.whitelist=*'];
      const timing = ['tickTime=2000', 'initLimit=30', 'syncLimit=30', 'maxSessionTimeout=600000'];
      const server = startServer({
        home: homes[id - 1],
        log: join(folder, `${id}.log`),
        id,
        clientPort: ports[id - 1],
        settings: [...timing, 'preAllocSize=64', ...whitelist, ...lines],
      });
      onTestFinished(() => kill(server));
      return server;
    };
    const when = async (isReady, options = {}) => {
      for (const deadline = Date.now() + 120_000; ; await sleep(300)) {
        const report = await inspectStatus([], { connect: addresses, timeout: 30, ...options });
        if (isReady(report) || Date.now() > deadline) return report;
      }
    };
    const modes = (wanted) => (report) => report.servers.map(({ mode }) => mode).join() === wanted;

    start(2);
    const third = start(3);
    await untilLogged(join(folder, '3.log'), 'LEADING - LEADER ELECTION TOOK');
    const first = start(1);
    const idle = await when(modes('follower,follower,leader'));
    expect(idle).toMatchObject({ healthy: true, voters: { count: 3, from: 'conf' }, restartable: addresses });
    expect(idle.servers.map(({ id }) => id)).toEqual([null, 2, 3]);
    expect(idle.notes[0]).toContain(`Not whitelisted on ${addresses[0]}: mntr and conf`);

    await write(ports[2]);
    const isLevel = ({ servers }) => servers.every(({ zxid }) => zxid === '0x100000001');
    expect((await when(isLevel, { myIds: [1, 2, 3] })).successors).toEqual([addresses[1]]);

    // The prediction comes true. The new leader is idle, so its follower's zxid is an epoch older.
    await kill(third);
    const failedOver = await when(modes('follower,leader,silent'));
    expect(failedOver.servers.slice(0, 2)).toMatchObject([
      { zxid: '0x100000001', behind: 0 },
      { zxid: '0x200000000' },
    ]);
    expect(codesOf(failedOver)).toEqual(['silent']);
    expect(failedOver).toMatchObject({ restartable: [addresses[2]], successors: [] });
    const { status, stdout } = flecheck(['status', '--connect', addresses.join(), '--timeout', '30']);
    expect(status).toBe(1);
    expect(stdout).toContain('connection refused');

    // The refusal was right too.
    await kill(first);
    const stopped = await when(modes('silent,not-serving,silent'));
    expect(stopped).toMatchObject({ leaders: [], restartable: [] });

    const disks = await inspectStatus(homes);
    expect(disks).toMatchObject({ healthy: true, restartable: [], successors: [homes[1]] });
    expect(disks.servers.map(({ id, disk }) => [id, disk.zxid, disk.currentEpoch])).toEqual([
      [1, '0x100000001', 2],
      [2, '0x100000001', 2],
      [3, '0x100000001', 1],
    ]);
    const data = join(homes[2], 'version-2');
    truncateSync(
      join(
        data,
        readdirSync(data).find((name) => name.startsWith('log.')),
      ),
      40,
    );
    writeFileSync(join(homes[0], 'version-2', 'currentEpoch'), '');
    expect(codesOf(await inspectStatus(homes))).toEqual(['epoch-file', 'cut-log']);
  });
});
