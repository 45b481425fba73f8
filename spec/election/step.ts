import type { ElectionEvent } from './events.js';
import type { Quorum } from './quorum.js';
import type { ElectionRules } from './rules.js';
import type { Server } from './server.js';
import type { Envelope } from './vote.js';

export interface ElectionContext {
  readonly rules: ElectionRules;
  readonly quorum: Quorum;
}

export interface ElectionStep {
  readonly server: Server;
  readonly sent: readonly Envelope[];
  readonly event: ElectionEvent;
}
