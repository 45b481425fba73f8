// What the text, the page and Mermaid all say alike.
import { counted } from '../text/wording.js';
import type { Arrow, Column, KeyStep, Story } from './story.js';

/** What a trace says of itself. `loop` is the index, from 0, of the step that begins its cycle. */
interface Finding {
  readonly property: string | null;
  readonly kind?: 'always' | 'eventually' | 'sometimes';
  readonly claim?: string;
  readonly diagnosis?: string;
  readonly loop?: number;
  readonly steps: readonly { readonly reason?: string }[];
}

/** The heading of a story about a counterexample, an example, or a run that is about no property. */
export function headingOf(finding: Finding): Pick<Story, 'title' | 'claim' | 'keyStep'> {
  const { property, kind, claim, steps } = finding;
  const isExample = kind === 'sometimes';
  const verdict = kind ? ` is ${isExample ? 'possible' : 'violated'}` : '';
  const keyStep = keyStepOf(finding);
  return {
    title: property === null ? `A run of ${counted(steps.length, 'step')}` : property + verdict,
    claim,
    keyStep: keyStep && { ...keyStep, isExample },
  };
}

function keyStepOf({ property, kind, diagnosis, loop, steps }: Finding): KeyStep | undefined {
  const step = steps.length;
  if (loop !== undefined) {
    const cycle = `steps ${loop + 1} to ${step} repeat for ever`;
    return { label: 'Cycles', step: loop + 1, text: diagnosis ? `${cycle}. ${diagnosis}` : cycle };
  }
  if (property === null && diagnosis === undefined) return undefined;
  const labels = { always: 'Goes wrong', eventually: 'Gets stuck', sometimes: 'Happens' };
  return { label: kind ? labels[kind] : 'Ends', step, text: diagnosis ?? steps.at(-1)?.reason };
}

export function keyStepText({ label, step, text }: KeyStep): string {
  return `${label} at step ${step}${text ? `: ${text}` : ''}`;
}

export const CYCLE_BEGINS = 'the cycle begins';

export function cycleEndText({ from, caveat }: NonNullable<Story['cycle']>): string {
  return `back to step ${from}${caveat ? `, ${caveat}` : ''}`;
}

export function labelOf({ name, kind, label }: Column): string {
  return label ?? (kind ? `${kind} ${name}` : name);
}

/** The kind of a message that does not simply arrive, which its label then names. */
export function oddityOf({ kind }: Arrow): string | undefined {
  return kind && ['again', 'late', 'stray', 'lost'].includes(kind) ? kind : undefined;
}
