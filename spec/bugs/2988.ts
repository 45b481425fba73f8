import { anyCandidate } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

/** `Learner.findLeader` then finds nobody, and the server throws a NullPointerException. */
export const followsStranger: Bug = {
  issue: 2988,
  title: 'A server follows one that its own file does not list',
  fixedIn: '3.4.13',
  release: '3.4.13',
  fault: [layerOf(anyCandidate)],
  property: {
    name: 'knows-its-leader',
    kind: 'always',
    claim: 'A server decides only for a voter of its own configuration',
    when: ({ event }) => event.kind === 'decided',
    test: ({ setup }, change) =>
      change?.after.every((view) => setup.contextOf(view).quorum.voters.includes(view.proposal.leader)) ??
      true,
  },
  search: { ensemble: { voters: [1, 2], observers: [] }, nextServers: 3, rolling: true },
};
