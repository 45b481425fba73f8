import type { Diff } from './diff-schema.js';
import type { Report } from './report-schema.js';
import type { Trace } from './trace-schema.js';

/** What `show` opens. `format` tells them apart. */
export type FlecheckDocument = Trace | Report | Diff;

export interface HeldTrace {
  /** What `--trace` and a page's links call it: a property, or in a diff `left`, `right` or `left/PROPERTY`. */
  readonly name: string;
  /** Where it is in the document's JSON. */
  readonly path: readonly PropertyKey[];
  readonly trace: Trace;
}

export function tracesOf(document: FlecheckDocument): HeldTrace[] {
  switch (document.format) {
    case 'flecheck-trace':
      return [{ name: document.property ?? 'trace', path: [], trace: document }];
    case 'flecheck-report':
      return document.properties.flatMap(({ name, trace }, index) =>
        trace ? [{ name, path: ['properties', index, 'trace'], trace }] : [],
      );
    case 'flecheck-diff': {
      const { trace, rightTrace } = document;
      const ofReports = (['left', 'right'] as const).flatMap((side) =>
        tracesOf(document[side]).map((held) => ({
          name: `${side}/${held.name}`,
          path: [side, ...held.path],
          trace: held.trace,
        })),
      );
      return [
        ...(trace ? [{ name: 'left', path: ['trace'], trace }] : []),
        ...(rightTrace ? [{ name: 'right', path: ['rightTrace'], trace: rightTrace }] : []),
        ...ofReports,
      ];
    }
  }
}
