import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 20;
const POLLS_PER_LOOK = 64;

/** Thrown out of a long computation whose results so far are memoised, to be caught and begun again. */
const PAUSE = new Error('pause');

/** Cuts long work into slices, between which the event loop runs and limits are checked. */
export class Pacer {
  private slice = SLICE_MS;
  private deadline = performance.now() + SLICE_MS;
  private polls = 0;
  private attempting = false;

  /** `shouldStop` is asked after each slice. The time that it takes is no part of the next one. */
  constructor(private readonly shouldStop: () => boolean | Promise<boolean>) {}

  get isDue(): boolean {
    return ++this.polls % POLLS_PER_LOOK === 0 && performance.now() > this.deadline;
  }

  /** For work that may have taken a whole slice: the next `isDue` looks at the clock. */
  noteSlowWork(): void {
    this.polls = POLLS_PER_LOOK - 1;
  }

  /** Pauses the work of an `attempt`. Outside one, nobody would catch the pause, so it does nothing. */
  readonly poll = (): void => {
    if (this.attempting && this.isDue) throw PAUSE;
  };

  /** False if `poll` paused the work. The next slice is then longer, so that redoing the work cannot fill it. */
  attempt(work: () => void): boolean {
    this.attempting = true;
    try {
      work();
      this.slice = SLICE_MS;
      return true;
    } catch (error) {
      if (error !== PAUSE) throw error;
      this.slice *= 1.1;
      return false;
    } finally {
      this.attempting = false;
    }
  }

  /** False if the work is to stop. */
  async rest(): Promise<boolean> {
    await setImmediate();
    const stops = await this.shouldStop();
    this.deadline = performance.now() + this.slice;
    return !stops;
  }
}
