// The spec's steps for one recipe, as the search and the traces both take them.
import {
  type Client,
  firstClients,
  firstTree,
  hear,
  type News,
  wake,
  withoutConnectionEvents,
} from '../../spec/recipes/client.js';
import { type Action, type Move, movesOf } from '../../spec/recipes/moves.js';
import type { Place, Program, Resume } from '../../spec/recipes/program.js';
import type { Recipe } from '../../spec/recipes/recipe.js';
import type { WatchedEvent } from '../../spec/recipes/service/requests.js';
import { childrenOf } from '../../spec/recipes/service/tree.js';
import type { RecipeConfig } from '../documents/recipe-schema.js';
import { Interner } from '../engine/store/interner.js';
import { remembered } from '../engine/store/memo.js';
import { InputError } from '../text/input-error.js';
import { hasNeedlessLag, withoutLag } from './fresh-reads.js';
import { localStepOf, MAX_LOCAL_STEPS } from './local-steps.js';

const MAX_UNSORTED = 6;

/** A step of the whole system. */
export interface Taken {
  readonly move: Move;
  readonly before: readonly Client[];
  readonly after: readonly Client[];
  /** For each client, the events that reach it. */
  readonly events: readonly (readonly WatchedEvent[])[];
}

export class Stepper {
  /** Each place from which a client's code was run, as JSON, with what it did. */
  readonly programs = new Map<string, Program>();
  private readonly distinct = new Interner<Program>((program) => JSON.stringify(program));

  constructor(
    private readonly recipe: Recipe,
    private readonly run: Resume,
    readonly config: RecipeConfig,
    private readonly isReduced: boolean,
  ) {}

  /** Equal programs are one object. */
  private readonly resume = (place: Place): Program =>
    remembered(
      this.programs,
      JSON.stringify(place),
      () => this.distinct.values[this.distinct.intern(this.run(place))],
    );

  first(): Client[] {
    const { clients, connectionLosses, expiries } = this.config;
    return firstClients(firstTree(this.recipe), clients, { connectionLosses, expiries }, this.resume);
  }

  /** The steps of one client as the search takes them, each with the local steps that follow it. */
  stepsOf(client: Client): Move[] {
    return this.movesOf(client).map(({ action, client: next, news }) => ({
      action,
      news,
      client: this.afterLocalSteps(this.settled(next)),
    }));
  }

  hear(client: Client, news: News): Client {
    return this.settled(hear(client, news));
  }

  /** One step of the whole system, with no local steps after it. */
  take(before: readonly Client[], action: Action): Taken {
    const move = this.moveOf(before[action.client - 1], action);
    const notified = before.map((client) =>
      this.notified(client.id === action.client ? move.client : move.news ? hear(client, move.news) : client),
    );
    const events = notified.map(({ session }, at) =>
      session.id === before[at].session.id ? session.events.slice(before[at].session.events.length) : [],
    );
    return { move, before, after: notified.map((client) => this.woken(client)), events };
  }

  /** For each of the search's actions, its step and then the local steps that follow it. */
  walk(actions: readonly Action[]): Taken[][] {
    let clients: readonly Client[] = this.first();
    return actions.map((first) => {
      const steps: Taken[] = [];
      for (let action: Action | undefined = first; action; ) {
        steps.push(this.take(clients, action));
        clients = steps[steps.length - 1].after;
        action = this.localStepOf(clients[first.client - 1], steps.length - 1);
      }
      return steps;
    });
  }

  /** Each move's client has yet to be `settled`. */
  movesOf(client: Client): Move[] {
    this.requireFewOrders(client);
    const moves = movesOf(client, this.resume);
    return this.isReduced ? moves.filter((move) => !hasNeedlessLag(move, client)) : moves;
  }

  private requireFewOrders({ program, session }: Client): void {
    if (program?.request.op !== 'getChildren' || program.request.sorted) return;
    const { path } = program.request;
    if (session.log.some(({ tree }) => childrenOf(tree, path).length > MAX_UNSORTED))
      throw new InputError(
        `${this.config.recipe}: ${path} has over ${MAX_UNSORTED} children, whose orders are too many; give getChildren { sorted: true }`,
      );
  }

  private moveOf(client: Client, action: Action): Move {
    const move = this.movesOf(client).find((other) => sameAction(other.action, action));
    if (!move) throw new Error(`${JSON.stringify(action)} is not possible`);
    return move;
  }

  private afterLocalSteps(client: Client, taken = 0): Client {
    const action = this.localStepOf(client, taken);
    return action
      ? this.afterLocalSteps(this.settled(this.moveOf(client, action).client), taken + 1)
      : client;
  }

  private localStepOf(client: Client, taken: number): Action | undefined {
    return this.isReduced && taken < MAX_LOCAL_STEPS ? localStepOf(client, this.recipe) : undefined;
  }

  /** With the events that a step has caused handed to its code. */
  private settled(client: Client): Client {
    return this.woken(this.notified(client));
  }

  private woken(client: Client): Client {
    return wake(this.recipe.ignoresConnectionEvents ? withoutConnectionEvents(client) : client, this.resume);
  }

  private notified(client: Client): Client {
    return this.isReduced ? withoutLag(client) : client;
  }
}

export function sameAction(a: Action, b: Action): boolean {
  return (
    a.action === b.action &&
    a.client === b.client &&
    a.session === b.session &&
    a.behind === b.behind &&
    a.order === b.order
  );
}
