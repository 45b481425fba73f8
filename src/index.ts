export type { Ensemble, Group, ServerId } from '../spec/election/ensemble.js';
export { check } from './analysis/check/check.js';
export type { CheckOptions, Job, Progress, Reduction } from './analysis/check/job.js';
export * from './inputs/rules/define-rules.js';
export { InputError } from './text/input-error.js';
export type { PropertyResult, Report, Verdict } from './trace/report-schema.js';
export type { Trace } from './trace/trace-schema.js';
