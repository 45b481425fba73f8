/// <reference lib="dom" />
// These run in the browser. The page holds their compiled text, so they may use each other and nothing else.
import type { Card } from '../story.js';
import type { Frames } from './frames.js';

function startPage(): void {
  const views = [...document.querySelectorAll<HTMLElement>('[data-view]')];
  const players = new Map<HTMLElement, Stepper>();
  const key = find(document.body, '#key');
  const notice = Object.assign(make('p', 'callout bad'), { role: 'alert' });
  let shown: HTMLElement | undefined;
  let wayBack: { link: HTMLElement; top: number } | undefined;
  // The browser would scroll before the verdicts are shown again, while there is nothing to scroll.
  history.scrollRestoration = 'manual';

  const returnFrom = ({ dataset }: HTMLElement): void => {
    const leadsThere = ({ hash }: HTMLAnchorElement) =>
      new URLSearchParams(hash.slice(1)).get('trace') === dataset.view;
    if (wayBack) scrollTo(0, wayBack.top);
    (wayBack?.link ?? [...views[0].querySelectorAll('a')].find(leadsThere))?.focus();
    wayBack = undefined;
  };
  const follow = (): void => {
    const link = new URLSearchParams(location.hash.slice(1));
    const name = link.get('trace') ?? '';
    const named = views.find(({ dataset }) => dataset.view === name);
    const view = named ?? views[0];
    for (const other of views) other.hidden = other !== view;
    if (shown) players.get(shown)?.pause();
    notice.textContent = `No trace of this page goes by the name "${name}".`;
    if (named) notice.remove();
    else find(view, 'header').append(notice);
    if (shown && (shown !== view || !named)) find(view, 'h1').focus();
    if (shown && shown !== view && named === views[0]) returnFrom(shown);
    shown = view;
    if (!view.matches('.player')) return;
    const player = players.get(view) ?? startPlayer(view);
    players.set(view, player);
    player.show((named && Math.trunc(Number(link.get('step')))) || 0, 'center');
  };
  addEventListener('hashchange', follow);
  addEventListener('click', ({ target }) => {
    const link = (target as Element).closest('a');
    if (link?.closest('.overview')) wayBack = { link, top: scrollY };
    // A link to the step that is already in the address changes no hash, and should still scroll there.
    if (link?.hash === location.hash) follow();
  });
  addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !shown) return;
    const isOwnKey =
      (event.key === ' ' && document.activeElement?.matches('button')) ||
      (/Up|Down/.test(event.key) && document.activeElement?.matches('.cards, .now'));
    const name =
      event.key === ' ' ? 'Space' : event.key.replace(/^Arrow/, event.shiftKey ? 'Shift' : 'Arrow');
    if (name === '?') key.togglePopover();
    else if (isOwnKey || key.matches(':popover-open')) return;
    else if (name === 'Escape' && shown.dataset.view) location.hash = '';
    else if (players.get(shown)?.press(name)) event.preventDefault();
  });
  follow();
}

interface Stepper {
  show(step: number, block: ScrollLogicalPosition): void;
  /** False for a key that means nothing here. */
  press(key: string): boolean;
  pause(): void;
}

function startPlayer(view: HTMLElement): Stepper {
  const STEP_MS = 1200;
  const runs: Frames[] = JSON.parse(find(view, 'script').textContent ?? '');
  const slider = find<HTMLInputElement>(view, 'input');
  const [story, playButton] = [find(view, '.story'), find(view, '[data-key=Space]')];
  const panels = view.querySelectorAll('.panel');
  const last = Number(slider.max);
  let current = 0;
  let marked: Element[] = [];
  let linking = 0;
  let playing = 0;

  const show: Stepper['show'] = (step, block) => {
    clearTimeout(linking);
    current = Math.max(0, Math.min(last, step));
    slider.value = find(view, '.position b').textContent = String(current);
    for (const element of marked) element.removeAttribute('aria-current');
    marked = [...view.querySelectorAll(`[data-step="${current}"], [data-sent="${current}"]`)];
    for (const element of marked) element.setAttribute('aria-current', 'step');
    for (const [side, run] of runs.entries()) fillPanel(panels[side], run, current, runs[1 - side]);
    const left = story.scrollLeft;
    for (const row of marked.filter((element) => element.matches('li'))) row.scrollIntoView({ block });
    story.scrollTo(left, current === 0 ? 0 : story.scrollTop);
  };
  const play = (isOn: boolean): void => {
    clearTimeout(playing);
    playing = isOn ? window.setTimeout(() => move(current + 1, true), STEP_MS) : 0;
    playButton.ariaLabel = isOn ? 'Pause' : 'Play';
    playButton.title = `${playButton.ariaLabel} (Space)`;
    find(playButton, 'path').setAttribute('d', isOn ? 'M5 3v10M11 3v10' : 'M5 3l8 5-8 5z');
  };
  const move = (step: number, playsOn = false): void => {
    show(step, 'nearest');
    play(playsOn && current < last);
    const name = view.dataset.view;
    const link = new URLSearchParams({ ...(name && { trace: name }), step: String(current) });
    // Browsers refuse a flood of history calls, which a key held down would make.
    linking = window.setTimeout(() => view.hidden || history.replaceState(null, '', `#${link}`), 100);
  };
  const press: Stepper['press'] = (key) => {
    const strides: Record<string, number | undefined> = {
      ...{ ArrowLeft: -1, ArrowUp: -1, k: -1, PageUp: -10, Home: -Infinity },
      ...{ ArrowRight: 1, ArrowDown: 1, j: 1, PageDown: 10, End: Infinity },
    };
    const shifts: Record<string, ScrollToOptions | undefined> = {
      ...{ ShiftLeft: { left: -100 }, ShiftRight: { left: 100 } },
      ...{ ShiftUp: { top: -100 }, ShiftDown: { top: 100 } },
    };
    const [stride, shift] = [strides[key], shifts[key]];
    if (stride !== undefined) move(current + stride);
    else if (key === 'Space' && playing) play(false);
    else if (key === 'Space') move(current < last ? current + 1 : 0, true);
    else if (shift) story.scrollBy(shift);
    else if (key === 's') {
      view.classList.toggle('shows-right');
      move(current);
    } else return false;
    return true;
  };

  slider.addEventListener('input', () => move(slider.valueAsNumber));
  view.addEventListener('click', (event) => {
    const target = arrowAt(event) ?? (event.target as Element);
    const { key, step, sent } =
      target.closest<HTMLElement>('[data-key], [data-step], [data-sent]')?.dataset ?? {};
    if (key) press(key);
    if (step ?? sent) move(Number(step ?? sent));
  });
  return { show, press, pause: () => play(false) };
}

