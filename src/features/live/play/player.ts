import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, ActionName } from '../../../../spec/cluster/action.js';
import {
  type Cluster,
  movesBesidesDeliveries,
  perform,
  type Transition,
} from '../../../../spec/cluster/cluster.js';
import type { Performer, Walk } from '../../../../spec/cluster/walk.js';
import { nextTaskOf } from '../../../../spec/replication/learner-sync.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { isLearner } from '../../../../spec/server/roles.js';
import type { Envelope } from '../../../../spec/server/vote.js';
import type { Zxid } from '../../../../spec/server/zxid.js';
import type { RealEnsemble } from '../servers/real-ensemble.js';
import { boot } from './boot.js';
import { packetDifferences, serverDifferences, voteDifferences } from './compare.js';
import { type Controls, type Drive, STEP_SECONDS } from './controls.js';
import { Departure, type Difference, type LeftOut } from './departure.js';
import { deliver, poll } from './election-steps.js';
import { packetsOf } from './expected-packets.js';
import { giveUp } from './give-up.js';
import {
  ackEpoch,
  ackNewLeader,
  answerEpoch,
  chooseSync,
  reportEpoch,
  storeEpoch,
  sync,
  upToDate,
} from './handshake-steps.js';
import { stepsDownAtTick, tickAndStay, writeOracleFile } from './oracle-steps.js';
import { owedStep } from './owed-steps.js';
import { canLogLate, FINER_DRIVES } from './replication-steps.js';
import { wireDifferences } from './wire-differences.js';
import { ackWrite, log, write } from './write-steps.js';

const LAST_PAUSE_MS = 100;

const DRIVES: Partial<Record<ActionName, Drive>> = {
  start: boot,
  restart: boot,
  crash: ({ real }, { action }) => real.kill(action.server),
  wipe: ({ real }, { action }) => real.wipe(action.server),
  deliver,
  'give-up': (controls, transition) =>
    giveUp(controls, transition.action.server, stepsDownAtTick(transition)),
  finalize: (controls, { action }) => poll(controls, action.server, 'expire'),
  timeout: (controls, { action }) => poll(controls, action.server, 'expire'),
  'report-epoch': reportEpoch,
  'answer-epoch': answerEpoch,
  'ack-epoch': ackEpoch,
  sync,
  'store-history': log,
  'store-epoch': storeEpoch,
  'ack-new-leader': ackNewLeader,
  'up-to-date': upToDate,
  write,
  log,
  'ack-write': ackWrite,
  grant: writeOracleFile,
  revoke: writeOracleFile,
  tick: tickAndStay,
};

export interface TakeOptions {
  readonly performer?: Performer;
  /** Whether a learner is going to give up, and not to crash. Every one may, unless this is given. */
  readonly givesUpLater?: (id: ServerId) => boolean;
}

interface Hooks {
  readonly onStep?: () => void;
  /** Brings the servers to where all of the run's `resume` steps set them down, and compares them there. */
  readonly stagePast?: () => Promise<void>;
}

/** Takes each step on the spec and on real servers, and compares the two after it. */
export class Player {
  /** How many steps the servers have taken as the spec does. */
  agreed = 0;

  /** `past` is the history from before the run. The servers must be as the walk's cluster has them. */
  constructor(
    readonly controls: Controls,
    readonly walk: Walk,
    readonly past: readonly Zxid[],
    private readonly hooks: Hooks = {},
  ) {}

  get real(): RealEnsemble {
    return this.controls.real;
  }

