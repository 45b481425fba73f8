// The library. Whatever is exported here keeps working in every later release.
export type { Ensemble, Group, ServerId } from '../spec/election/ensemble.js';
export { type BugResult, checkBugs } from './analysis/bugs/check-bugs.js';
export { check } from './analysis/check/check.js';
export type { CheckOptions, Job, Progress, Reduction } from './analysis/check/job.js';
export { type ConfigOptions, type ConfigReport, inspectConfig } from './analysis/config/inspect-config.js';
export { type DiffJob, diff } from './analysis/diff/diff.js';
export { explainLogs, type LogsOptions } from './analysis/logs/explain-logs.js';
export type { LogsReport } from './analysis/logs/report.js';
export { type ReplayOptions, type ReplayResult, replay } from './analysis/replay/replay.js';
export { type RunOptions, runScenario, type ScenarioRun } from './analysis/run/run-scenario.js';
export { traceToScenario } from './analysis/run/trace-to-scenario.js';
export { simulate } from './analysis/simulate/simulate.js';
export type { Simulation, SimulationJob, SimulationOptions } from './analysis/simulate/simulation.js';
export { type Conformance, type ConformOptions, conform } from './conform/conform.js';
export type { JarOptions } from './conform/driver.js';
export { replayOnJar } from './conform/replay-on-jar.js';
export { readDocument, readTrace } from './inputs/read-document.js';
export {
  type CustomProperty,
  defineRules,
  type Notification,
  type ObservedEvent,
  type ObservedState,
  type ObservedStep,
  type Quorum,
  type Rules,
  type RulesDefinition,
  type RulesPatch,
  type Tally,
  type View,
  type Vote,
} from './inputs/rules/define-rules.js';
export type { ScenarioSource } from './inputs/scenario/scenario.js';
export { describeWarning, readZooCfg, type Warning, type ZooCfg } from './inputs/zoo-cfg/read-zoo-cfg.js';
export { InputError } from './text/input-error.js';
export type { Diff } from './trace/diff-schema.js';
export { renderDiff } from './trace/diff-text.js';
export type { FlecheckDocument } from './trace/document.js';
export type { PropertyResult, Report, Verdict } from './trace/report-schema.js';
export type { Trace } from './trace/trace-schema.js';
export { renderTraceText } from './trace/trace-text.js';
export { renderHtml } from './viewer/page.js';
