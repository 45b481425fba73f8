// Numbers and text as Java's `ByteBuffer` and `DataOutputStream` lay them out: big-endian, with no padding.

/** A `number` is an `int`, a `bigint` is a `long`, and a string is its length in UTF-8 and then its text. */
type Field = number | bigint | string;

/** Fields that are undefined are left out. */
export function bytesOf(...fields: readonly (Field | undefined)[]): Uint8Array {
  const bytes: number[] = [];
  const putInt = (value: number): number => bytes.push(value >> 24, value >> 16, value >> 8, value);
  for (const field of fields) {
    if (typeof field === 'number') putInt(field);
    else if (typeof field === 'bigint') {
      putInt(Number(field >> 32n));
      putInt(Number(BigInt.asIntN(32, field)));
    } else if (field !== undefined) {
      const text = field === '' ? [] : new TextEncoder().encode(field);
      putInt(text.length);
      for (const byte of text) bytes.push(byte);
    }
  }
  return new Uint8Array(bytes);
}

/** `BufferUnderflowException`: a field goes past the end of the bytes. */
class Underflow extends Error {}

export class ByteReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  int(): number {
    const { bytes } = this;
    const at = this.take(4);
    return (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  }

  long(): bigint {
    return (BigInt(this.int()) << 32n) | BigInt(this.int() >>> 0);
  }

  text(): string {
    const length = this.int();
    const at = this.take(length);
    return length === 0 ? '' : new TextDecoder().decode(this.bytes.subarray(at, at + length));
  }

  /** Where the next field, of this length, begins. */
  private take(length: number): number {
    if (length < 0 || length > this.remaining) throw new Underflow();
    this.position += length;
    return this.position - length;
  }
}

/** What `read` makes of the bytes, or undefined if they end too soon. */
export function tryToRead<T>(bytes: Uint8Array, read: (reader: ByteReader) => T): T | undefined {
  try {
    return read(new ByteReader(bytes));
  } catch (error) {
    if (error instanceof Underflow) return undefined;
    throw error;
  }
}
