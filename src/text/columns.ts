/** Each row as a line, with its cells padded so that they line up. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

/** Each fact on a line, after its name. */
export function factLines(facts: Readonly<Record<string, string>>): string[] {
  return columns(Object.entries(facts).map(([name, fact]) => [`${name}:`, fact]));
}
