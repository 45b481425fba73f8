import { serves } from '../cluster/calm.js';
import { observes } from '../membership/activation.js';
import { adoptsConfigWhenDecided } from '../releases/old-election.js';
import { layerOf } from '../releases/old-rules.js';
import { isEstablished } from '../server/roles.js';
import type { Bug } from './bug.js';

export const observerKeepsItsRole: Bug = {
  issue: 2212,
  title: 'An observer hears of its promotion by a notification, and goes on observing',
  fixedIn: '3.5.1',
  release: '3.5.1',
  fault: [layerOf(adoptsConfigWhenDecided)],
  property: {
    name: 'role-fits-config',
    kind: 'always',
    claim: 'A server that observes an established leader is an observer in its own configuration',
    test: ({ servers }) =>
      servers
        .filter((view) => view.state === 'OBSERVING' && view.disk.config && !observes(view))
        .every((view) => !servers.some((leader) => isEstablished(leader) && serves(view, leader))),
  },
  search: { ensemble: { voters: [1, 2], observers: [3] }, nextServers: 3, leader: 2, giveUps: 1 },
};
