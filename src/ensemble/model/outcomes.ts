import type { Change } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import type { LeaderTrace } from '../../documents/report-schema.js';
import { idText } from '../wording/values.js';

/** What an operator could see of one server: `1:FOLLOWING/1/3`. An outcome is one of these for each. */
export function outcomePart(view: View): string {
  return isRunning(view)
    ? `${view.id}:${view.state}/${view.round}/${idText(view.proposal.leader)}`
    : `${view.id}:DOWN`;
}

export function leadersIn(outcome: string): ServerId[] {
  return [...outcome.matchAll(/(\S+):LEADING/g)].map(([, id]) => Number(id));
}

/** The same outcomes with each server under a new name. `ids` is in the order of an outcome's parts. */
export function renameOutcomes(
  outcomes: Iterable<string>,
  ids: readonly ServerId[],
  rename: (id: ServerId) => ServerId,
): string[] {
  const renamed = new Map<string, string>();
  const renamePart = (part: string): string => {
    const text =
      renamed.get(part) ?? part.replace(/^-?\d+|(?<=\/)-?\d+$/g, (id) => String(rename(Number(id))));
    renamed.set(part, text);
    return text;
  };
  const sources = ids.map((id) => ids.findIndex((source) => rename(source) === id));
  return Array.from(outcomes, (outcome) => {
    const parts = outcome.split(' ');
    return sources.map((at) => renamePart(parts[at])).join(' ');
  });
}

export type Win = Omit<LeaderTrace, 'trace'>;

/** No property's name has a slash. */
export const winName = ({ stage, server }: Win): string => `${stage}/${server}`;

/** The name of the witness that ends with this step, if the step elects or establishes a leader. */
export function winIn({ event, after }: Change): string | undefined {
  const { id: server, state } = after[after.length - 1];
  if (event.kind === 'established') return winName({ stage: 'established', server });
  return event.kind === 'decided' && state === 'LEADING' ? winName({ stage: 'elected', server }) : undefined;
}

/** The leader that this win establishes, if it is of that kind. */
export function establishedBy(win: string): ServerId | undefined {
  const [stage, server] = win.split('/');
  return stage === 'established' ? Number(server) : undefined;
}
