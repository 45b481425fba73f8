import { layerOf } from '../releases/old-rules.js';
import { shortNotificationIsFatal } from '../releases/old-wire.js';
import { type Bug, OWN_RULES } from './bug.js';

/** It was reported for messages that were cut short. To a reader of 3.5, every notification of 3.4.5 is one. */
export const receiverDies: Bug = {
  issue: 3769,
  title: 'A short notification kills the receiver thread',
  fixedIn: '3.5.8',
  release: '3.5.8',
  fault: [layerOf(shortNotificationIsFatal)],
  property: {
    name: 'receiver-lives',
    kind: 'always',
    claim: "No notification ends a server's receiver thread",
    test: ({ servers }) => servers.every(({ deaf }) => !deaf),
  },
  search: { serverRules: [OWN_RULES, OWN_RULES, '3.4.5'], zxids: ['1.1', '1.1', '1.1'], until: 'elected' },
};
