// What `replay --live` and `run --live` have in common.

import { readdir } from 'node:fs/promises';
import { makeFolder, requireRoomIn } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import type { JarOptions } from '../java/jvm.js';
import type { RulesSource } from '../rules/load-rules.js';
import type { RulesChoice } from '../rules/load-run-rules.js';
import { Departure, type Difference, LEFT_OUT } from './play/departure.js';
import { type Ending, letGo } from './play/ending.js';
import type { PlayOptions } from './play/on-servers.js';
import type { Detour, PlanPlayer } from './play/plan-player.js';
import type { JarChoice, Versions } from './servers/lineup.js';

export interface LiveOptions extends JarOptions {
  /** A release or a rules file. The jar's own release unless given. */
  readonly rules?: RulesSource;
  /** A new or empty folder, for each server's log and data. */
  readonly keep?: string;
  /** Aborting it stops the servers, and rejects with its reason. */
  readonly signal?: AbortSignal;
  /** Called after each step that real servers have taken. */
  readonly onProgress?: (progress: { readonly steps: number; readonly seconds: number }) => void;
}

/** The same, where servers may differ in their builds and rules. One of `jar` and `serverJars` is needed. */
export interface MixedLiveOptions extends Omit<LiveOptions, 'jar'>, JarChoice, RulesChoice {}

/** What happened on whole servers. */
export interface LiveRun extends Versions {
  /** How many steps they took as the spec does. */
  readonly steps: number;
  readonly detours: readonly Detour[];
  /** Where they left the run. `leftOut` is present if the model is known to lack what they did. */
  readonly departure: {
    readonly step: number;
    readonly differences: readonly Difference[];
    readonly leftOut?: string;
  } | null;
  /** Null if they were not let go, having left the run. */
  readonly ending: Ending | null;
}

/** Refuses now a folder that could not take the servers' files later. */
export async function playOptionsOf({ keep, onProgress }: MixedLiveOptions): Promise<PlayOptions> {
  if (keep !== undefined) {
    await makeFolder(keep);
    if ((await readdir(keep)).length > 0) throw new InputError(`--keep: ${keep} is not empty`);
    await requireRoomIn(keep, keep);
  }
  const began = performance.now();
  let steps = 0;
  return {
    keep,
    onStep: () => onProgress?.({ steps: ++steps, seconds: (performance.now() - began) / 1000 }),
  };
}

/** `play` says whether the run has come to its end, and the servers are to be let go. */
export async function liveRunOf(
  versions: Versions,
  plan: PlanPlayer,
  play: () => Promise<boolean>,
): Promise<LiveRun> {
  const { player, detours } = plan;
  try {
    const isOver = await play();
    await player.finish();
    const ending = isOver ? await letGo(player) : null;
    return { ...versions, steps: player.agreed, detours, departure: null, ending };
  } catch (error) {
    if (!(error instanceof Departure)) throw error;
    const { differences, leftOut } = error;
    const departure = { step: plan.step, differences, ...(leftOut && { leftOut: LEFT_OUT[leftOut] }) };
    return { ...versions, steps: player.agreed, detours, departure, ending: null };
  }
}
