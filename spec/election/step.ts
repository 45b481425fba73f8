import type { OracleContext } from '../oracle/verifier.js';
import type { Server } from '../server/server.js';
import type { Envelope } from '../server/vote.js';
import type { ElectionEvent } from './events.js';
import type { ElectionRules } from './rules.js';

export interface ElectionContext extends OracleContext {
  readonly rules: ElectionRules;
}

export interface ElectionStep {
  readonly server: Server;
  readonly sent: readonly Envelope[];
  readonly event: ElectionEvent;
}
