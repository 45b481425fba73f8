// A table of the fields that JSON documents have, such as `'flecheck-run.commands[].line': ['number']`.

/** The keys of these objects are the spec's own branches, so they are data and not fields. */
const MAPS = ['flecheck-conformance.branches', 'flecheck-conformance.extensions'];

function typeOf(value) {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** A document inside another is listed under its own format, and an event under its kind. */
function* fieldsIn(value, path) {
  if (path) yield [path, typeOf(value)];
  if (Array.isArray(value)) for (const item of value) yield* fieldsIn(item, `${path}[]`);
  if (typeOf(value) !== 'object') return;
  const owner = path.endsWith('.event') ? `${path}(${value.kind})` : (value.format ?? path);
  for (const [key, field] of Object.entries(value))
    yield* fieldsIn(field, `${owner}.${MAPS.includes(path) ? '*' : key}`);
}

export function fieldsOf(documents) {
  const types = new Map();
  for (const document of documents)
    for (const [path, type] of fieldsIn(document, ''))
      types.set(path, (types.get(path) ?? new Set()).add(type));
  return Object.fromEntries([...types.keys()].sort().map((path) => [path, [...types.get(path)].sort()]));
}

/**
 * What `written` has lost of `pinned`, in words. A corrected result may empty a list, take a run through
 * other events, or make some values of a field null, so none of that is a loss.
 */
export function lostFields(pinned, written) {
  const paths = Object.keys(written);
  const hasNoOwner = (path) =>
    [...path.matchAll(/\[\]|\)/g)].some(({ 0: end, index }) => {
      const owner = path.slice(0, index + end.length);
      return !paths.some((other) => other.startsWith(owner));
    });
  return Object.entries(pinned).flatMap(([path, types]) => {
    if (!written[path]) return hasNoOwner(path) ? [] : [`${path} is not written`];
    const [before, now] = [types, written[path]].map((all) => all.filter((type) => type !== 'null'));
    const isKept = before.length === 0 || (now.length > 0 && now.every((type) => before.includes(type)));
    return isKept ? [] : [`${path} was ${types.join(' or ')}, and is ${written[path].join(' or ')}`];
  });
}
