import type { Trace, TraceStep } from '../../documents/trace-schema.js';
import { headingOf } from '../../render/phrases.js';
import type { Cell, Step, Story } from '../../render/story.js';
import { storyText } from '../../render/text.js';
import { arrowsOf } from './arrows.js';
import { connectionChanges, hostLines } from './connection-text.js';
import { type FullStep, fullStepsOf, openingOf } from './full-steps.js';
import { handledText, networkNotes, trafficDetails } from './message-text.js';
import { cellOf, diskChanges, endParagraphs, smallChanges } from './server-text.js';
import { withServerRules } from './story-rules.js';
import { traceFacts } from './summary.js';
import { MARKS, vocabularyOf } from './vocabulary.js';

export function renderTraceText(trace: Trace, { color = false } = {}): string {
  return storyText(storyOf(trace), { color });
}

/** A trace of ZooKeeper's servers, in the form that every renderer shows. */
export function storyOf(trace: Trace): Story {
  const { config, loop, searchFrom, calmFrom } = trace;
  const [opening, fullSteps] = [openingOf(trace), fullStepsOf(trace)];
  const { servers, hosts } = fullSteps.at(-1)?.after ?? opening;
  const milestonesAt = (index: number): string[] => {
    if (index === calmFrom) return ['faults stop, and the calm schedule begins'];
    return index === searchFrom && index > 0 ? ['the search begins here'] : [];
  };
  const cells = opening.servers.map((server) => cellOf(server, opening.hosts));
  const steps: Step[] = [{ sentence: 'Every server is down, on the disk that it starts with', cells }];
  for (const [index, fullStep] of fullSteps.entries())
    steps.push(stepOf(fullStep, steps[index], milestonesAt(index)));
  const story: Story = {
    ...headingOf(trace),
    facts: traceFacts(trace),
    columns: servers.map((server, lane) => ({
      name: String(server.id),
      kind: config.observers.includes(server.id) ? 'observer' : 'server',
      label: `server ${server.id}`,
      atEnd: [...endParagraphs(server), ...(hosts[lane] ? hostLines(hosts[lane]) : [])],
    })),
    steps,
    // Rounds and epochs may rise from one pass to the next, which changes nothing that the rules do.
    cycle: loop === undefined ? undefined : { from: loop + 1, caveat: 'up to a shift of rounds and epochs' },
    vocabulary: vocabularyOf(config),
  };
  return withServerRules(story, trace);
}

function stepOf(fullStep: FullStep, previous: Step, milestones: string[]): Step {
  const { step, before, after, packet, packetsSent } = fullStep;
  const cells = after.servers.map((server, lane): Cell => {
    const wrote = diskChanges(before.servers[lane], server).length > 0 ? 'disk' : undefined;
    const mark = (server.id === step.server && MARKS[step.action]) || wrote;
    return { changes: smallChanges(before.servers[lane], server), mark, ...cellOf(server, after.hosts) };
  });
  return {
    sentence: step.reason ?? bareReason(step),
    actor: String(step.server),
    peer: (step.message?.from ?? step.peer)?.toString(),
    cells,
    milestones,
    arrows: arrowsOf(fullStep),
    message: handledText(step),
    notes: [...(packet ? [`sent at step ${packet.sentAt + 1}`] : []), ...networkNotes(fullStep)],
    details: trafficDetails(fullStep),
    changes: [
      ...packetsSent,
      ...after.hosts.flatMap(({ id }, lane) => connectionChanges(id, previous.cells[lane], cells[lane])),
    ],
  };
}

/** A trace from elsewhere may give no reasons. This says what was done, and does not guess why. */
function bareReason({ action, server, message }: TraceStep): string {
  const phrases: Partial<Record<TraceStep['action'], string>> = {
    start: 'starts',
    deliver: `receives a message from ${message?.from}`,
    finalize: 'ends its wait',
    timeout: 'times out',
    crash: 'crashes',
    'give-up': 'gives up',
    wipe: 'loses its disk',
  };
  return `${server} ${phrases[action] ?? `takes the step ${action}`}`;
}
