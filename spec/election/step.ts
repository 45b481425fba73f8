import type { Quorum } from '../server/quorum.js';
import type { Server } from '../server/server.js';
import type { Envelope } from '../server/vote.js';
import type { ElectionEvent } from './events.js';
import type { ElectionRules } from './rules.js';

export interface ElectionContext {
  readonly rules: ElectionRules;
  readonly quorum: Quorum;
}

export interface ElectionStep {
  readonly server: Server;
  readonly sent: readonly Envelope[];
  readonly event: ElectionEvent;
}
