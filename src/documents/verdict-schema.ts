// What every protocol's report says of a property, and of a search that did not finish.
import { z } from 'zod';

export const verdictSchema = z.enum(['holds', 'violated', 'possible', 'unreachable', 'incomplete']);
export const stopSchema = z.enum(['max-seconds', 'max-states', 'max-memory', 'interrupt', 'violation']);

export type Verdict = z.infer<typeof verdictSchema>;
export type Stop = z.infer<typeof stopSchema>;
