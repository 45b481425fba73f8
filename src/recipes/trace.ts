import { type Client, clientStateOf } from '../../spec/recipes/client.js';
import type { Action } from '../../spec/recipes/moves.js';
import type { Request } from '../../spec/recipes/service/requests.js';
import { treeOf } from '../../spec/recipes/service/session.js';
import { znodeOf } from '../../spec/recipes/service/tree.js';
import { PASSES } from '../checker/endings.js';
import type { RecipeStep, RecipeTrace, RecipeTraceState } from '../documents/recipe-schema.js';
import type { Stepper, Taken } from './stepper.js';

export function traceOf(
  stepper: Stepper,
  { name, kind, claim }: Pick<RecipeTrace, 'kind' | 'claim'> & { readonly name: string },
  {
    actions,
    loop,
    grows,
  }: { readonly actions: readonly Action[]; readonly loop?: number; readonly grows?: boolean },
): RecipeTrace {
  const walked = stepper.walk(actions);
  const trace = {
    ...{ format: 'flecheck-recipe-trace', version: 1, property: name, kind, claim, config: stepper.config },
    start: stateOf(stepper.first()),
    steps: walked.flat().map(stepOf),
    loop: loop === undefined ? undefined : walked.slice(0, loop).flat().length,
    passes: grows ? PASSES : undefined,
  };
  // The copy shares nothing with the search, and has no undefined fields.
  return JSON.parse(JSON.stringify(trace));
}

export function stepOf({ move, before, after, events }: Taken): RecipeStep {
  return {
    ...move.action,
    request: requestOf(move.action, before[move.action.client - 1]) as RecipeStep['request'],
    reply: move.reply,
    events: events.flatMap((list, at) => list.map((event) => ({ client: at + 1, ...event }))),
    ...stateOf(after),
  };
}

function requestOf({ action, session }: Action, client: Client): Request | undefined {
  if (action === 'commit')
    return [client.session, ...client.abandoned].find(({ id }) => id === session)?.inFlight[0];
  return ['request', 'lose-request', 'lose-reply'].includes(action) ? client.program?.request : undefined;
}

export function stateOf(clients: readonly Client[]): RecipeTraceState {
  return {
    znodes: Object.entries(treeOf(clients[0].session)).map(([path, znode]) => ({ path, ...znodeOf(znode) })),
    clients: clients.map((client) => {
      const { session, abandoned, program, report } = client;
      return {
        session: session.id,
        connection: session.connection,
        live: session.isLive,
        behind: session.connection === 'connected' ? session.log.length - 1 - session.at : 0,
        inFlight: [session, ...abandoned].flatMap(({ inFlight }) => inFlight).length,
        watches: [...clientStateOf(client).watches],
        report,
        stage: program?.place?.stage ?? null,
        next: (program?.request ?? null) as RecipeTraceState['clients'][number]['next'],
      };
    }),
  };
}
