// Real servers that serve clients, with nothing held back unless a run asks for it.
import { majorityEnsemble, type ServerId } from '../../../../spec/server/ensemble.js';
import { InputError } from '../../../text/input-error.js';
import { RealEnsemble } from '../../live/servers/real-ensemble.js';
import type { Supervisor } from '../../live/servers/supervisor.js';
import { RealSession } from './real-session.js';

const ELECTION_SECONDS = 60;
/** As long as at the start, so that no follower is dropped while its packets are held back. */
const TICK_MS = 1_000_000;

export class RealService {
  private readonly sessions = new Map<string, RealSession>();
  private runs = 0;

  private constructor(
    readonly real: RealEnsemble,
    readonly leader: ServerId,
    readonly followers: readonly ServerId[],
  ) {
    real.supervisor.onEvent = ([kind, name, word, text = '']) =>
      this.sessions.get(name)?.hear(kind, word, text);
  }

  /** A stall takes five servers: the leader and the client's new server must be no quorum. */
  static during<Result>(
    supervisor: Supervisor,
    { canStall, keep }: { readonly canStall: boolean; readonly keep?: string },
    work: (service: RealService) => Promise<Result>,
  ): Promise<Result> {
    const conditions = {
      ensemble: majorityEnsemble(canStall ? 5 : 3),
      until: 'established',
      hasGlobalSessions: true,
    } as const;
    return RealEnsemble.during(supervisor, conditions, keep, async (real) => {
      for (const id of real.ids) {
        await real.wipe(id);
        await real.start(id);
      }
      await real.letGo(TICK_MS);
      const leader = await supervisor.waitFor(ELECTION_SECONDS, async () => {
        const states = await Promise.all(real.ids.map((id) => real.running.get(id)?.state()));
        return (
          states.every((state) => state?.serving) &&
          real.ids[states.findIndex((state) => state?.state === 'LEADING')]
        );
      });
      if (!leader)
        throw new InputError(
          `${supervisor.build.jar}: its servers did not all serve within ${ELECTION_SECONDS} s`,
        );
      return work(
        new RealService(
          real,
          leader,
          real.ids.filter((id) => id !== leader),
        ),
      );
    });
  }

  /** The path of a znode that no earlier run has used. */
  newRoot(): string {
    return `/flecheck-run-${++this.runs}`;
  }

  /** It takes the place of any earlier session of that name. */
  newSession(name: string, root: string): RealSession {
    const session = new RealSession(this.real.supervisor, name, root);
    this.sessions.set(name, session);
    return session;
  }

  portOf(server: ServerId): number {
    return this.real.portsOf(server).client;
  }

  /** Nothing can commit until `resume`, since the leader's packets reach only this follower. */
  stallAllBut(follower: ServerId): void {
    for (const id of this.followers) if (id !== follower) this.real.links.get(id)?.delayLeader();
  }

  get hasStalledWrite(): boolean {
    return [...this.real.links.values()].some(({ waiting }) =>
      waiting.leader.some(({ type }) => type === 'PROPOSAL'),
    );
  }

  resume(): void {
    for (const link of this.real.links.values()) link.relay();
  }
}
