import type { Line } from './line.js';

// biome-ignore format: the ensemble, the model, and the past
export const SETTING_NAMES = [
  'servers', 'voters', 'observers', 'group', 'weight', 'oracle',
  'rules', 'network', 'until',
  'disk', 'established', 'down', 'committed',
] as const;
export type SettingName = (typeof SETTING_NAMES)[number];

/** The lines that describe where a story starts. Their order has no meaning, so they are read by name. */
export class Settings {
  private readonly lines = new Map<SettingName, Line[]>(SETTING_NAMES.map((name) => [name, []]));

  add(name: SettingName, line: Line): void {
    this.lines.get(name)?.push(line);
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
