import { IntList } from './int-list.js';

const [START, COUNT, ROOM, HEAD] = [0, 1, 2, 3];

/** Many unordered lists of entries of one width. Each lies in one piece, so that it is quick to read through. */
export class Buckets {
  /** An entry's place is the index here of its first word. */
  readonly words = new IntList();
  private readonly heads = new IntList();

  constructor(private readonly width: number) {}

  get size(): number {
    return this.heads.length / HEAD;
  }

  addBucket(): void {
    for (let at = 0; at < HEAD; at++) this.heads.push(0);
  }

  startOf(bucket: number): number {
    return this.heads.get(bucket * HEAD + START);
  }

  endOf(bucket: number): number {
    return this.startOf(bucket) + this.heads.get(bucket * HEAD + COUNT) * this.width;
  }

  /** The place of a new entry, for the caller to fill. The others may move. */
  extend(bucket: number): number {
    const { heads, words, width } = this;
    const count = heads.get(bucket * HEAD + COUNT);
    if (count === heads.get(bucket * HEAD + ROOM)) {
      const start = this.startOf(bucket);
      const room = Math.max(1, 2 * count);
      heads.set(bucket * HEAD + START, words.length);
      heads.set(bucket * HEAD + ROOM, room);
      for (let at = 0; at < room * width; at++) words.push(at < count * width ? words.get(start + at) : 0);
    }
    heads.set(bucket * HEAD + COUNT, count + 1);
    return this.endOf(bucket) - width;
  }

  /** The bucket's last entry takes the place. */
  remove(bucket: number, place: number): void {
    const { heads, words, width } = this;
    const last = this.endOf(bucket) - width;
    for (let at = 0; at < width; at++) words.set(place + at, words.get(last + at));
    heads.set(bucket * HEAD + COUNT, heads.get(bucket * HEAD + COUNT) - 1);
  }
}
