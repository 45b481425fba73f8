/// <reference lib="dom" />
// These run in the browser. The page holds their compiled text, so they may use each other and nothing else.
import type { Facts, Film, Table } from './frames.js';

function startPage(): void {
  const views = [...document.querySelectorAll<HTMLElement>('[data-view]')];
  const players = new Map<HTMLElement, Stepper>();
  let shown: HTMLElement | undefined;

  const follow = (): void => {
    const link = new URLSearchParams(location.hash.slice(1));
    const view = views.find(({ dataset }) => dataset.view === (link.get('trace') ?? '')) ?? views[0];
    for (const other of views) other.hidden = other !== view;
    if (shown && shown !== view) find(view, 'h1').focus();
    shown = view;
    if (!view.matches('.player')) return;
    const player = players.get(view) ?? startPlayer(view);
    players.set(view, player);
    player.show(Math.trunc(Number(link.get('step'))) || 0, 'center');
  };
  addEventListener('hashchange', follow);
  // A link to the step that is already in the address changes no hash, and should still scroll there.
  addEventListener('click', ({ target }) => {
    if ((target as Element).closest('a')?.hash === location.hash) follow();
  });
  addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !shown) return;
    if (event.key === 'Escape' && shown.dataset.view) location.hash = '';
    else if (players.get(shown)?.press(event.key)) event.preventDefault();
  });
  follow();
}

interface Stepper {
  show(step: number, block: ScrollLogicalPosition): void;
  /** False for a key that means nothing here. */
  press(key: string): boolean;
}

function startPlayer(view: HTMLElement): Stepper {
  const films: Film[] = JSON.parse(find(view, 'script').textContent ?? '');
  const slider = find<HTMLInputElement>(view, 'input');
  const panels = view.querySelectorAll('.panel');
  let current = 0;
  let marked: Element[] = [];
  let linking = 0;

  const show: Stepper['show'] = (step, block) => {
    clearTimeout(linking);
    current = Math.max(0, Math.min(Number(slider.max), step));
    slider.value = find(view, '.position b').textContent = String(current);
    for (const element of marked) element.removeAttribute('aria-current');
    marked = [...view.querySelectorAll(`[data-step="${current}"], [data-sent="${current}"]`)];
    for (const element of marked) element.setAttribute('aria-current', 'step');
    for (const [side, film] of films.entries()) fillPanel(panels[side], film, current, films[1 - side]);
    if (current === 0) find(view, '.story').scrollTo(0, 0);
    else marked.find((element) => element.matches('li'))?.scrollIntoView({ block });
  };
  const move = (step: number): void => {
    show(step, 'nearest');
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
    const stride = strides[key];
    // The panel may need the vertical keys to scroll.
    if (stride === undefined || (/Up|Down/.test(key) && document.activeElement?.matches('aside')))
      return false;
    move(current + stride);
    return true;
  };

  slider.addEventListener('input', () => move(slider.valueAsNumber));
  view.addEventListener('click', ({ target }) => {
    const { key, step } = (target as Element).closest<HTMLElement>('[data-key], [data-step]')?.dataset ?? {};
    if (key) press(key);
    if (step) move(Number(step));
  });
  return { show, press };
}

function fillPanel(panel: Element, film: Film, step: number, beside: Film | undefined): void {
  const frameOf = ({ frames }: Film, at: number) => frames[Math.max(0, Math.min(at, frames.length - 1))];
  const factsOf = (of: Film, at: number, lane: number): Facts => of.cards[frameOf(of, at).cards[lane]];
  const { reason, details } = frameOf(film, step);
  const isShared = (text: string): boolean => !beside || frameOf(beside, step).details.includes(text);
  const lines = details.map((text) => make('p', isShared(text) ? '' : 'differs', text));
  find(panel, '.now').replaceChildren(make('p', 'reason', reason), ...lines);
  const cards = film.ids.map((id, lane) =>
    drawCard(
      id,
      factsOf(film, step, lane),
      factsOf(film, step - 1, lane),
      beside && factsOf(beside, step, lane),
    ),
  );
  const tableOf = (of: Film | undefined, at: number, lane: number): Table | undefined =>
    of?.tables?.[frameOf(of, at).tables?.[lane] ?? 0];
  for (const [lane, card] of cards.entries()) {
    const table = tableOf(film, step, lane);
    if (table) card.append(drawTable(table, tableOf(film, step - 1, lane), tableOf(beside, step, lane)));
  }
  find(panel, '.cards').replaceChildren(...cards);
}

function drawCard(id: number, facts: Facts, before: Facts, beside: Facts | undefined): HTMLElement {
  const value = (label: string, prefix = ''): HTMLElement => {
    const changed = facts[label] !== before[label];
    const element = make(changed ? 'mark' : 'span', '', prefix + facts[label]);
    if (changed && before[label]) element.title = `was ${before[label]}`;
    if (beside && beside[label] !== facts[label]) element.className = 'differs';
    return element;
  };
  const { role, round, ...rest } = facts;
  const rows = Object.keys(rest).map((label) =>
    make('div', '', make('dt', '', label), make('dd', '', value(label))),
  );
  const heading = make(
    'h3',
    '',
    make('b', '', String(id)),
    value('role'),
    round ? value('round', 'round ') : '',
  );
  return make('article', `card ${role.split(',')[0]}`, heading, make('dl', '', ...rows));
}

function drawTable(
  [headings, ...rows]: Table,
  before: Table | undefined,
  beside: Table | undefined,
): HTMLElement {
  const cell = (text: string, row: number, column: number): HTMLElement => {
    const was = before?.[row][column] ?? text;
    const differs = beside && beside[row][column] !== text;
    const element = make(was === text ? 'span' : 'mark', differs ? 'differs' : '', text);
    if (was !== text) element.title = `was ${was}`;
    return make('td', '', element);
  };
  return make(
    'table',
    '',
    make('tr', '', ...headings.map((text) => Object.assign(make('th', '', text), { scope: 'col' }))),
    ...rows.map((cells, at) => make('tr', '', ...cells.map((text, column) => cell(text, at + 1, column)))),
  );
}

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function find<Found extends HTMLElement>(parent: Element, selector: string): Found {
  return parent.querySelector(selector) as Found;
}

export const PAGE_SCRIPT = `${[startPage, startPlayer, fillPanel, drawCard, drawTable, make, find].join('\n')}\n${startPage.name}();`;
