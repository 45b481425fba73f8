import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { LeaderSession } from '../../../../spec/server/session.js';
import type { Candidate, PeerState } from '../../../../spec/server/vote.js';
import type { Zxid } from '../../../../spec/server/zxid.js';
import { Jvm } from '../../java/jvm.js';
import { HOST } from '../../java/member-settings.js';
import { Conversation, type ServerBuild, type Supervisor } from './supervisor.js';

/** Where a thread can be held. java/Holds.java has the method of each. */
export type Place =
  | 'poll'
  | 'receiver'
  | 'report'
  | 'accept'
  | 'epoch'
  | 'sync'
  | 'append'
  | 'flush'
  | 'ack'
  | 'end'
  | 'send-ack'
  | 'apply';

export interface Hold {
  readonly number: string;
  readonly thread: string;
  readonly place: Place;
  /** For `poll`, `loop` or `wait`. For `sync`, the port of the learner's link. For `append`, the zxid. */
  readonly detail?: string;
}

/** What java/PeerState.java reads. */
export interface RealState {
  readonly state: PeerState;
  readonly round: number;
  readonly proposal: Candidate;
  readonly vote: Candidate;
  readonly lastZxid: Zxid;
  readonly appliedZxids: readonly Zxid[];
  readonly committedLogZxids: readonly Zxid[];
  /** How many votes wait for the receiver thread, and how many for the election loop. */
  readonly received: number;
  readonly queued: number;
  readonly serving: boolean;
  /** It is shutting down, and waits for its logging thread to empty its queue. */
  readonly draining: boolean;
  /** A leader of 3.4 that gives up waiting for ACKs of NEWLEADER sleeps for a tick before it looks again. */
  readonly pausing: boolean;
  /** `QuorumOracleMaj.needOracle`. It is true for a server that has no oracle, as in the spec. */
  readonly needOracle: boolean;
  readonly ticks: number;
  /** It leads, and is in the wait of its ping loop. */
  readonly awaitsPing: boolean;
  readonly leader: {
    /** How many followers it forwards to. */
    readonly forwarding: number;
    readonly phase: LeaderSession['phase'];
    readonly epoch: number;
    /** Null once a quorum has acknowledged NEWLEADER. */
    readonly counted: readonly ServerId[] | null;
    readonly outstanding: readonly { readonly zxid: Zxid; readonly acks: readonly ServerId[] }[];
    readonly toBeAppliedZxids: readonly Zxid[];
  } | null;
}

/** One life of one server: a JVM under the supervisor's debugger. java/Launcher.java lists its commands. */
export class ServerProcess extends Conversation {
  holds: Hold[] = [];
  /** Logging threads that have outlived their sessions. */
  readonly lateThreads = new Set<string>();
  /** ZooKeeper has refused to boot, or has chosen to exit. */
  isDown = false;

  constructor(
    readonly name: string,
    readonly build: ServerBuild,
    private readonly supervisor: Supervisor,
  ) {
    super(
      new Jvm(build, {
        main: 'Launcher',
        // The server calls the debugger, so that it has no debugging port that others could call.
        flags: [`-agentlib:jdwp=transport=dt_socket,suspend=y,address=${HOST}:${supervisor.debugPort}`],
        detached: true,
        onEvent: () => {
          this.isDown = true;
        },
      }),
    );
  }

  /** Null if it is down. */
  async state(): Promise<RealState | null> {
    try {
      const answer = await this.ask('state');
      // Zxids come as strings, since a double cannot hold every one.
      return JSON.parse(answer, (_key, value) =>
        /^-?\d+$/.test(typeof value === 'string' ? value : '') ? BigInt(value) : value,
      );
    } catch (error) {
      if (this.isDown) return null;
      throw error;
    }
  }

  /** The holds of the threads that belong to its present session, or with `late` of those that do not. */
  holdsOf(age: 'present' | 'late'): Hold[] {
    return this.holds.filter(({ thread }) => this.lateThreads.has(thread) === (age === 'late'));
  }

  heldAt(place: Place, detail?: string): Hold | undefined {
    return this.holdsOf('present').find(
      (hold) => hold.place === place && (detail ?? hold.detail) === hold.detail,
    );
  }

  /** With `expire`, a held poll comes back empty, as it does when its time is up. */
  async release(hold: Hold, how: 'release' | 'expire' = 'release'): Promise<void> {
    this.holds = this.holds.filter((other) => other !== hold);
    await this.supervisor.ask(how, this.name, hold.number);
  }
}
