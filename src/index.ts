// The library. Whatever is exported here keeps working in every later release.
export {
  type Checkpoint,
  type ClientState,
  defineRecipe,
  type ErrorCode,
  type Operation,
  type Recipe,
  type RecipeProperty,
  type RecipeState,
  type Stage,
  type Stat,
  type Steps,
  type WatchedEvent,
  type Znode,
  type ZooKeeper,
} from '../spec/recipes/recipe.js';
export type { Ensemble, Group, ServerId } from '../spec/server/ensemble.js';
export type { Diff } from './documents/diff-schema.js';
export type { FlecheckDocument } from './documents/document.js';
export { readDocument, readRecipeDocument, readTrace } from './documents/read-document.js';
export type { RecipeDocument, RecipeReport, RecipeTrace } from './documents/recipe-schema.js';
export type { PropertyResult, Report } from './documents/report-schema.js';
export type { Trace } from './documents/trace-schema.js';
export type { Verdict } from './documents/verdict-schema.js';
export type { CheckOptions, Job, Progress, Reduction } from './ensemble/job/job.js';
export { renderTraceText } from './ensemble/wording/story-of.js';
export {
  type BugResult,
  type CatalogueResult,
  checkBugs,
  checkCatalogue,
  type FindingResult,
} from './features/bugs/check-bugs.js';
export { check } from './features/check/check.js';
export type { CheckJob } from './features/check/plan-of.js';
export { type ReportStyle, renderReport } from './features/check/text/report-text.js';
export { type ConfigOptions, type ConfigReport, inspectConfig } from './features/config/inspect-config.js';
export { readZooCfg, type ZooCfg } from './features/config/zoo-cfg/read-zoo-cfg.js';
export { describeWarning, type Warning } from './features/config/zoo-cfg/warning.js';
export { type Conformance, type ConformOptions, conform } from './features/conform/conform.js';
export { replayOnJar } from './features/conform/replay-on-jar.js';
export { type DiffJob, diff } from './features/diff/diff.js';
export { renderDiff } from './features/diff/text/diff-text.js';
export type { JarOptions } from './features/java/jvm.js';
export {
  conformLive,
  type LiveConformance,
  type LiveConformOptions,
} from './features/live/conform/conform-live.js';
export type { LiveOptions, LiveRun, MixedLiveOptions } from './features/live/live-run.js';
export { type LiveReplayResult, replayLive } from './features/live/replay-live.js';
export { type LiveScenarioRun, runScenarioLive } from './features/live/run-live.js';
export { explainLogs, type LogsOptions } from './features/logs/explain-logs.js';
export type { LogsReport } from './features/logs/story/report.js';
export { checkRecipe, type RecipeJob } from './features/recipe/check-recipe.js';
export { listRecipes, type RecipeList } from './features/recipe/list-recipes.js';
export { playRecipeLive } from './features/recipe/live/play-live.js';
export type { RecipeSource } from './features/recipe/load-recipe.js';
export { renderRecipeHtml, renderRecipeText } from './features/recipe/recipe-text.js';
export { type ReplayOptions, type ReplayResult, replay } from './features/replay/replay.js';
export {
  type CustomProperty,
  defineRules,
  type Entry,
  type LeaderData,
  type Leaving,
  type NewLeaderTask,
  type Notification,
  type ObservedEvent,
  type ObservedState,
  type ObservedStep,
  type Quorum,
  type Rules,
  type RulesDefinition,
  type RulesPatch,
  type ShutdownStep,
  type SyncChoice,
  type SyncMode,
  type Tally,
  type View,
  type Vote,
} from './features/rules/define-rules.js';
export type { RulesSource } from './features/rules/load-rules.js';
export type { ScenarioSource } from './features/scenario/read/scenario.js';
export { type RunOptions, runScenario, type ScenarioRun } from './features/scenario/run-scenario.js';
export { traceToScenario } from './features/scenario/trace-to-scenario.js';
export { renderHtml } from './features/show/document-page.js';
export { simulate } from './features/simulate/simulate.js';
export type { Simulation, SimulationJob, SimulationOptions } from './features/simulate/simulation.js';
export { inspectStatus, type StatusOptions, type StatusReport } from './features/status/inspect-status.js';
export type { SweepResult } from './features/sweep/result.js';
export { type SweepPlanOptions as SweepOptions, sweepPlan as sweep } from './features/sweep/sweep-plan.js';
export { InputError } from './text/input-error.js';
