import { type FlecheckDocument, tracesOf } from '../../documents/document.js';
import { storyOf } from '../../ensemble/wording/story-of.js';
import { vocabularyOf } from '../../ensemble/wording/vocabulary.js';
import { drawPage, storyPage } from '../../render/html/page.js';
import { playerOf } from '../../render/html/player.js';
import { conclusionOf } from '../check/text/report-text.js';
import { reportOverview } from '../check/text/report-view.js';
import { differencePlayer, diffOverview, diffTitle } from '../diff/text/diff-view.js';

/** One page that needs nothing else. That of a report or a diff opens on the verdicts. */
export function renderHtml(document: FlecheckDocument): string {
  if (document.format === 'flecheck-trace') return storyPage(storyOf(document));
  const isDiff = document.format === 'flecheck-diff';
  // A diff's own two traces, which lie at its top level, are shown together.
  const players = tracesOf(document)
    .filter(({ path }) => path.length > 1)
    .map(({ name, path, title, trace }) => {
      const story = storyOf(trace);
      const place = path[0] === 'mixed' ? ' in a mix' : ` on the ${String(path[0])}`;
      return playerOf(name, { ...story, title: (title ?? story.title) + (isDiff ? place : '') });
    });
  const contents = { players, vocabulary: vocabularyOf((isDiff ? document.left : document).config) };
  if (!isDiff)
    return drawPage({ ...contents, title: conclusionOf(document), overview: reportOverview(document) });
  const difference = differencePlayer(document);
  if (difference) players.unshift(difference);
  return drawPage({ ...contents, title: diffTitle(document), overview: diffOverview(document, difference) });
}
