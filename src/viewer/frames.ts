// What the page's script shows beside the diagram, step by step.
import { messageText, networkNotes } from '../trace/message-text.js';
import { openingOf, type Scene, scenesOf } from '../trace/scenes.js';
import { factsOf } from '../trace/server-text.js';
import type { TraceServer } from '../trace/trace-schema.js';
import { listOf } from '../trace/wording.js';
import { OPENING_TEXT, type Run } from './diagram.js';

export type Facts = Readonly<Record<string, string>>;

export interface Frame {
  readonly reason: string;
  /** What was received, sent and lost. */
  readonly details: readonly string[];
  /** For each server, an index into `cards`. */
  readonly cards: readonly number[];
}

export interface Film {
  readonly ids: readonly number[];
  /** Each distinct state once: most steps change one server, or none. */
  readonly cards: readonly Facts[];
  /** By step number. */
  readonly frames: readonly Frame[];
}

export function filmOf({ trace, ending, lastDetails = [] }: Run): Film {
  const indexes = new Map<string, number>();
  const cards: Facts[] = [];
  const cardOf = (server: TraceServer): number => {
    const facts = factsOf(server);
    const key = JSON.stringify(facts);
    const index = indexes.get(key) ?? cards.push(facts) - 1;
    indexes.set(key, index);
    return index;
  };
  const opening = openingOf(trace);
  const frames: Frame[] = [
    { reason: OPENING_TEXT, details: [], cards: opening.map(cardOf) },
    ...scenesOf(trace).map((scene) => ({
      reason: scene.reason,
      details: [...detailsOf(scene), ...(scene.number === trace.steps.length ? lastDetails : [])],
      cards: scene.after.map(cardOf),
    })),
  ];
  if (ending) frames.push({ ...frames[frames.length - 1], reason: ending, details: [] });
  return { ids: opening.map(({ id }) => id), cards, frames };
}

function detailsOf(scene: Scene): string[] {
  const { message, sent = [] } = scene.step;
  const receivers = new Map<string, number[]>();
  for (const { to, ...copy } of sent) {
    const text = messageText(copy);
    receivers.set(text, [...(receivers.get(text) ?? []), to]);
  }
  return [
    ...(message ? [`from ${message.from}: ${messageText(message)}`] : []),
    ...[...receivers].map(([text, ids]) => `to ${listOf(ids)}: ${text}`),
    ...networkNotes(scene),
  ];
}
