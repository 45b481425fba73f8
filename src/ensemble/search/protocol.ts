import type { Start } from '../../../spec/cluster/start.js';
import type { Protocol } from '../../checker/protocol.js';
import { type Plan, watchedBy } from '../job/plan.js';
import { type EnsembleSystem, type EnsembleTypes, ensembleSystem } from '../reductions/ensemble-search.js';
import { validReductions } from '../reductions/valid-reductions.js';
import { storyOf } from '../wording/story-of.js';
import { traceOf } from './witness-trace.js';

interface EnsembleProtocol extends Protocol<EnsembleTypes> {
  systemOf(start: Start): EnsembleSystem;
}

/** ZooKeeper's servers as a protocol. `recovers` is not one of its properties: `StartSearch` adds that. */
export function protocolOf(plan: Plan): EnsembleProtocol {
  return {
    starts: plan.starts,
    properties: watchedBy(plan),
    systemOf: (start) => ensembleSystem(start, plan, validReductions(plan)),
    traceOf: (property, witness) => traceOf(property, witness, plan),
    storyOf,
  };
}
