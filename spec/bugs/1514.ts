import { leadsInAnyRound } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import type { Bug } from './bug.js';

export const leaderGoesBack: Bug = {
  issue: 1514,
  title: 'A server leads on the followers of an earlier round',
  fixedIn: '3.4.4',
  release: '3.4.4',
  fault: [layerOf(leadsInAnyRound)],
  property: {
    name: 'leader-keeps-round',
    kind: 'always',
    claim: 'No server goes back to an earlier round in order to lead',
    when: ({ before, after }) => after[0].state === 'LEADING' && after[0].round < before[0].round,
    test: () => false,
  },
  search: { zxids: ['1.1', '1.1', '1.1'], until: 'elected', giveUps: 1 },
};
