// What a diff has tried beyond the user's bounds, and what lies beyond the model.
import { NO_HAZARD } from '../../../../spec/bugs/causes.js';
import type { Diff, Rung, WiderStep } from '../../../documents/diff-schema.js';
import { type Block, paragraph, type Words } from '../../../render/blocks.js';
import { counted, grouped } from '../../../text/wording.js';
import { causeTitle } from '../../check/text/causes-text.js';
import { mixedRows } from './mixed-text.js';

const WIDER_RESULTS: Readonly<Record<WiderStep['result'], string>> = {
  same: 'every step agrees',
  different: 'DIFFERENT',
  unfinished: 'unfinished; no difference seen',
  sampled: 'random runs agree, which is no proof',
  'not-tried': 'not tried',
};

const CHANGES: Readonly<Record<Rung['causes'][number]['change'], string>> = {
  appears: 'APPEARS',
  goes: 'GOES',
  right: 'On the right, and perhaps on the left',
  left: 'On the left, and perhaps on the right',
  both: 'On both sides',
};

/** A heading and its rows, which a page lays out in its own way. */
export interface Listing {
  readonly title: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly Words[])[];
}

export function listingsOf(diff: Diff): Listing[] {
  return [
    widenedListing(diff),
    ladderListing(diff),
    causesListing(diff),
    mixedListing(diff),
    unmodelledListing(diff),
  ].filter(({ rows }) => rows.length > 0);
}

export function listingBlocks({ title, head, rows }: Listing): Block[] {
  return [paragraph(`${title}:`), { kind: 'table', head, rows }];
}

/** Whether a rung shows that the sides differ in a cause or a verdict. */
export function changesIn({ verdicts, causes }: Rung): boolean {
  return (
    causes.some(({ change }) => change === 'appears' || change === 'goes') ||
    verdicts.some(({ left, right }) => (left && right) || [left, right].includes('violated'))
  );
}

/** For the last line, which is all that some readers see. */
export function unfinishedText({ widened = [], ladder = [], same }: Diff): string {
  const open = [...(same === false ? [] : widened), ...ladder].filter(
    ({ result }) => result === 'unfinished' || result === 'not-tried',
  );
  return open.length === 0 ? '' : ` ${counted(open.length, 'further configuration')} did not finish.`;
}

/** The name of a configuration may have commas and an "and" of its own. */
export function namesText(names: readonly string[]): string {
  return names.join('; ');
}

function widenedListing({ widened = [], same }: Diff): Listing {
  // Once there is a difference, what was left undone no longer matters.
  const shown =
    same === false ? widened.filter(({ result }) => result === 'different' || result === 'same') : widened;
  return {
    title: 'The first bounds showed no difference, so wider ones were tried',
    head: ['with', 'flags', 'result'],
    rows: shown.map(({ name, flags, result }) => [name, [{ code: flags }], WIDER_RESULTS[result]]),
  };
}

function ladderListing({ ladder = [] }: Diff): Listing {
  const resultOf = (rung: Rung): string => {
    if (rung.result === 'not-tried') return 'not tried';
    const verdicts = rung.verdicts.map(
      ({ name, left, right }) => `${name}: ${left ?? 'not checked'} to ${right ?? 'not checked'}`,
    );
    const change = verdicts.join('; ') || (changesIn(rung) && 'a cause changes');
    return rung.result === 'finished' ? change || 'no change' : `unfinished; ${change || 'no change seen'}`;
  };
  return {
    title: 'Both sides were checked in these configurations',
    head: ['with', 'flags', 'result'],
    rows: ladder.map((rung) => [rung.name, [{ code: rung.flags }], resultOf(rung)]),
  };
}

function causesListing({ ladder = [] }: Diff): Listing {
  const all = ladder.flatMap(({ name: rung, causes }) => causes.map((cause) => ({ ...cause, rung })));
  const order = Object.keys(CHANGES);
  const rows = [...grouped(all, ({ change, property, name }) => `${change} ${property} ${name}`).values()]
    .sort(([a], [b]) => order.indexOf(a.change) - order.indexOf(b.change))
    .map((alike): Words[] => {
      const [cause] = alike;
      const title = cause.name === NO_HAZARD ? 'with no known hazard' : `by ${causeTitle(cause)}`;
      return [
        [{ code: cause.property }],
        `${CHANGES[cause.change]}, ${title}`,
        namesText(alike.map(({ rung }) => rung)),
      ];
    });
  return { title: 'The causes of violations there', head: ['property', 'cause', 'with'], rows };
}

function mixedListing(diff: Diff): Listing {
  return {
    title: 'The two sides were mixed in one ensemble',
    head: ['with', 'flags of check', 'result'],
    rows: mixedRows(diff),
  };
}

function unmodelledListing({ unmodelledFixes = [] }: Diff): Listing {
  return {
    title: 'Not compared, because no rule stands for them, are these fixes and perhaps others',
    head: ['ZOOKEEPER-', 'only on the', 'is about'],
    rows: unmodelledFixes.map(({ issues, side, says }) => [issues.join(', '), side, says]),
  };
}
