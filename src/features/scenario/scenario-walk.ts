import { type CalmRun, settle, startOfCalm } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Reach } from '../../../spec/cluster/calm.js';
import { coldCluster, type Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { ELECTION_PROPERTIES } from '../../../spec/properties/election.js';
import { worldOf } from '../../../spec/properties/property.js';
import type { Disk } from '../../../spec/server/disk.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Server } from '../../../spec/server/server.js';
import type { Envelope } from '../../../spec/server/vote.js';
import { deliverStray } from '../../ensemble/traces/replay.js';

// Each step of a trace lists every server with its tallies and writes. These limits keep it to one JSON text.
const MAX_STEPS = 10_000;
const MAX_STEPS_OF_MANY = 5_000;
const MANY_SERVERS = 9;
const MAX_WRITES = 100;

/** A command that is well formed, and cannot be carried out where it stands. */
export class Impossible extends Error {}

/** A scenario as far as it has been run: its steps, and the partition that is in force. */
export class ScenarioWalk extends Walk {
  /** The indexes of the deliveries of messages that no server sent. */
  strays: number[] = [];
  sides: readonly (readonly ServerId[])[] = [];
  /** How the last `settle` ended, until another step is taken. `loop` is an index into `transitions`. */
  calm: Pick<CalmRun, 'end' | 'loop'> | undefined;

  constructor(setup: Setup, disks: readonly Disk[]) {
    super(coldCluster(setup, disks), setup);
  }

  readonly reach: Reach = (a, b) => this.sides.every((side) => side.includes(a) === side.includes(b));

  serverOf(id: ServerId): Server {
    return this.cluster.servers[this.setup.ids.indexOf(id)];
  }

  inject({ to, message }: Envelope): void {
    if (!this.take({ action: 'deliver', server: to, message }, deliverStray))
      throw new Impossible(`${to} is down`);
    this.strays.push(this.transitions.length - 1);
  }

  /** A calm schedule that runs out of steps adds no step. */
  settle(): void {
    // On `fifo` the links are served in the order that `recovers` uses. On `any` that would lose their
    // messages.
    const start = this.setup.network === 'fifo' ? startOfCalm(this.cluster, this.setup) : this.cluster;
    const { end, loop, transitions } = settle(start, this.setup, this.reach);
    const from = this.transitions.length;
    if (end !== 'out-of-steps') for (const transition of transitions) this.record(transition);
    const isOver = end === 'stuck' && this.setup.until === 'elected' && this.allAgree();
    this.calm = { end: isOver ? 'settled' : end, loop: loop === undefined ? undefined : from + loop };
  }

  /** Takes these actions in the place of every step from this index on. A delivery that was made up stays so. */
  retake(from: number, actions: readonly Action[]): void {
    const [first] = this.transitions.splice(from);
    this.cluster = first?.before ?? this.cluster;
    this.strays = this.strays.filter((index) => index < from);
    this.calm = undefined;
    for (const action of actions)
      if (!this.take(action) && action.message) this.inject({ to: action.server, message: action.message });
  }

  /** Losing a message is no step of the spec: on `any`, a message need never be delivered. */
  lose(lost: readonly Envelope[]): void {
    const gone = new Set(lost);
    this.cluster = { ...this.cluster, inFlight: this.cluster.inFlight.filter((sent) => !gone.has(sent)) };
  }

  /** With no handshake nobody is ever established, so agreement is as far as a scenario can get. */
  private allAgree(): boolean {
    const world = worldOf(this.cluster, this.setup);
    return ELECTION_PROPERTIES.some((property) => property.name === 'all-agree' && property.test(world));
  }

  override record(transition: Transition): void {
    const limit = this.setup.ids.length < MANY_SERVERS ? MAX_STEPS : MAX_STEPS_OF_MANY;
    if (this.transitions.length === limit) throw new Impossible(`the limit is ${limit} steps`);
    if (transition.after.spent.writes > MAX_WRITES) throw new Impossible(`the limit is ${MAX_WRITES} writes`);
    super.record(transition);
    this.calm = undefined;
  }
}
