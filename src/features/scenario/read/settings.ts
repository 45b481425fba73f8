import type { Line } from './line.js';

// biome-ignore format: the ensemble, its change, the model, and the past
export const SETTING_NAMES = [
  'servers', 'voters', 'observers', 'group', 'weight', 'oracle',
  'next-servers', 'next-voters', 'next-observers', 'next-group', 'next-weight', 'rolling', 'joiners', 'order',
  'rules', 'server-rules', 'next-rules', 'network', 'wildcard-addresses', 'until',
  'disk', 'established', 'down', 'committed',
] as const;
export type SettingName = (typeof SETTING_NAMES)[number];

/** The lines that describe where a scenario starts. Their order has no meaning, so they are read by name. */
export class Settings {
  private readonly lines = new Map<SettingName, Line[]>(SETTING_NAMES.map((name) => [name, []]));

  add(name: SettingName, line: Line): void {
    this.lines.get(name)?.push(line);
  }

  /** The earliest line that has one of these names, unread. */
  first(...names: SettingName[]): Line | undefined {
    return names
      .flatMap((name) => this.lines.get(name) ?? [])
      .sort((a, b) => a.number - b.number)
      .at(0);
  }

  each<Value>(name: SettingName, read: (line: Line) => Value): Value[] {
    return (this.lines.get(name) ?? []).map((line) => {
      const value = read(line);
      line.end();
      return value;
    });
  }

  one<Value>(name: SettingName, read: (line: Line) => Value): Value | undefined {
    const [first, second] = this.lines.get(name) ?? [];
    second?.fail(`"${name}" was already given on line ${first.number}`);
    return this.each(name, read).at(0);
  }
}
