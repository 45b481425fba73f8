import { setTimeout } from 'node:timers/promises';

/** Where the numbers are. `calls` goes up on entering a user's code and on leaving it, so it is odd inside. */
const AT = { calls: 0, isLoading: 1, textLength: 2, hasEscaped: 3, length: 4 } as const;
const TEXT_BYTES = 4096;

const LOOK_EVERY_MS = 100;
/** The least that a look counts for, so that code which waits for ever and uses no processor is found too. */
const IDLE_LOOK_MS = 10;

/** Where a call that is watched stands. */
export interface Call {
  readonly isLoading: boolean;
  readonly seconds: number;
}

/** What a thread is doing in a rules file. It is in shared memory, since a thread in a loop answers no message. */
export class Activity {
  private readonly numbers: Int32Array;
  private readonly bytes: Buffer;
  private written = '';

  constructor(readonly memory = new SharedArrayBuffer(AT.length * 4 + TEXT_BYTES)) {
    this.numbers = new Int32Array(memory, 0, AT.length);
    this.bytes = Buffer.from(memory, this.numbers.byteLength);
  }

  enter(what: string, isLoading: boolean): void {
    this.write(what);
    this.numbers[AT.isLoading] = Number(isLoading);
    Atomics.add(this.numbers, AT.calls, 1);
  }

  leave(): void {
    Atomics.add(this.numbers, AT.calls, 1);
  }

  /** Records why a rules file is ending the thread. The first cause is the one that is kept. */
  noteEscape(message: string): void {
    if (this.escape !== undefined) return;
    this.write(message);
    Atomics.store(this.numbers, AT.hasEscaped, 1);
  }

  get escape(): string | undefined {
    return Atomics.load(this.numbers, AT.hasEscaped) ? this.text : undefined;
  }

  /**
   * Watches from another thread, and resolves with a message once one call has taken too long.
   * Time counts only as far as the process had a processor, so a busy or suspended machine is no false alarm.
   */
  async untilStuck(
    isTooLong: (call: Call) => boolean | Promise<boolean>,
    signal?: AbortSignal,
  ): Promise<string> {
    let [seen, milliseconds] = [0, 0];
    for (;;) {
      const before = process.cpuUsage();
      await setTimeout(LOOK_EVERY_MS, null, { signal });
      const { user, system } = process.cpuUsage(before);
      const calls = Atomics.load(this.numbers, AT.calls);
      const spent = Math.min(Math.max((user + system) / 1000, IDLE_LOOK_MS), LOOK_EVERY_MS);
      milliseconds = calls === seen && calls & 1 ? milliseconds + spent : 0;
      seen = calls;
      const call = { isLoading: this.numbers[AT.isLoading] === 1, seconds: milliseconds / 1000 };
      if (milliseconds > 0 && (await isTooLong(call)) && Atomics.load(this.numbers, AT.calls) === seen)
        return `${this.text} seems to loop for ever, so there is no answer`;
    }
  }

  private write(text: string): void {
    if (text !== this.written) this.numbers[AT.textLength] = this.bytes.write(text);
    this.written = text;
  }

  get text(): string {
    return this.bytes.toString('utf8', 0, this.numbers[AT.textLength]);
  }
}

/** A rule that did not return. That is no proof of a fault, so it means "no answer" and not bad input. */
export class StuckError extends Error {
  override readonly name = 'StuckError';
}
