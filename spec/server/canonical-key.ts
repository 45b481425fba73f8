/** Equal for equal values and for no others. `JSON.stringify` would turn every `Map` into `{}`. */
export function canonicalKey(value: unknown): string {
  switch (typeof value) {
    case 'string':
      return `"${value.length}:${value}`;
    case 'bigint':
      return `${value}n`;
    case 'number':
    case 'boolean':
    case 'undefined':
      return String(value);
    case 'object':
      return value === null ? 'null' : objectKey(value);
    default:
      throw new TypeError(`a ${typeof value} has no canonical key`);
  }
}

function objectKey(value: object): string {
  let key = '';
  if (Array.isArray(value)) {
    for (const item of value) key += `${canonicalKey(item)},`;
    return `[${key}]`;
  }
  if (value instanceof Map) {
    return `<${[...value].map(objectKey).sort().join()}>`;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    throw new TypeError(`a ${value.constructor?.name} has no canonical key`);
  }
  for (const name of Object.keys(value).sort())
    key += `${name}:${canonicalKey(value[name as keyof object])},`;
  return `{${key}}`;
}

/** True just when the two have the same canonical key. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isRecord(a) || !isRecord(b) || Array.isArray(a) !== Array.isArray(b))
    return canonicalKey(a) === canonicalKey(b);
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every((name) => Object.hasOwn(b, name) && sameValue(a[name], b[name]))
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype)
  );
}
