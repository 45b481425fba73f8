// Blocks of prose and tables that are laid out either for a terminal or as Markdown.
import { columns } from '../text/columns.js';
import { printable } from '../text/printable.js';
import { WIDTH, wrap } from '../text/wording.js';

const INDENT = '  ';
const NARROWEST_COLUMN = 30;

/** Whatever a user wrote is `code`. In a pull request it then cannot be markup, a link or a mention. */
export type Words = string | readonly (string | { readonly code: string })[];

export type Block =
  | { readonly kind: 'paragraph'; readonly words: Words }
  | { readonly kind: 'list'; readonly items: readonly Words[] }
  | { readonly kind: 'facts'; readonly facts: Readonly<Record<string, Words>> }
  | {
      readonly kind: 'table';
      readonly head: readonly string[];
      readonly rows: readonly (readonly Words[])[];
    };

export const paragraph = (words: Words): Block => ({ kind: 'paragraph', words });

/** Each section is a run of blocks that belong together. */
export function asText(sections: readonly (readonly Block[])[]): string {
  return `${sections.map((blocks) => blocks.flatMap(textLines).join('\n')).join('\n\n')}\n`;
}

export function asMarkdown(heading: Words, sections: readonly (readonly Block[])[]): string {
  const blocks = sections.flat().map((block) => markdownLines(block).join('\n'));
  return `${[`### ${markdown(heading)}`, ...blocks].join('\n\n')}\n`;
}

export function plain(words: Words): string {
  return printable(
    [words].flat().reduce<string>((text, part) => text + (typeof part === 'string' ? part : part.code), ''),
  );
}

function textLines(block: Block): string[] {
  switch (block.kind) {
    case 'paragraph':
      return wrap(plain(block.words), WIDTH);
    case 'list':
      return block.items.map((item) => INDENT + plain(item));
    case 'facts':
      return columns(Object.entries(block.facts).map(([name, fact]) => [`${name}:`, plain(fact)]));
    case 'table':
      return tableLines([block.head, ...block.rows].map((row) => row.map(plain)));
  }
}

/** The first column is kept whole, and the others share what is left of a line. */
function tableLines(rows: readonly (readonly string[])[]): string[] {
  const others = rows[0].length - 1;
  const first = Math.max(...rows.map(([label]) => label.length));
  const width = Math.max(NARROWEST_COLUMN, Math.floor((WIDTH - INDENT.length - first) / others) - 2);
  const lines = rows.flatMap(([label, ...rest]) => {
    const cells = [[label], ...rest.map((cell) => wrap(cell, width))];
    const depth = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: depth }, (_, at) => cells.map((cell) => cell[at] ?? ''));
  });
  return columns(lines).map((line) => INDENT + line);
}

function markdownLines(block: Block): string[] {
  const row = (cells: readonly Words[]): string => `| ${cells.map(markdown).join(' | ')} |`;
  switch (block.kind) {
    case 'paragraph':
      return [markdown(block.words)];
    case 'list':
      return block.items.map((item) => `- ${markdown(item)}`);
    case 'facts':
      return Object.entries(block.facts).map(([name, fact]) => `- **${name}:** ${markdown(fact)}`);
    case 'table':
      return [row(block.head), `${'|---'.repeat(block.head.length)}|`, ...block.rows.map(row)];
  }
}

function markdown(words: Words): string {
  return [words]
    .flat()
    .map((part) =>
      typeof part === 'string' ? printable(part).replace(/[\\`*_[\]<>|~&$#]/g, '\\$&') : code(part.code),
    )
    .join('');
}

/** Backticks cannot hold a backtick, nor in a table a bar. A character reference is text anywhere. */
function code(text: string): string {
  const shown = printable(text);
  if (/^[\w./:,-]+( [\w./:,-]+)*$/.test(shown)) return `\`${shown}\``;
  return `<code>${shown.replace(/[^\p{L}\p{N} ,/-]/gu, (character) => `&#${character.codePointAt(0)};`)}</code>`;
}
