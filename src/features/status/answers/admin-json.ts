// The admin server's answers to /commands/srvr, stat, mntr and conf.
import { createScanner } from 'jsonc-parser';
import { type Place, quoted, refusal } from '../../config/zoo-cfg/warning.js';
import type { Answer } from './answer.js';
import { factsOf } from './fields.js';

/** Where the object that begins at `start` ends. `curl` adds no newline, so anything may follow it at once. */
export function endOfObject(text: string, start: number, place: Place): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const token = text[scanner.getTokenOffset()];
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return scanner.getPosition();
  }
  throw refusal(place, 'the JSON that begins here is cut short');
}

/** Undefined for the answer to another command, such as `ruok`. */
export function adminAnswer(json: string, place: Place): Answer | undefined {
  const { server_stats: stats, error, ...rest } = parseObject(json, place);
  if (typeof error === 'string' && typeof rest.command === 'string') {
    if (error.includes('not currently serving')) return { facts: { mode: 'not-serving' } };
    return { facts: { mode: 'silent', cause: `its admin server said ${quoted(error)}` } };
  }
  const entries = Object.entries({ ...rest, ...(typeof stats === 'object' && stats) });
  const plain = entries.filter(([, value]) => typeof value !== 'object');
  const facts = factsOf(new Map(plain.map(([name, value]) => [name, String(value)])), place);
  if (facts.mode) return { command: stats ? 'srvr' : 'mntr', facts };
  return facts.id === undefined ? undefined : { command: 'conf', facts };
}

function parseObject(json: string, place: Place): Record<string, unknown> {
  try {
    // A zxid may have more digits than a double holds.
    return JSON.parse(json.replace(/("last_processed_zxid"\s*:\s*)(-?\d+)/, '$1"$2"'));
  } catch {
    throw refusal(place, 'the JSON that begins here is not valid');
  }
}
