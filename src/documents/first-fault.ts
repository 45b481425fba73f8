import type { z } from 'zod';

/**
 * How to parse a user's file, of which only the first fault is told. Without `abortEarly`, zod collects every
 * fault, at a thousand times the size of the file. Zod marks that option as internal, so a test pins it.
 * A failed check of a value, such as a pattern or a range, stops the parse only if it has `abort: true`.
 */
export const TO_FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = {
  abortEarly: true,
  error: (issue) => (issue.input === undefined ? 'it is missing' : undefined),
};
