/** Folds one more word into a hash. It only places entries: every look-up compares whole keys. */
export function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function hashWords(words: Int32Array, count: number): number {
  let hash = count;
  for (let index = 0; index < count; index++) hash = mix(hash, words[index]);
  return mix(hash, 0);
}
