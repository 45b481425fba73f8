const PAGE_BITS = 13;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/** Rows of 32-bit integers, all of one width. A page takes 16 bits a value until one does not fit. */
export class Rows {
  length = 0;
  private readonly pages: (Uint16Array | Int32Array)[] = [];

  constructor(readonly width: number) {}

  at(row: number, column: number): number {
    return this.pages[row >>> PAGE_BITS][(row & PAGE_MASK) * this.width + column];
  }

  /** Copies a row into `into`, from `offset` on. */
  read(row: number, into: Int32Array, offset = 0): void {
    const page = this.pages[row >>> PAGE_BITS];
    const start = (row & PAGE_MASK) * this.width;
    for (let column = 0; column < this.width; column++) into[offset + column] = page[start + column];
  }

  equals(row: number, values: Int32Array): boolean {
    const page = this.pages[row >>> PAGE_BITS];
    const start = (row & PAGE_MASK) * this.width;
    for (let column = 0; column < this.width; column++)
      if (page[start + column] !== values[column]) return false;
    return true;
  }

  write(row: number, values: Int32Array, offset = 0): void {
    let bits = 0;
    for (let column = 0; column < this.width; column++) bits |= values[offset + column];
    let page = this.pages[row >>> PAGE_BITS];
    if (bits >>> 16 !== 0 && page instanceof Uint16Array) {
      page = new Int32Array(page);
      this.pages[row >>> PAGE_BITS] = page;
    }
    const start = (row & PAGE_MASK) * this.width;
    for (let column = 0; column < this.width; column++) page[start + column] = values[offset + column];
  }

  push(values: Int32Array, offset = 0): number {
    if ((this.length & PAGE_MASK) === 0) this.pages.push(new Uint16Array((PAGE_MASK + 1) * this.width));
    this.write(this.length, values, offset);
    return this.length++;
  }
}
