import { lacksQuorum, serves } from '../cluster/calm.js';
import { hasChanged, leftOnOldFile } from '../membership/change.js';
import { serverIds } from '../server/ensemble.js';
import { isEstablished } from '../server/roles.js';
import { ELECTION_PROPERTIES, hasHistory } from './election.js';
import { HANDSHAKE_PROPERTIES } from './handshake.js';
import { NO_SPLIT_BRAIN } from './oracle.js';
import type { Property } from './property.js';

/** The old ensemble agrees from the start, so here `all-agree` is about the new one. */
export const CHANGE_COMPLETES: Property = {
  name: 'all-agree',
  kind: 'sometimes',
  claim: 'Every server of the new ensemble goes by it, behind one established leader',
  test({ servers, setup }) {
    const { change, down } = setup;
    if (!change) return false;
    const ids = serverIds(change.to).filter((id) => !down.includes(id));
    const members = servers.filter(({ id }) => ids.includes(id));
    const leader = members.find(isEstablished);
    if (!leader || !members.every((view) => view === leader || serves(view, leader))) return false;
    if (leftOnOldFile(change, down).length === 0) return members.every((view) => hasChanged(view, change.to));
    // Those that keep the old file agree from the start, and what counts is that they still can at the end.
    const restarted = servers.filter(({ id }) => change.order?.includes(id));
    return restarted.every((view) => hasChanged(view, change.to)) && !lacksQuorum(leader, servers, setup);
  },
};

/** The other examples say nothing of a change. With one configuration the last two follow from the rest. */
export const MEMBERSHIP_PROPERTIES: readonly Property[] = [
  ...[...ELECTION_PROPERTIES, ...HANDSHAKE_PROPERTIES].filter(({ kind }) => kind === 'always'),
  CHANGE_COMPLETES,
  NO_SPLIT_BRAIN,
  {
    name: 'history-survives',
    kind: 'always',
    claim: 'What was committed before the run is still on some disk',
    test: ({ servers, setup }) => servers.some(({ disk }) => hasHistory(disk.log.base, setup)),
  },
];
