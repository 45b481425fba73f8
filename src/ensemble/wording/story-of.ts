import type { Trace } from '../../documents/trace-schema.js';
import { headingOf } from '../../render/phrases.js';
import type { Step, Story } from '../../render/story.js';
import { storyText } from '../../render/text.js';
import { arrowsOf } from './arrows.js';
import { connectionChanges, hostLines } from './connection-text.js';
import { handledText, networkNotes, trafficDetails } from './message-text.js';
import { openingHostsOf, openingOf, type Scene, scenesOf } from './scenes.js';
import { cellOf, diskChanges, endParagraphs, smallChanges } from './server-text.js';
import { traceFacts } from './summary.js';
import { CHANGE_VOCABULARY, MARKS, VOCABULARY } from './vocabulary.js';

export function renderTraceText(trace: Trace, { color = false } = {}): string {
  return storyText(storyOf(trace), { color });
}

/** A trace of ZooKeeper's servers, in the form that every renderer shows. */
export function storyOf(trace: Trace): Story {
  const { config, loop, searchFrom, calmFrom } = trace;
  const [opening, openingHosts, scenes] = [openingOf(trace), openingHostsOf(trace), scenesOf(trace)];
  const { after = opening, hosts = [] } = scenes.at(-1) ?? {};
  const milestonesAt = (index: number): string[] => {
    if (index === calmFrom) return ['faults stop, and the calm schedule begins'];
    return index === searchFrom && index > 0 ? ['the search begins here'] : [];
  };
  return {
    ...headingOf(trace),
    facts: traceFacts(trace),
    columns: after.map((server, lane) => ({
      name: String(server.id),
      kind: config.observers.includes(server.id) ? 'observer' : 'server',
      label: `server ${server.id}`,
      atEnd: [...endParagraphs(server), ...(hosts[lane] ? hostLines(hosts[lane]) : [])],
    })),
    steps: [
      {
        sentence: 'Every server is down, on the disk that it starts with',
        cells: opening.map((server) => cellOf(server, openingHosts)),
      },
      ...scenes.map((scene, index) => ({ ...stepOf(scene), milestones: milestonesAt(index) })),
    ],
    // Rounds and epochs may rise from one pass to the next, which changes nothing that the rules do.
    cycle: loop === undefined ? undefined : { from: loop + 1, caveat: 'up to a shift of rounds and epochs' },
    vocabulary: config.change ? CHANGE_VOCABULARY : VOCABULARY,
  };
}

function stepOf(scene: Scene): Step {
  const { step, reason, before, after, hostsBefore, hosts } = scene;
  return {
    sentence: reason,
    actor: String(step.server),
    peer: (step.message?.from ?? step.peer)?.toString(),
    cells: after.map((server, lane) => {
      const wrote = diskChanges(before[lane], server).length > 0 ? 'disk' : undefined;
      return {
        ...cellOf(server, hosts),
        changes: smallChanges(before[lane], server),
        mark: (server.id === step.server && MARKS[step.action]) || wrote,
      };
    }),
    arrows: arrowsOf(scene),
    message: handledText(step),
    notes: networkNotes(scene),
    details: trafficDetails(scene),
    changes: connectionChanges(hostsBefore, hosts),
  };
}
