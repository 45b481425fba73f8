// A recipe as the checker takes it. Each client is a node, and a write is an announcement to the others.
import { type Client, clientStateOf, type News, znodesOf } from '../../spec/recipes/client.js';
import { type Action, isFault } from '../../spec/recipes/moves.js';
import type { ClientState, RecipeProperty, RecipeState } from '../../spec/recipes/recipe.js';
import { treeOf } from '../../spec/recipes/service/session.js';
import { SUFFIX_DIGITS, type Tree } from '../../spec/recipes/service/tree.js';
import type { ModelOf, Protocol, System } from '../checker/protocol.js';
import type { RecipeTrace } from '../documents/recipe-schema.js';
import { remembered } from '../engine/store/memo.js';
import { Keys } from './keys.js';
import { type Stepper, sameAction } from './stepper.js';
import { recipeStory } from './story.js';
import { traceOf } from './trace.js';

export interface RecipeTypes {
  start: readonly Client[];
  node: Client;
  message: News;
  history: null;
  label: Label;
  action: Action;
  world: RecipeState;
  change: null;
  trace: RecipeTrace;
  kind: RecipeProperty['kind'];
}

interface Label {
  readonly action: Action;
  readonly task: string | undefined;
}

const NOTHING = [] as const;
const noTag = (): string => '';

export function recipeProtocol(
  stepper: Stepper,
  properties: readonly RecipeProperty[],
): Protocol<RecipeTypes> {
  return {
    starts: [stepper.first()],
    properties: properties.map(({ name, kind, claim = name, test }) => ({
      name,
      kind,
      claim,
      test: (world) => test(world),
    })),
    systemOf: (nodes) => systemOf(stepper, nodes),
    traceOf: (property, witness) => traceOf(stepper, property, witness),
    storyOf: recipeStory,
  };
}

function systemOf(stepper: Stepper, nodes: readonly Client[]): System<RecipeTypes> {
  const keys = new Keys();
  const labels = new Map<string, Label>();
  const labelOf = (action: Action): Label =>
    remembered(labels, JSON.stringify(action), () => ({
      action,
      task: isFault(action) ? undefined : `${action.client} ${action.action} ${action.session}`,
    }));
  const model: ModelOf<RecipeTypes> = {
    key: (value) => keys.of(value),
    senderOf: () => 0,
    viewOf: (client) => ({ tree: treeOf(client.session), ...clientStateOf(client) }),
    receive: () => NOTHING,
    act: (client) =>
      stepper.stepsOf(client).map(({ action, client: next, news }) => ({
        node: keys.shared(next),
        sent: NOTHING,
        announcement: news && keys.shared(news),
        label: labelOf(action),
        tag: noTag,
      })),
    hear: (client, news) => keys.shared(stepper.hear(client, news)),
    partnerOf: () => undefined,
    actWith: () => NOTHING,
    record: () => null,
    progressOf: () => 0,
  };
  const states = new Map<Client, ClientState>();
  const znodes = new Map<Tree, RecipeState['znodes']>();
  return {
    ...{ model, network: 'fifo', nodes, history: null, mail: [], budgets: [], sameAction, shapeOf },
    worldOf(clients) {
      const tree = treeOf(clients[0].session);
      return {
        znodes: remembered(znodes, tree, () => znodesOf(tree)),
        clients: clients.map((client) => remembered(states, client, () => clientStateOf(client))),
      };
    },
    changeOf: () => null,
    actionOf: ({ action }) => action,
    taskOf: ({ task }) => task,
    outcomeOf: () => '',
  };
}

const SUFFIX = new RegExp(`\\d{${SUFFIX_DIGITS}}(?=")`, 'g');

/** Every write raises a version or a parent's count of creates. So those are left out, and suffixes are ranked. */
function shapeOf(clients: readonly Client[]): string {
  const text = JSON.stringify(clients).replace(/"(version|creates)":\d+/g, '');
  const suffixes = [...new Set(text.match(SUFFIX))].sort();
  return text.replace(SUFFIX, (suffix) => String(suffixes.indexOf(suffix)));
}
