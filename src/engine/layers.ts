import { NONE } from './edge.js';

/** A queue that serves the lowest layer first, and each layer in the order of arrival. */
export class Layers {
  private readonly waiting = new Map<number, number[]>();
  /** The keys of `waiting`, highest first. */
  private readonly order: number[] = [];
  private current: readonly number[] = [];
  private served = 0;

  push(layer: number, item: number): void {
    const items = this.waiting.get(layer);
    if (items) {
      items.push(item);
      return;
    }
    this.waiting.set(layer, [item]);
    this.order.splice(this.order.findLastIndex((other) => other > layer) + 1, 0, layer);
  }

  shift(): number {
    if (this.served === this.current.length) {
      const layer = this.order.pop();
      if (layer === undefined) return NONE;
      this.current = this.waiting.get(layer) ?? [];
      this.waiting.delete(layer);
      this.served = 0;
    }
    return this.current[this.served++];
  }
}
