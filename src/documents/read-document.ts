import { printParseErrorCode, visit } from 'jsonc-parser';
import { z } from 'zod';
import { MEBIBYTE, readText } from '../text/files.js';
import { InputError } from '../text/input-error.js';
import { diffSchema } from './diff-schema.js';
import { type FlecheckDocument, SIDES, tracesOf } from './document.js';
import { TO_FIRST_FAULT } from './first-fault.js';
import { type Inconsistency, reportInconsistencies, traceInconsistencies } from './inconsistency.js';
import { isOfRecipe, recipeInconsistencies } from './recipe-document.js';
import { type RecipeDocument, recipeReportSchema, recipeTraceSchema } from './recipe-schema.js';
import { reportSchema } from './report-schema.js';
import { type Trace, traceSchema } from './trace-schema.js';

const MAX_DOCUMENT_BYTES = 256 * MEBIBYTE;
const VERSION = 1;
const SCHEMAS = {
  'flecheck-trace': traceSchema,
  'flecheck-report': reportSchema,
  'flecheck-diff': diffSchema,
  'flecheck-recipe-trace': recipeTraceSchema,
  'flecheck-recipe-report': recipeReportSchema,
};
const headerSchema = z.object({ format: z.keyof(z.object(SCHEMAS)), version: z.int() });

/** All that `show` opens, from a file or from stdin for `-`. Fields that are not known are dropped. */
export async function readAnyDocument(path: string): Promise<FlecheckDocument | RecipeDocument> {
  const json = parseJson(await readText(path, MAX_DOCUMENT_BYTES), path);
  const { format, version } = validated(headerSchema, json, `${path}: not a trace, a report or a diff`);
  if (version > VERSION)
    throw new InputError(
      `${path}: version: ${version} is newer than this flecheck reads (${VERSION}); upgrade it`,
    );
  const document = validated<FlecheckDocument | RecipeDocument>(SCHEMAS[format], json, path);
  const faults = isOfRecipe(document) ? recipeInconsistencies(document) : inconsistencies(document);
  for (const fault of faults) throw faultAt(path, fault);
  return document;
}

/** A trace, a report or a diff about the servers. */
export async function readDocument(path: string): Promise<FlecheckDocument> {
  const document = await readAnyDocument(path);
  if (!isOfRecipe(document)) return document;
  throw new InputError(`${path}: format: it is a ${document.format}, which is about clients and not servers`);
}

export async function readRecipeDocument(path: string): Promise<RecipeDocument> {
  const document = await readAnyDocument(path);
  if (isOfRecipe(document)) return document;
  throw new InputError(`${path}: format: it is a ${document.format}, which is not about a recipe`);
}

export async function readTrace(path: string): Promise<Trace> {
  const document = await readDocument(path);
  if (document.format === 'flecheck-trace') return document;
  throw new InputError(
    `${path}: format: it is a ${document.format}, not a trace; \`--out DIR\` writes each trace to its own file`,
  );
}

function parseJson(text: string, path: string): unknown {
  if (text.trim() === '') throw new InputError(`${path}: the file is empty`);
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${path}: ${syntaxFault(text)}`);
  }
}

/** `JSON.parse` names no place for some faults, and words them differently in each release of Node. */
function syntaxFault(text: string): string {
  const end = text.trimEnd().length;
  let openObjects = 0;
  try {
    visit(
      text,
      {
        onObjectBegin: () => void openObjects++,
        // The parser ends an object that is cut off too, just before it complains.
        onObjectEnd(offset) {
          if (text[offset] === '}') openObjects--;
        },
        onError(code, offset, length, line, column) {
          const isCut = openObjects > 0 && offset + length >= end && text[offset] !== '}';
          const name = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
          const cause = isCut
            ? 'the JSON stops short, so the file is truncated'
            : `not valid JSON: ${name.toLowerCase()}`;
          throw new InputError(`line ${line + 1}, column ${column + 1}: ${cause}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof InputError) return error.message;
    // Anything else is the stack's overflow, in brackets nested thousands deep.
  }
  return 'not valid JSON';
}

function validated<Value>(schema: z.ZodType<Value>, json: unknown, source: string): Value {
  const result = schema.safeParse(json, TO_FIRST_FAULT);
  if (result.success) return result.data;
  throw faultAt(source, result.error.issues[0]);
}

function* inconsistencies(document: FlecheckDocument): Generator<Inconsistency> {
  if (document.format === 'flecheck-report') yield* reportInconsistencies(document, []);
  if (document.format === 'flecheck-diff') {
    for (const side of SIDES) yield* reportInconsistencies(document[side], [side]);
  }
  for (const { trace, path } of tracesOf(document)) yield* traceInconsistencies(trace, path);
}

function faultAt(source: string, { path, message }: Inconsistency): InputError {
  const place = z.core.toDotPath([...path]);
  return new InputError([source, place, message.replace(/^Invalid \w+: /, '')].filter(Boolean).join(': '));
}