  /**
   * Null if the spec cannot take the action. Steps that real servers owe are taken first, and a sync goes by the
   * real leader's choice. A step that the servers take differently is the walk's last when the `Departure` is thrown.
   */
  async take(action: Action, options: TakeOptions = {}): Promise<Transition | null> {
    const { performer = perform, givesUpLater = () => true } = options;
    const attempt = (next: Action): Transition | null => performer(this.walk.cluster, next, this.walk.setup);
    const modes = this.syncModes(action);
    if (modes.length === 0 && !attempt(action)) return null;
    if (action.action === 'log-late' && !canLogLate(this.controls, attempt(action))) return null;
    const owed = owedStep(action, this.walk, this.real, givesUpLater);
    if (owed) {
      await this.take(owed, { givesUpLater });
      return this.take(action, options);
    }

    const chosen = modes.length > 0 ? await chooseSync(this.controls, action.server) : undefined;
    const isOffered = modes.length === 0 || modes.includes(chosen);
    const transition = attempt({
      ...action,
      ...(modes.length > 0 && { mode: isOffered ? chosen : modes[0] }),
    });
    if (!transition) return null;
    this.walk.record(transition);
    if (!isOffered) {
      const [spec, jar] = [modes.join(' or '), chosen ?? 'none'].map((text) => text.toUpperCase());
      throw new Departure([
        { server: action.peer ?? action.server, what: `sync of ${action.server}`, spec, jar },
      ]);
    }
    await this.drive(transition);
    return transition;
  }

  /** Waits until every server is as the spec has it, and has sent just this since the last comparison. */
  async compare(votes: readonly Envelope[] = [], leftOut?: LeftOut): Promise<void> {
    const { real, controls } = this;
    let differences: Difference[] = [];
    const agrees = async (): Promise<boolean> => {
      differences = await this.stateDifferences(this.walk.cluster);
      // No waiting can mend bytes that have been sent.
      const wrongBytes = wireDifferences(real, this.walk.cluster, this.walk.setup);
      if (wrongBytes.length > 0) throw new Departure(wrongBytes);
      differences.push(
        ...voteDifferences(votes, real.votes.fresh),
        ...packetDifferences(controls.expected, real.freshPackets),
      );
      if (differences.length > 0) return false;
      // Whatever else is still on its way shows up in the next comparison.
      [real.votes.fresh, real.votes.freshOpenings, real.freshPackets, controls.expected] = [[], [], [], []];
      return true;
    };
    if (!(await real.supervisor.waitFor(leftOut ? 0 : STEP_SECONDS, agrees)))
      throw new Departure(differences, leftOut);
  }

  /** The last step has no next comparison, in which anything that it sent too much would show. */
  async finish(): Promise<void> {
    await sleep(LAST_PAUSE_MS);
    await this.compare();
  }

  private async drive(transition: Transition): Promise<void> {
    if (transition.action.action !== 'resume') await this.driveServers(transition);
    else if (this.agreed === 0) await this.hooks.stagePast?.();
    this.agreed++;
    this.hooks.onStep?.();
  }

  private async driveServers(transition: Transition): Promise<void> {
    const { controls } = this;
    const { action, step } = transition;
    if (step.event.kind === 'decided') controls.logged.delete(action.server);
    const drive =
      (this.walk.setup.until === 'replicated' && FINER_DRIVES[action.action]) || DRIVES[action.action];
    const leftOut = await drive?.(controls, transition, this.walk.setup);
    controls.expected.push(...packetsOf(transition, this.past));
    // Nothing holds a learner between its snapshot and its log, so it is compared once it has written both.
    const { view } = step.server;
    if (isLearner(view) && nextTaskOf(view) === 'store-history') return;
    // All that the model leaves out happens in a learner, so it never excuses what a leader has sent.
    const isLeaderWrong = packetDifferences(controls.expected, this.real.freshPackets).some(
      ({ server }) => server === action.peer,
    );
    await this.compare(step.sent, leftOut && !isLeaderWrong ? leftOut : undefined);
  }

  private async stateDifferences({ servers }: Cluster): Promise<Difference[]> {
    return (await Promise.all(servers.map((server) => serverDifferences(server, this.real)))).flat();
  }

  /** The modes that the spec offers for this action, if it is a sync that is possible now. */
  private syncModes({ action, server: id }: Action): Action['mode'][] {
    const { cluster, setup } = this.walk;
    const server = action === 'sync' && cluster.servers.find(({ view }) => view.id === id);
    return server
      ? movesBesidesDeliveries(cluster, server, setup).flatMap(({ action: { mode } }) => mode ?? [])
      : [];
  }
}