/** Arrows run close together, so a click goes to the nearest. One on a step's mark is meant for its row. */
function arrowAt({ target, clientX, clientY }: MouseEvent): Element | undefined {
  const pictures = [...((target as Element).closest('.steps')?.querySelectorAll('svg') ?? [])];
  const picture = pictures.find(({ clientWidth }) => clientWidth > 0);
  const pen = document.createElement('canvas').getContext('2d');
  if (!picture || !pen) return undefined;
  const { left, top } = picture.getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top];
  const isOnMark = (mark: SVGUseElement) =>
    Math.hypot(mark.x.baseVal.value - x, mark.y.baseVal.value - y) < 6;
  if ([...picture.querySelectorAll('use')].some(isOnMark)) return undefined;
  const paths = [...picture.querySelectorAll('.arrow path')];
  for (pen.lineWidth = 0.5; pen.lineWidth < 14; pen.lineWidth *= 1.5) {
    const hit = paths.find((path) => pen.isPointInStroke(new Path2D(path.getAttribute('d') ?? ''), x, y));
    if (hit) return hit;
  }
  return undefined;
}

/** `beside` is the other run of a pair. */
function fillPanel(panel: Element, run: Frames, step: number, beside: Frames | undefined): void {
  const frameOf = ({ steps }: Frames, at: number) => steps[Math.max(0, Math.min(at, steps.length - 1))];
  const cardOf = (of: Frames, at: number, lane: number): Card => of.cards[frameOf(of, at).cards[lane]];
  const { sentence, details, actor } = frameOf(run, step);
  const isShared = (text: string): boolean => !beside || frameOf(beside, step).details.includes(text);
  const lines = details.map((text) => make('p', isShared(text) ? '' : 'differs', text));
  find(panel, '.now').replaceChildren(make('p', 'reason', sentence), ...lines);
  const cards = run.names.map((name, lane) =>
    drawCard(
      name,
      cardOf(run, step, lane),
      cardOf(run, step - 1, lane),
      beside && cardOf(beside, step, lane),
    ),
  );
  find(panel, '.cards').replaceChildren(...cards);
  // The panel may not have room for every card, so the one that matters most is scrolled to last.
  const own = cards.filter((_, lane) => run.names[lane] === actor);
  const changed = [...cards, ...own].filter((card) => card.querySelector('mark'));
  for (const card of [...own, ...changed])
    for (const part of [card, card.querySelector('mark')]) part?.scrollIntoView({ block: 'nearest' });
}

function drawCard(name: string, card: Card, before: Card, beside: Card | undefined): HTMLElement {
  /** One part of the card, marked if the step changed it or if the other run differs there. */
  const value = (read: (of: Card) => string | undefined, prefix = ''): HTMLElement => {
    const [now, was] = [read(card), read(before)];
    const differs = beside && read(beside) !== now;
    const element = make(now === was ? 'span' : 'mark', differs ? 'differs' : '', prefix + now);
    if (was && now !== was) element.title = `was ${was}`;
    return element;
  };
  const { counter, facts = {}, table: [headings, ...rows] = [], lifeline = 'thin' } = card;
  const heading = make(
    'h3',
    '',
    make('b', '', name),
    value((of) => of.status),
  );
  if (counter) heading.append(value((of) => of.counter?.value, `${counter.name} `));
  const list = Object.keys(facts).map((label) => {
    const fact = value((of) => of.facts?.[label]);
    return make('div', '', make('dt', '', label), make('dd', '', fact));
  });
  const article = make('article', `card ${lifeline}`, heading, make('dl', '', ...list));
  if (!headings) return article;

  const head = headings.map((text) => Object.assign(make('th', '', text), { scope: 'col' }));
  const body = rows.map((cells, row) =>
    cells
      .map((_, column) => value((of) => of.table?.[row + 1]?.[column]))
      .map((cell) => make('td', '', cell)),
  );
  article.append(make('table', '', ...[head, ...body].map((cells) => make('tr', '', ...cells))));
  return article;
}

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function find<Found extends HTMLElement>(parent: Element, selector: string): Found {
  return parent.querySelector(selector) as Found;
}

export const PAGE_SCRIPT = `${[startPage, startPlayer, arrowAt, fillPanel, drawCard, make, find].join('\n')}\n${startPage.name}();`;
