import type { Progress } from '../ensemble/job/job.js';
import { printable } from '../text/printable.js';
import { ERASE_LINE } from './output.js';

const QUIET_SECONDS = 1;
/** Verdicts are told early only after this long, since a shorter search soon prints its report anyway. */
const LONG_SECONDS = 5;
/** How often the status goes to a file or a pipe, where a line cannot be rewritten. */
const STATUS_EVERY_SECONDS = 30;

type Output = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

/** Tells the user how a search is going: each verdict once it is settled, and a line of status. */
export class ProgressLines {
  private readonly told = new Set<string>();
  private hasToldOrder = false;
  private nextStatusAt = 2 * LONG_SECONDS;

  constructor(private readonly output: Output) {}

  show(progress: Progress): void {
    const { seconds, verdicts = [], safeOrder } = progress;
    if (safeOrder && seconds >= LONG_SECONDS && !this.hasToldOrder) {
      this.hasToldOrder = true;
      this.addLine(`safe order: ${safeOrder}; --first-safe stops here, and gives its steps`);
    }
    for (const { name, verdict } of seconds < LONG_SECONDS ? [] : verdicts) {
      if (this.told.has(name)) continue;
      this.told.add(name);
      this.addLine(`${printable(name)}: ${verdict}`);
    }
    this.showStatus(seconds, statusText(progress));
  }

  showStatus(seconds: number, status: string): void {
    if (this.output.isTTY) {
      if (seconds >= QUIET_SECONDS) this.rewrite(status);
    } else if (seconds >= this.nextStatusAt) {
      this.nextStatusAt = seconds + STATUS_EVERY_SECONDS;
      this.addLine(status);
    }
  }

  clear(): void {
    if (this.output.isTTY) this.rewrite('');
  }

  private addLine(line: string): void {
    this.clear();
    this.output.write(`${line}\n`);
  }

  private rewrite(line: string): void {
    this.output.write(`${ERASE_LINE}${line.slice(0, (this.output.columns || 80) - 1)}`);
  }
}

function statusText({ states, seconds, secondsLeft, depth, memoryMb, startStates }: Progress): string {
  return [
    `${whole(seconds)} s`,
    secondsLeft !== undefined && `about ${roughly(secondsLeft)} left`,
    `${whole(states)} states`,
    startStates > 0 && `${whole(startStates)} start states done`,
    `${whole(memoryMb)} MB`,
    `${whole(states / seconds)}/s`,
    `depth ${depth}`,
  ]
    .filter((part) => part)
    .join(', ');
}

function roughly(seconds: number): string {
  if (seconds < 100) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 100 * 60 ? `${whole(seconds / 60)} min` : `${whole(seconds / 3600)} h`;
}

function whole(value: number): string {
  return Math.round(value).toLocaleString('en');
}
