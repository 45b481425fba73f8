import { type FlecheckDocument, type HeldTrace, tracesOf } from '../../documents/document.js';
import { InputError } from '../../text/input-error.js';

/** The trace of this name. With no name: a report's first failure, or else the document's first trace. */
export function pickTrace(document: FlecheckDocument, source: string, name?: string): HeldTrace {
  const traces = tracesOf(document);
  if (traces.length === 0) throw new InputError(`${source}: it holds no trace`);
  const failure =
    document.format === 'flecheck-report'
      ? document.properties.find(({ fails, trace }) => fails && trace)?.name
      : undefined;
  const picked = traces.find((held) => held.name === (name ?? failure ?? traces[0].name));
  if (picked) return picked;
  throw new InputError(`--trace: ${source} has no trace ${name}, only ${namesOf(traces)}`);
}

export function namesOf(traces: readonly HeldTrace[]): string {
  return traces.map(({ name }) => name).join(', ');
}
