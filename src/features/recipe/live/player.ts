// Makes each step of a recipe's trace happen on real servers. Every reply, event and tree must be the trace's, so
// the recipe, which is a function of those, makes the same requests of the real servers as of the model.
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../../../spec/recipes/service/requests.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { RecipeStep, RecipeTrace, RecipeTraceState } from '../../../documents/recipe-schema.js';
import { type CaughtRequest, ClientProxy } from '../../live/servers/client-proxy.js';
import { Sockets } from '../../live/servers/sockets.js';
import { beginsStall, needsLeader } from './playable.js';
import type { RealSession } from './real-session.js';
import type { RealService } from './service.js';

/** Java's client pauses for up to 2 s before it connects again. */
const PATIENCE_SECONDS = 20;
const EARLY_MS = 500;

/** The real servers did not do as the model does. */
class Difference extends Error {}

interface Connection {
  readonly session: RealSession;
  readonly proxy: ClientProxy;
  server: ServerId;
  /** Its writes that have lost their replies, oldest first. */
  readonly lost: CaughtRequest[];
}

/** How many steps agreed, and what differed in the next. */
export async function play(
  service: RealService,
  trace: Pick<RecipeTrace, 'start' | 'steps'>,
  onStep?: () => void,
): Promise<{ steps: number; difference?: string }> {
  const player = new Player(service);
  let steps = 0;
  try {
    await player.begin(trace.start);
    for (const [at, step] of trace.steps.entries()) {
      await player.sendEarly(step, trace.steps[at + 1]);
      await player.take(step, trace.steps[at - 1] ?? trace.start);
      if (at === trace.steps.length - 1) await player.expectNoMoreEvents(step);
      steps++;
      onStep?.();
    }
    return { steps };
  } catch (error) {
    if (error instanceof Difference) return { steps, difference: error.message };
    throw error;
  } finally {
    await player.close();
  }
}

class Player {
  private readonly sockets = new Sockets();
  private readonly root: string;
  private readonly connections = new Map<string, Connection>();
  /** The player's own session on each follower, with which it waits for that server and reads its tree. */
  private readonly probes: RealSession[] = [];
  private isStalled = false;
  private isSentEarly = false;

  constructor(private readonly service: RealService) {
    this.root = service.newRoot();
  }

  async begin({ znodes, clients }: RecipeTraceState): Promise<void> {
    for (const id of this.service.followers) {
      const probe = this.service.newSession(`probe-${id}`, this.root);
      this.probes.push(probe);
      await probe.open(this.service.portOf(id));
      await this.expectEvents(probe, ['connected']);
    }
    for (const { path, data } of znodes) await this.call(this.probes[0], { op: 'create', path, data });
    for (const { session } of clients) await this.open(session);
    await this.compareTrees(znodes);
  }

  async take(step: RecipeStep, before: RecipeTraceState): Promise<void> {
    await this.perform(step, before.clients[step.client - 1]);
    for (const [at, { session, next }] of step.clients.entries()) {
      const events = step.events.filter(({ client }) => client === at + 1);
      const expected = events.map(({ type, path = '' }) => `${type} ${path}`.trim());
      if (next && expected.length > 0) await this.expectEvents(this.connectionOf(session).session, expected);
    }
    if (!this.isStalled && needsLeader(step)) await this.compareTrees(step.znodes);
  }

  /** The model has a `sync` wait for its session's lost write. Sending it before that commits puts this to the test. */
  async sendEarly(
    { action, client, session: name = '' }: RecipeStep,
    next: RecipeStep | undefined,
  ): Promise<void> {
    const isSync = next?.action === 'request' && next.request?.op === 'sync' && !next.reply?.error;
    if (!this.isStalled || action !== 'commit' || !isSync || next.client !== client) return;
    const { session } = this.connectionOf(name);
    await session.send({ op: 'sync' });
    await setTimeout(EARLY_MS);
    if (session.reply) throw new Difference('a sync was answered before an earlier write had committed');
    this.isSentEarly = true;
  }

  /** A reply comes after every earlier event, so one more read shows any event that the model lacks. */
  async expectNoMoreEvents({ clients }: RecipeTraceState): Promise<void> {
    for (const { session: name, connection, next } of clients) {
      if (!next || connection !== 'connected') continue;
      const { session } = this.connectionOf(name);
      await this.call(session, { op: 'exists', path: '/' });
      await this.expectEvents(session, []);
    }
  }

  async close(): Promise<void> {
    this.service.resume();
    this.sockets.close();
    const sessions = [...this.probes, ...[...this.connections.values()].map(({ session }) => session)];
    // If the supervisor has died, its sessions are gone, and the cause is on its way up already.
    for (const session of sessions) await session.ask('close').catch(() => {});
  }

