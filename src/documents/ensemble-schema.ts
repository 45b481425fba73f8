import { z } from 'zod';
import { idSchema, zxidSchema } from './event-schema.js';

const ids = z.array(idSchema);

export const ensembleSchema = z.object({
  voters: ids.min(1),
  observers: ids,
  groups: z
    .array(z.object({ id: z.number(), members: z.array(z.object({ id: idSchema, weight: z.number() })) }))
    .optional(),
  oracle: z.boolean().optional(),
});

export const configurationSchema = ensembleSchema.extend({ version: zxidSchema });

export const changeSchema = z.object({
  by: z.enum(['reconfig', 'rolling']),
  from: ensembleSchema,
  to: ensembleSchema,
  joiners: z.enum(['next', 'alone']).optional().describe("What a new server's first file lists"),
  order: ids.optional().describe('The only order of restarts that was tried'),
});

export type TraceEnsemble = z.infer<typeof ensembleSchema>;
export type TraceConfiguration = z.infer<typeof configurationSchema>;
export type TraceChange = z.infer<typeof changeSchema>;
