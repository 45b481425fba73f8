import { BadValue, javaTrim } from './java-text.js';
import type { Setting } from './settings.js';
import { quoted, refusal, type Warning, warningAt } from './warning.js';

/** Runs a parser, and gives what it refuses a file, a line and a key. */
export function atSetting<T>(setting: Setting, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
    const key = /^[\w.+-]{1,80}$/.test(setting.key) ? setting.key : quoted(setting.key);
    throw refusal(setting, `${key}: ${error.message}`);
  }
}

/** Parses a value as written or, with a warning, without the comment, quotes or spaces that ZooKeeper trips on. */
export function readValue<T>(setting: Setting, parse: (value: string) => T, warnings: Warning[]): T {
  try {
    return parse(setting.value);
  } catch (error) {
    if (!(error instanceof BadValue)) throw error;
  }
  const [bare] = setting.value.split(/#|\s(?:!|\/\/)/, 1);
  const tidy = unquoted(bare)
    .split(/([:;|])/)
    .map((part) => javaTrim(part).trim())
    .join('');
  const value = atSetting(setting, () => parse(tidy));
  const cause = obstacle(setting.value, bare, tidy);
  const message = `ZooKeeper refuses ${setting.key} because of ${cause}; read here as ${quoted(tidy)}`;
  warnings.push(warningAt(setting, 'refused-spelling', message));
  return value;
}

function obstacle(written: string, bare: string, tidy: string): string {
  if (bare !== written) return 'the inline comment';
  if (unquoted(bare) !== bare.trim()) return 'the quotes';
  return bare.trimEnd() === tidy ? 'the trailing space' : 'the spaces in its value';
}

export function unquoted(text: string): string {
  const trimmed = text.trim();
  return /^(["']).*\1$/s.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}
