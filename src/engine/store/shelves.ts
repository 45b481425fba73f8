import { IntList } from './int-list.js';

const [START, COUNT, ROOM, HEAD] = [0, 1, 2, 3];

/** Many unordered lists of entries of one width. Each lies in one piece, so that it is quick to read through. */
export class Shelves {
  /** An entry's place is the index here of its first word. */
  readonly words = new IntList();
  private readonly heads = new IntList();

  constructor(private readonly width: number) {}

  get size(): number {
    return this.heads.length / HEAD;
  }

  addShelf(): void {
    for (let at = 0; at < HEAD; at++) this.heads.push(0);
  }

  startOf(shelf: number): number {
    return this.heads.get(shelf * HEAD + START);
  }

  endOf(shelf: number): number {
    return this.startOf(shelf) + this.heads.get(shelf * HEAD + COUNT) * this.width;
  }

  /** The place of a new entry, for the caller to fill. The others may move. */
  extend(shelf: number): number {
    const { heads, words, width } = this;
    const count = heads.get(shelf * HEAD + COUNT);
    if (count === heads.get(shelf * HEAD + ROOM)) {
      const start = this.startOf(shelf);
      const room = Math.max(1, 2 * count);
      heads.set(shelf * HEAD + START, words.length);
      heads.set(shelf * HEAD + ROOM, room);
      for (let at = 0; at < room * width; at++) words.push(at < count * width ? words.get(start + at) : 0);
    }
    heads.set(shelf * HEAD + COUNT, count + 1);
    return this.endOf(shelf) - width;
  }

  /** The shelf's last entry takes the place. */
  remove(shelf: number, place: number): void {
    const { heads, words, width } = this;
    const last = this.endOf(shelf) - width;
    for (let at = 0; at < width; at++) words.set(place + at, words.get(last + at));
    heads.set(shelf * HEAD + COUNT, heads.get(shelf * HEAD + COUNT) - 1);
  }
}
