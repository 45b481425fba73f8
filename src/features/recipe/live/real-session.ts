// One session of ZooKeeper's own client, in the words of the spec. java/Sessions.java is the other end.
import {
  type Call,
  ERROR_CODES,
  type Operation,
  type Reply,
} from '../../../../spec/recipes/service/requests.js';
import type { Supervisor, Word } from '../../live/servers/supervisor.js';

const EVENT_TYPES: Readonly<Record<string, string>> = {
  ...{
    NodeCreated: 'created',
    NodeDeleted: 'deleted',
    NodeDataChanged: 'changed',
    NodeChildrenChanged: 'children',
  },
  ...{ SyncConnected: 'connected', Disconnected: 'disconnected', Expired: 'expired' },
};

export class RealSession {
  /** Those that have not been compared yet, each as its type and any path. */
  readonly events: string[] = [];
  reply: Reply | { readonly error: string } | undefined;

  /** `root` is its chroot. */
  constructor(
    private readonly supervisor: Supervisor,
    readonly name: string,
    private readonly root: string,
  ) {}

  async ask(
    command: 'open' | 'call' | 'multi' | 'expire' | 'close',
    ...words: readonly Word[]
  ): Promise<void> {
    await this.supervisor.ask('session', command, this.name, ...words);
  }

  open(port: number): Promise<void> {
    return this.ask('open', port, this.root);
  }

  /** Returns once the client has queued the request. */
  send(call: Call): Promise<void> {
    this.reply = undefined;
    return call.op === 'multi'
      ? this.ask('multi', ...call.operations.flatMap(wordsOf))
      : this.ask('call', ...wordsOf(call));
  }

  hear(kind: string, word: string, encoded: string): void {
    const text = decodeURIComponent(encoded);
    if (kind === 'watched') this.events.push(`${EVENT_TYPES[word] ?? word} ${text}`.trim());
    else if (word !== 'OK')
      this.reply = { error: ERROR_CODES.find((code) => code.toUpperCase() === word) ?? word };
    // The client leaves its chroot on the paths that a multi has created.
    else
      this.reply = {
        value: JSON.parse(text, (key, value) => (/^\d+$/.test(key) ? this.unrooted(value) : value)),
      };
  }

  private unrooted(value: unknown): unknown {
    return typeof value === 'string' && value.startsWith(`${this.root}/`)
      ? value.slice(this.root.length)
      : value;
  }
}

function wordsOf(operation: Exclude<Call, { op: 'multi' }> | Operation): Word[] {
  const given: { op: string; path?: string; data?: string; version?: number } & Partial<
    Record<'ephemeral' | 'sequential' | 'watch', boolean>
  > = operation;
  const flags = (['ephemeral', 'sequential', 'watch'] as const)
    .filter((flag) => given[flag])
    .map(([letter]) => letter);
  return [given.op, given.path ?? '/', given.data ?? '', given.version ?? -1, `-${flags.join('')}`];
}