  private async perform(step: RecipeStep, before: RecipeTraceState['clients'][number]): Promise<void> {
    const connection = this.connectionOf(step.session ?? before.session);
    const { session, proxy, lost } = connection;
    switch (step.action) {
      case 'request':
        if (step.request?.op === 'newSession') return this.open(step.clients[step.client - 1].session, proxy);
        // The client refuses a request by itself once it takes its session for expired.
        if (['report', 'end'].includes(step.request?.op ?? '') || before.connection === 'expired') return;
        if (!this.isSentEarly) await session.send(step.request as Call);
        this.isSentEarly = false;
        await this.expectReply(session, step);
        return this.expectEventsBefore(session, step);
      case 'disconnect':
      case 'give-up':
        return proxy.cut();
      case 'lose-request':
      case 'lose-reply':
        if (before.connection === 'connected') proxy.catchNext();
        else await this.until('the client to call', () => proxy.isCalled);
        await session.send(step.request as Call);
        if (before.connection === 'connected') await this.until('the request', () => proxy.caught);
        if (step.action === 'lose-reply' && proxy.caught) lost.push(proxy.caught);
        proxy.cut();
        return this.expectReply(session, step);
      case 'reconnect':
        return this.reconnect(connection, beginsStall(step));
      case 'commit': {
        const request = lost.shift();
        if (this.isStalled) this.service.resume();
        else request?.send();
        this.isStalled = false;
        return this.until('the lost write to be answered', () => request?.isAnswered());
      }
      case 'expire':
      case 'expire-abandoned':
        proxy.cut();
        return session.ask('expire', this.service.portOf(this.service.leader));
      case 'learn-expiry':
        await this.reconnect(connection, false);
        return this.expectEvents(session, ['expired']);
      case 'catch-up':
        throw new Error('a server that lags cannot be played');
    }
  }

  private async open(name: string, earlier?: ClientProxy): Promise<void> {
    earlier?.cut();
    const proxy = new ClientProxy(this.sockets);
    const session = this.service.newSession(name, this.root);
    const connection = { session, proxy, server: this.service.leader, lost: [] };
    this.connections.set(name, connection);
    await proxy.listen();
    await session.open(proxy.port);
    await this.reconnect(connection, false);
    await this.expectEvents(session, ['connected']);
  }

  /** To the next follower. A lost write must reach the leader first, which refuses it once the session has moved. */
  private async reconnect(connection: Connection, stalls: boolean): Promise<void> {
    const { service } = this;
    const { followers } = service;
    connection.server = followers[(followers.indexOf(connection.server) + 1) % followers.length];
    if (stalls) {
      this.isStalled = true;
      service.stallAllBut(connection.server);
      connection.lost[0].send();
      await this.until('the leader to propose the lost write', () => service.hasStalledWrite);
    }
    await this.until('the client to call', () => connection.proxy.isCalled);
    await connection.proxy.connect(service.portOf(connection.server));
  }

  private async expectReply(session: RealSession, { request, reply }: RecipeStep): Promise<void> {
    await this.until(`a reply to ${request?.op}`, () => session.reply);
    const [real, model] = [session.reply, reply].map((one) => comparable(request?.op, one));
    this.expect(`the reply to ${request?.op}`, real, model);
  }

  /** The events of a client's own write come before its reply. */
  private expectEventsBefore(session: RealSession, { client, events }: RecipeStep): void {
    const count = events.filter((event) => event.client === client).length;
    this.expect(`the number of events before the reply (${session.events})`, session.events.length, count);
  }

  /** The order of the events of one step is not compared. */
  private async expectEvents(session: RealSession, expected: readonly string[]): Promise<void> {
    await this.until(
      `session ${session.name} to hear ${expected.join(', ')}`,
      () => session.events.length >= expected.length,
    );
    this.expect(`what session ${session.name} heard`, session.events.splice(0).sort(), expected.toSorted());
  }

  /** Also makes every follower apply all that is committed, as the trace's servers have. */
  private async compareTrees(znodes: RecipeTraceState['znodes']): Promise<void> {
    await Promise.all(this.probes.map((probe) => this.call(probe, { op: 'sync' })));
    const real: unknown[] = [];
    const paths = ['/'];
    for (const path of paths) {
      real.push({ path, ...((await this.call(this.probes[0], { op: 'getData', path })) as object) });
      const children = (await this.call(this.probes[0], { op: 'getChildren', path })) as string[];
      paths.push(...children.map((name) => `${path === '/' ? '' : path}/${name}`));
    }
    this.expect(
      'the tree',
      paths.toSorted().map((path) => real[paths.indexOf(path)]),
      znodes,
    );
  }

  private async call(session: RealSession, call: Call): Promise<unknown> {
    await session.send(call);
    await this.until(`a reply to ${call.op}`, () => session.reply);
    if (session.reply && 'value' in session.reply) return session.reply.value;
    throw new Difference(`${session.name} got ${session.reply?.error} for a ${call.op}`);
  }

  private connectionOf(session: string): Connection {
    return this.connections.get(session) as Connection;
  }

  private async until(what: string, test: () => unknown): Promise<void> {
    if (!(await this.service.real.supervisor.waitFor(PATIENCE_SECONDS, test)))
      throw new Difference(`the run waited ${PATIENCE_SECONDS} s for ${what}`);
  }

  private expect(what: string, real: unknown, model: unknown): void {
    if (!isDeepStrictEqual(real, model))
      throw new Difference(`${what} was ${JSON.stringify(real)}, and the model has ${JSON.stringify(model)}`);
  }
}

/** Children may come in any order. The real `exists` tells of an absent node by an error. */
function comparable(op: string | undefined, reply: { value?: unknown; error?: string } | undefined): unknown {
  if (op === 'exists' && reply?.error === 'NoNode') return { value: null };
  if (op === 'getChildren' && Array.isArray(reply?.value)) return { value: reply.value.toSorted() };
  return reply;
}
