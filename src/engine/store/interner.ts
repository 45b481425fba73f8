export type Key = string | number;

/** Numbers each distinct value from 0. */
export class Interner<T> {
  readonly values: T[] = [];
  private readonly ids = new Map<Key, number>();

  constructor(private readonly keyOf: (value: T) => Key) {}

  intern(value: T): number {
    const key = this.keyOf(value);
    let id = this.ids.get(key);
    if (id === undefined) {
      id = this.values.push(value) - 1;
      this.ids.set(key, id);
    }
    return id;
  }
}
