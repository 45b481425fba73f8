import { printable } from '../../text/printable.js';

/** HTML that is safe to insert. Only `html` makes it from a file's text, and escapes that on the way. */
export interface Markup {
  readonly source: string;
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** Every value is text unless it is `Markup`. Attributes must be in double quotes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { source: parts.map((part, at) => part.replace(/\n\s+/g, '\n') + sourceOf(values[at])).join('') };
}

function sourceOf(content: Content): string {
  if (content === undefined || content === false) return '';
  if (typeof content !== 'object')
    return printable(String(content)).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return 'source' in content ? content.source : content.map(sourceOf).join('');
}

/** Data for the page's script. With no `<` in it, nothing in it can end its element. */
export function jsonScript(data: unknown): Markup {
  const json = JSON.stringify(data, (_, value) => (typeof value === 'string' ? printable(value) : value));
  return { source: `<script type="application/json">${json.replaceAll('<', '\\u003c')}</script>` };
}

export function factList(facts: Readonly<Record<string, Content>>): Markup {
  const rows = Object.entries(facts).map(
    ([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`,
  );
  return html`<dl class="facts">${rows}</dl>`;
}

export function table(headings: readonly string[], rows: readonly Markup[]): Markup {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  return html`<table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table>`;
}

export function listSection(heading: string, items: readonly Content[]): Content {
  return items.length > 0 && html`<h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** The URL fragment of a view, which the page's script reads back. */
export function linkTo(view: string, step?: number): string {
  const parts = {
    ...(view && { trace: printable(view) }),
    ...(step !== undefined && { step: String(step) }),
  };
  return `#${new URLSearchParams(parts)}`;
}
