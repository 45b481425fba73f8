import { itself, ListStore } from '../engine/store/list-store.js';

/**
 * Numbers plain data by its contents. A step changes little of a client, so an object that has been numbered
 * stands for itself in the key of one that holds it, and equal objects are kept only once.
 */
export class Keys {
  private readonly contents = new ListStore(itself);
  private readonly objects: object[] = [];
  /** Each of `objects` has its index, and each primitive a number below 0. */
  private readonly known = new Map<unknown, number>();

  of(value: unknown): number {
    const { known, objects } = this;
    let key = known.get(value);
    if (key !== undefined) return key;
    if (typeof value !== 'object' || value === null) {
      key = -1 - known.size;
      known.set(value, key);
      return key;
    }
    const isList = Array.isArray(value);
    const words = [Number(isList)];
    if (isList) for (const item of value) words.push(this.of(item));
    else for (const name in value) words.push(this.of(name), this.of(value[name as keyof object]));
    key = this.contents.intern(words);
    if (key === objects.length) {
      objects.push(this.copyOf(value, words));
      known.set(objects[key], key);
    }
    return key;
  }

  /** The one copy that is kept of this value. */
  shared<Value extends object>(value: Value): Value {
    return this.objects[this.of(value)] as Value;
  }

  /** It holds the kept copy of each of its parts. */
  private copyOf(value: object, words: readonly number[]): object {
    const part = (original: unknown, key: number): unknown => (key < 0 ? original : this.objects[key]);
    if (Array.isArray(value)) return value.map((item, at) => part(item, words[at + 1]));
    return Object.fromEntries(
      Object.entries(value).map(([name, field], at) => [name, part(field, words[2 * at + 2])]),
    );
  }
}
