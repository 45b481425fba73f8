import type { Story } from '../story.js';
import { drawDiagram, type Run } from './diagram.js';
import { framesOf } from './frames.js';
import { KEY_BUTTON } from './key.js';
import { factList, html, jsonScript, linkTo, type Markup } from './markup.js';
import { legend } from './symbols.js';

export interface Player {
  /** Its name in links. Empty if the page is this one trace. */
  readonly view: string;
  readonly title: string;
  /** Stays in view, below the title. */
  readonly banner?: Markup;
  readonly intro: Markup;
  /** One run, or two that are stepped together. */
  readonly runs: readonly Run[];
  readonly keyStep?: number;
}

export function playerOf(view: string, story: Story): Player {
  const { title, claim, facts, keyStep } = story;
  const callout =
    keyStep &&
    html`<p class="callout ${keyStep.isExample ? '' : 'bad'}">
      <a href="${linkTo(view, keyStep.step)}">${keyStep.label} at step ${keyStep.step}</a>${keyStep.text && `: ${keyStep.text}`}</p>`;
  const intro = html`${callout}${factList({ Claim: claim, ...facts })}`;
  return { view, title, intro, runs: [{ story }], keyStep: keyStep?.step };
}

/** The controls, the summary and diagrams in a pane that scrolls, and a panel that the script fills. */
export function drawPlayer({ view, title, banner, intro, runs, keyStep }: Player): Markup {
  const frames = runs.map(framesOf);
  const last = Math.max(...frames.map(({ steps }) => steps.length - 1));
  const nodes = `${runs[0].story.vocabulary?.node ?? 'node'}s`;
  const button = (key: string, name: string, icon: string): Markup =>
    html`<button type="button" data-key="${key}" aria-label="${name}" title="${name} (${key})">
      <svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg></button>`;
  return html`<section class="player ${runs.length > 1 ? 'pair' : ''}" data-view="${view}" hidden>
    <header>
      ${view && html`<a class="back" href="#" title="Escape">← All verdicts</a>`}
      <h1 tabindex="-1">${title}</h1>
      <div class="controls">
        ${button('Home', 'First step', 'M4 3v10M12 3L7 8l5 5')}
        ${button('ArrowLeft', 'Previous step', 'M10 3L5 8l5 5')}
        ${button('Space', 'Play', 'M5 3l8 5-8 5z')}
        <input type="range" min="0" max="${last}" value="0" aria-label="Step">
        ${button('ArrowRight', 'Next step', 'M6 3l5 5-5 5')}
        ${button('End', 'Last step', 'M12 3v10M4 3l5 5-5 5')}
        <span class="position">Step <b>0</b> of ${last}</span>
        ${runs.length > 1 && html`<button type="button" data-key="s" title="Other side (s)">Other side</button>`}
        ${KEY_BUTTON}
      </div>
      ${banner}
    </header>
    <div class="story" tabindex="0" role="region" aria-label="Summary and steps">
      <div class="intro">${intro}${legend(runs.map(({ story }) => story))}</div>
      <div class="runs">${runs.map((run) => drawDiagram(run, keyStep))}</div>
    </div>
    <aside aria-label="The ${nodes} after this step">
      ${runs.map(
        ({ caption }) => html`<div class="panel">${caption && html`<h2>${caption}</h2>`}
          <div class="now" aria-live="polite"></div>
          <div class="cards" tabindex="0" role="group" aria-label="${nodes[0].toUpperCase() + nodes.slice(1)}"></div></div>`,
      )}
    </aside>
    ${jsonScript(frames)}
  </section>`;
}
