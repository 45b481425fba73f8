const PAGE_BITS = 14;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/** A growing list of 32-bit integers, in pages, so that growth never copies it or doubles its memory. */
export class IntList {
  length = 0;
  private readonly pages: Int32Array[] = [];

  get(index: number): number {
    return this.pages[index >>> PAGE_BITS][index & PAGE_MASK];
  }

  set(index: number, value: number): void {
    this.pages[index >>> PAGE_BITS][index & PAGE_MASK] = value;
  }

  /** Returns the value's index. */
  push(value: number): number {
    if ((this.length & PAGE_MASK) === 0) this.pages.push(new Int32Array(PAGE_MASK + 1));
    this.set(this.length, value);
    return this.length++;
  }
}
