import { dirname, isAbsolute, join } from 'node:path';
import { MEBIBYTE } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { isRulesFile } from '../../../text/is-rules-file.js';
import { pathsIn } from '../../flags/values.js';
import { type Axes, PLAN_FLAGS, type PlanFlag, planSchema } from './plan-schema.js';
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
  readonly located: Omit<Flags, 'server-rules'> & { readonly 'server-rules'?: readonly string[] };
  /** An error that names the plan and this cell's matrix. */
  fault(cause: string): InputError;
}

/** Every combination of each matrix, case by case. `always` overrides the plan. */
export async function readPlan(file: string, always: { 'ignore-known'?: true } = {}): Promise<Cell[]> {
  const { value: plan, fault } = await readJson(file, planSchema, MEBIBYTE);
  const cells: Cell[] = [];
  const names = new Set<string>();
  for (const [at, { name = `Matrix ${at + 1}`, cases, ...shared }] of plan.matrices.entries()) {
    if (names.has(name)) throw fault(['matrices', at, 'name'], `another matrix is named "${name}"`);
    names.add(name);
    const seen = new Set<string>();
    for (const [index, own] of (cases ?? [{}]).entries()) {
      const place = cases ? ['matrices', at, 'cases', index] : ['matrices', at];
      const faultOf: Faults = (flag, cause) =>
        fault(flag === undefined ? place : [...(flag in own ? place : ['matrices', at]), flag], cause);
      for (const flags of combinationsOf(
        { ...shared, ...own, ...always },
        MAX_JOBS - cells.length,
        faultOf,
      )) {
        if (seen.has(JSON.stringify(flags))) throw faultOf(undefined, 'an earlier case has the same job');
        seen.add(JSON.stringify(flags));
        cells.push({
          matrix: name,
          flags,
          located: locate(flags, dirname(file), faultOf),
          fault: (cause) => faultOf(undefined, cause),
        });
      }
    }
  }
  return cells;
}

/** An error that names the line of a flag, or else of the matrix or its case. */
type Faults = (flag: PlanFlag | undefined, cause: string) => InputError;

/** In the order of `PLAN_FLAGS`: the rules change slowest. */
function combinationsOf(axes: Axes, room: number, fault: Faults): Flags[] {
  const requireRoom = (jobs: number): void => {
    if (jobs > room) throw fault(undefined, `the plan has more than the limit of ${MAX_JOBS} jobs`);
  };
  requireRoom(1);
  let combinations: Flags[] = [{}];
  for (const flag of PLAN_FLAGS.filter((flag) => flag in axes)) {
    const values = [axes[flag]].flat().map(typed);
    if (values.length === 0) throw fault(flag, 'an empty array would leave the matrix with no job');
    if (values.includes('')) throw fault(flag, 'a value is empty; null leaves the flag out');
    if (new Set(values).size < values.length)
      throw fault(flag, 'a value is repeated; an array makes one job of each, so write a list as "1,2,3"');
    requireRoom(combinations.length * values.length);
    combinations = combinations.flatMap((flags) =>
      values.map((value) => (value === undefined ? flags : { ...flags, [flag]: value })),
    );
  }
  return combinations;
}

function typed(value: string | number | boolean | null | undefined): string | undefined {
  return value === null || value === false ? undefined : String(value).trim();
}

function locate({ 'server-rules': list, ...flags }: Flags, folder: string, fault: Faults): Cell['located'] {
  // The prefix keeps a file that is named `-` from meaning stdin.
  const path = (name: string): string => (isAbsolute(name) ? name : join(folder, name).replace(/^-$/, './-'));
  const rulesPath = (name: string): string => (isRulesFile(name) ? path(name) : name);
  const { rules, 'next-rules': nextRules, config, 'next-config': next, from } = flags;
  return {
    ...flags,
    ...(rules && { rules: rulesPath(rules) }),
    // The list is split first, since the folder's name may have a comma.
    ...(list && { 'server-rules': itemsOf(list, fault).map(rulesPath) }),
    ...(nextRules && { 'next-rules': rulesPath(nextRules) }),
    ...(config && { config: path(config) }),
    ...(next && { 'next-config': path(next) }),
    ...(from && { from: path(from) }),
  };
}

function itemsOf(serverRules: string, fault: Faults): string[] {
  try {
    return pathsIn('server-rules', serverRules) ?? [];
  } catch (error) {
    throw error instanceof InputError ? fault('server-rules', error.message) : error;
  }
}
