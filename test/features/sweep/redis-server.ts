import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { scratch } from '../../support/cli.js';
import { needs } from '../../support/needs.js';
import { eventually } from './plans.js';

export const withRedis = needs('redis-server', spawnSync('redis-server', ['--version']).status === 0);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real server that keeps nothing on disk, so it starts again empty. It is stopped when the test ends. */
export async function startRedis(...flags) {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--dir', scratch(), ...flags];
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      let log = '';
      const child = spawn('redis-server', args);
      const ended = once(child, 'close');
      redis.stop = () => child.kill('SIGKILL') && ended;
      child.stdout.on('data', (text) => (log += text));
      await eventually(() => expect(log).toContain('Ready to accept connections'));
    },
  };
  onTestFinished(() => redis.stop());
  await redis.start();
  return redis;
}
