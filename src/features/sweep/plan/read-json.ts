import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { z } from 'zod';
import { TO_FIRST_FAULT } from '../../../documents/first-fault.js';
import { readText } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';

type DocumentSchema = z.ZodObject<{ format: z.ZodLiteral<string>; version: z.ZodLiteral<number> }>;

export interface JsonFile<Value> {
  readonly value: Value;
  /** An error that names the file, and the line of the value at this path. */
  fault(path: JSONPath, cause: string): InputError;
}

/** Reads JSON that people edit: it may have comments and trailing commas, and a fault is given its line. */
export async function readJson<Schema extends DocumentSchema>(
  file: string,
  schema: Schema,
  maxBytes: number,
): Promise<JsonFile<z.infer<Schema>>> {
  const text = await readText(file, maxBytes);
  const faultAt = (offset: number, cause: string): InputError =>
    new InputError(`${file}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${cause}`);
  const { root, json } = parse(file, text, faultAt);
  const fault = (path: JSONPath, cause: string): InputError => {
    const node = findNodeAtLocation(root, path) ?? findNodeAtLocation(root, path.slice(0, -1)) ?? root;
    return faultAt(node.offset, [z.core.toDotPath(path), cause].filter(Boolean).join(': '));
  };

  const { format, version } = Object(json);
  const wanted = { format: schema.shape.format.value, version: schema.shape.version.value };
  if (format !== wanted.format) throw fault(['format'], `expected "${wanted.format}"`);
  if (typeof version === 'number' && version > wanted.version)
    throw fault(['version'], `${version} is newer than this flecheck reads (${wanted.version}); upgrade it`);
  const result = schema.safeParse(json, TO_FIRST_FAULT);
  if (result.success) return { value: result.data, fault };
  const [issue] = result.error.issues;
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
  throw fault(path as JSONPath, issue.message.replace(/^Invalid \w+: /, ''));
}

function parse(
  file: string,
  text: string,
  faultAt: (offset: number, cause: string) => InputError,
): { root: Node; json: unknown } {
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    for (const { offset, error } of errors)
      throw faultAt(
        offset,
        `not valid JSON:${printParseErrorCode(error).replace(/[A-Z]/g, ' $&').toLowerCase()}`,
      );
    if (!root) throw new InputError(`${file}: the file is empty`);
    for (const key of repeatedKeys(root)) throw faultAt(key.offset, `"${key.value}" is given twice`);
    return { root, json: getNodeValue(root) };
  } catch (error) {
    throw error instanceof RangeError ? new InputError(`${file}: the brackets are nested too deep`) : error;
  }
}

/** A parser would silently keep only the last value of a key that an object has twice. */
function* repeatedKeys({ children = [] }: Node): Generator<Node> {
  const seen = new Set<string>();
  for (const child of children) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) yield key;
    if (key) seen.add(key.value);
    yield* repeatedKeys(child);
  }
}
