/** Folds one more word into a hash. It only places entries: every look-up compares whole keys. */
export function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Odd and unrelated, so that a sum of products will do, in which no product waits for another. */
const FACTORS = Int32Array.from({ length: 64 }, (_, index) => mix(mix(mix(1, index), 0), 0) | 1);

export function hashWords(words: Int32Array, count: number): number {
  let hash = count;
  for (let index = 0; index < count; index++) {
    const word = words[index];
    hash = (hash + Math.imul(word ^ (word >>> 16), FACTORS[index & 63])) | 0;
  }
  return mix(mix(hash, 0), 0);
}
