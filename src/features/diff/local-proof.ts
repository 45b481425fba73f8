import { FAULTS } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import type { Server } from '../../../spec/server/server.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import { Tables } from '../../engine/tables.js';
import { specModel } from '../../ensemble/model/spec-model.js';
import { assumptionsOf } from '../../ensemble/reductions/assumptions.js';
import { tallyFreeModel, withoutBallots } from '../../ensemble/reductions/guessing-models.js';
import { DifferingInputs } from './differing-inputs.js';
import type { SharedLimits } from './shared-limits.js';
import type { Sides } from './sides.js';

/** The sets of nodes can grow for ever even where every real run ends, so the proof gives up at this size. */
const MAX_EDGES = 200_000;

/**
 * Proves that two sides agree without a search of the ensemble. It gathers the states of each server
 * separately, and lets each state meet every message and every leader that can ever exist. That is a fixpoint
 * and no graph search, since a state is expanded again whenever an inbox grows. False means only that it is
 * not proved.
 */
export async function agreeLocally(start: Start, sides: Sides, limits: SharedLimits): Promise<boolean> {
  // A leader holds each learner's packets, and they make no sense to that learner in another of its states.
  if (start.conditions.until === 'replicated') return false;
  // After a fault, a learner would meet the leaders of every epoch, and the sets outgrow a search.
  if (start.conditions.until !== 'elected' && mostFaultsIn(sides) > 0) return false;
  return new LocalProof(start, sides, limits).run();
}

function mostFaultsIn({ budgets }: Sides): number {
  return FAULTS.reduce((sum, fault) => sum + budgets[fault], 0);
}

class LocalProof {
  private readonly machine: Machine;
  private readonly differingInputs: DifferingInputs;
  /** For each server, the nodes that it may reach. */
  private readonly nodes: Set<number>[];
  private readonly inboxes: number[];
  private hasGrown = true;

  constructor(
    start: Start,
    private readonly sides: Sides,
    private readonly limits: SharedLimits,
  ) {
    const { setup, cluster, transitions } = begin(start, sides.guide);
    const model = specModel(setup, sides.budgets);
    const guessing = tallyFreeModel(model, setup, assumptionsOf(sides.guide, setup.quorum));
    // Whatever ordered links can deliver, `any` can too.
    const tables = new Tables(model as AnyModel, 'any');
    this.machine = new Machine(guessing as AnyModel, tables);
    const real = new Machine(model as AnyModel, tables);
    this.differingInputs = new DifferingInputs(real, this.machine, start.conditions, sides, limits.poll);
    this.nodes = cluster.servers.map((server) => new Set([tables.node(withoutBallots(server))]));
    this.inboxes = setup.ids.map(() => EMPTY_INBOX);
    for (const { to, message } of transitions.flatMap(({ step }) => step.sent))
      this.send(setup.ids.indexOf(to), tables.message(message));
  }

  /** After each pass of the loop, the sets hold all that a run with that many faults of any kinds can reach. */
  async run(): Promise<boolean> {
    const mostFaults = mostFaultsIn(this.sides);
    for (let faults = 0; ; faults++) {
      const isLast = faults === mostFaults;
      if (!(await this.gather()) || !(await this.agree(isLast))) return false;
      if (isLast) return true;
      const faulty = this.nodes.map((nodes, server) =>
        [...nodes].flatMap((node) => this.edgesOf(node, server)).filter(({ cost }) => cost !== NONE),
      );
      for (const [server, edges] of faulty.entries()) for (const edge of edges) this.take(edge, server);
    }
  }

  /** Takes every step that costs nothing, until none adds anything. False if there are too many. */
  private async gather(): Promise<boolean> {
    while (this.hasGrown) {
      this.hasGrown = false;
      for (const [server, nodes] of this.nodes.entries()) {
        for (const node of nodes) {
          const edges = await this.limits.paced(() => this.edgesOf(node, server));
          for (const edge of edges) if (edge.cost === NONE) this.take(edge, server);
          if (this.machine.edges.length > MAX_EDGES) return false;
        }
      }
    }
    return true;
  }

  private async agree(hasNoFaultLeft: boolean): Promise<boolean> {
    const { differingInputs } = this;
    const isAffordable = ({ cost }: Edge): boolean => cost === NONE || !hasNoFaultLeft;
    for (const [server, nodes] of this.nodes.entries()) {
      for (const node of nodes) {
        const agrees = (): boolean =>
          differingInputs.inputsOf(node, this.inboxes[server], isAffordable).length === 0 &&
          this.leadersOf(node).every((leader) => differingInputs.with(node, leader).length === 0);
        if (!(await this.limits.paced(agrees))) return false;
      }
    }
    return true;
  }

  private edgesOf(node: number, server: number): Edge[] {
    const { machine } = this;
    const inbox = this.inboxes[server];
    return [
      ...[NONE, ...machine.tables.network.offers(inbox)].flatMap((input) =>
        machine.edgesOf(node, input, inbox),
      ),
      ...this.leadersOf(node).flatMap((leader) => machine.jointEdges(node, leader)),
    ];
  }

  private leadersOf(node: number): number[] {
    const { partners, nodes } = this.machine.tables;
    const partner = partners[node];
    const leads = (other: number): boolean => (nodes.values[other] as Server).view.state === 'LEADING';
    return partner === undefined ? [] : [...this.nodes[partner]].filter(leads);
  }

  private take({ from, to, partnerTo, sent }: Edge, server: number): void {
    this.add(server, to);
    if (partnerTo !== NONE) this.add(this.machine.tables.partners[from] as number, partnerTo);
    for (let at = 0; at < sent.length; at += 2) this.send(sent[at], sent[at + 1]);
  }

  private add(server: number, node: number): void {
    this.hasGrown ||= !this.nodes[server].has(node);
    this.nodes[server].add(node);
  }

  private send(server: number, message: number): void {
    const inbox = this.machine.tables.network.add(this.inboxes[server], message);
    this.hasGrown ||= inbox !== this.inboxes[server];
    this.inboxes[server] = inbox;
  }
}
