import { dirname, isAbsolute, join } from 'node:path';
import { MEBIBYTE } from '../../../text/files.js';
import type { InputError } from '../../../text/input-error.js';
import { isRulesFile } from '../../../text/is-rules-file.js';
import { PLAN_FLAGS, type PlanFlag, planSchema } from './plan-schema.js';
import { readJson } from './read-json.js';

const MAX_JOBS = 10_000;

/** What would be typed after each flag of `check`. A switch that is on has `true`. */
export type Flags = Readonly<Partial<Record<PlanFlag, string>>>;

/** One job of a plan: one combination of the values in a matrix. */
export interface Cell {
  readonly matrix: string;
  /** As the plan has them, so that they name the job wherever the sweep is run. */
  readonly flags: Flags;
  /** The same, with paths that lead from the working folder. */
  readonly located: Flags;
  /** An error that names the plan and this cell's matrix. */
  fault(cause: string): InputError;
}

/** Every combination of each matrix, in the order of `PLAN_FLAGS`: the rules change slowest. `always` overrides the plan. */
export async function readPlan(file: string, always: { 'ignore-known'?: true } = {}): Promise<Cell[]> {
  const { value: plan, fault } = await readJson(file, planSchema, MEBIBYTE);
  const cells: Cell[] = [];
  const names = new Set<string>();
  for (const [at, { name = `Matrix ${at + 1}`, ...own }] of plan.matrices.entries()) {
    const matrix = { ...own, ...always };
    if (names.has(name)) throw fault(['matrices', at, 'name'], `another matrix is named "${name}"`);
    names.add(name);
    const requireRoom = (jobs: number): void => {
      if (cells.length + jobs > MAX_JOBS)
        throw fault(['matrices', at], `the plan has more than the limit of ${MAX_JOBS} jobs`);
    };
    requireRoom(1);
    let combinations: Flags[] = [{}];
    for (const flag of PLAN_FLAGS.filter((flag) => flag in matrix)) {
      const path = ['matrices', at, flag];
      const values = [matrix[flag]].flat().map(typed);
      if (values.length === 0) throw fault(path, 'an empty array would leave the matrix with no job');
      if (values.includes('')) throw fault(path, 'a value is empty; null leaves the flag out');
      if (new Set(values).size < values.length)
        throw fault(path, 'a value is repeated; an array makes one job of each, so write a list as "1,2,3"');
      requireRoom(combinations.length * values.length);
      combinations = combinations.flatMap((flags) =>
        values.map((value) => (value === undefined ? flags : { ...flags, [flag]: value })),
      );
    }
    for (const flags of combinations)
      cells.push({
        matrix: name,
        flags,
        located: locate(flags, dirname(file)),
        fault: (cause) => fault(['matrices', at], cause),
      });
  }
  return cells;
}

function typed(value: string | number | boolean | null | undefined): string | undefined {
  return value === null || value === false ? undefined : String(value).trim();
}

function locate(flags: Flags, folder: string): Flags {
  // The prefix keeps a file that is named `-` from meaning stdin.
  const path = (name: string): string => (isAbsolute(name) ? name : join(folder, name).replace(/^-$/, './-'));
  const { rules, config, 'next-config': next, from } = flags;
  return {
    ...flags,
    ...(rules && isRulesFile(rules) && { rules: path(rules) }),
    ...(config && { config: path(config) }),
    ...(next && { 'next-config': path(next) }),
    ...(from && { from: path(from) }),
  };
}
