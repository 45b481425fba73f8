import { InputError } from '../text/input-error.js';
import type { Diff } from './diff-schema.js';
import type { Report } from './report-schema.js';
import type { Trace } from './trace-schema.js';

/** What `show` opens. `format` tells them apart. */
export type FlecheckDocument = Trace | Report | Diff;

export const SIDES = ['left', 'right'] as const;

export interface HeldTrace {
  /** What `--trace` and a page's links call it: a property, `PROPERTY/CAUSE` or `elected/2`, or in a diff `left`, `left/NAME` or `mixed/PROPERTY/CAUSE`. */
  readonly name: string;
  /** If the trace does not say what it shows. */
  readonly title?: string;
  /** Where it is in the document's JSON. */
  readonly path: readonly PropertyKey[];
  readonly trace: Trace;
}

export function tracesOf(document: FlecheckDocument): HeldTrace[] {
  switch (document.format) {
    case 'flecheck-trace':
      return [{ name: document.property ?? 'trace', path: [], trace: document }];
    case 'flecheck-report':
      return [
        ...document.properties.flatMap(({ name, trace }, index) =>
          trace ? [{ name, path: ['properties', index, 'trace'], trace }] : [],
        ),
        // The first cause has the property's own trace.
        ...document.properties.flatMap(({ name, causes = [] }, index) =>
          causes
            .map((cause, at) => ({
              name: `${name}/${cause.name}`,
              path: ['properties', index, 'causes', at, 'trace'],
              trace: cause.trace,
            }))
            .slice(1),
        ),
        ...(document.leaderTraces ?? []).map(({ stage, server, trace }, index) => ({
          name: `${stage}/${server}`,
          title: `Server ${server} is ${stage}`,
          path: ['leaderTraces', index, 'trace'],
          trace,
        })),
      ];
    case 'flecheck-diff': {
      const { trace, rightTrace } = document;
      const ofReports = SIDES.flatMap((side) =>
        tracesOf(document[side]).map((held) => ({
          ...held,
          name: `${side}/${held.name}`,
          path: [side, ...held.path],
        })),
      );
      return [
        ...(trace ? [{ name: 'left', path: ['trace'], trace }] : []),
        ...(rightTrace ? [{ name: 'right', path: ['rightTrace'], trace: rightTrace }] : []),
        ...ofReports,
        ...mixedTracesOf(document),
      ];
    }
  }
}

/** Many mixes may have one fault, and the first stands for them all. */
export function mixedTracesOf({ mixed = [] }: Diff): HeldTrace[] {
  const all = mixed.flatMap(({ faults }, index) =>
    faults.flatMap(({ property, cause, trace }, at) =>
      trace && cause
        ? [{ name: `mixed/${property}/${cause.name}`, path: ['mixed', index, 'faults', at, 'trace'], trace }]
        : [],
    ),
  );
  return all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
}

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
