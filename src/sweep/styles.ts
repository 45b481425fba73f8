import { columns } from '../text/columns.js';
import { printable } from '../text/printable.js';

/** How the blocks of a sweep's result are written. Every argument may hold a user's text. */
export interface Style {
  readonly heading: (title: string, command: string) => string;
  /** The first row is the header. */
  readonly table: (rows: readonly (readonly string[])[]) => string;
  readonly paragraph: (text: string) => string;
  readonly item: (lead: string, command: string, details: readonly string[]) => string;
}

const lines = (texts: readonly string[]): string => texts.map(printable).join('\n');

const text: Style = {
  heading: (title, command) => printable(`${title}: ${command}`),
  table: (rows) => columns(rows.map((cells) => cells.map(printable))).join('\n'),
  paragraph: printable,
  item: (lead, command, details) =>
    lines([lead, `  ${command}`, ...details.map((detail) => `    ${detail}`)]),
};

const markdown: Style = {
  heading: (title, command) => `## ${escaped(title)}\n\n${code(command)}`,
  table: ([header, ...rows]) =>
    [header, header.map(() => '---'), ...rows]
      .map((cells) => `| ${cells.map(escaped).join(' | ')} |`)
      .join('\n'),
  paragraph: escaped,
  item: (lead, command, details) =>
    [`${lead} ${code(command)}`, ...details.map((detail) => `- ${escaped(detail)}`)].join('\n'),
};

export const STYLES = { text, markdown };

function escaped(words: string): string {
  return printable(words).replace(/[\\`*_[\]<>|&~#$@]/g, '\\$&');
}

/** The fence is longer than any run of backticks inside. */
function code(command: string): string {
  const longest = (command.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${printable(command)}${fence}`;
}
