// A recipe's trace in words, with a column for each client and one for the tree of znodes.
import { isFault } from '../../spec/recipes/moves.js';
import type { RecipeConfig, RecipeStep, RecipeTrace, RecipeTraceState } from '../documents/recipe-schema.js';
import { headingOf } from '../render/phrases.js';
import type { Arrow, Cell, Mark, Step, Story } from '../render/story.js';
import { counted } from '../text/wording.js';

type ClientState = RecipeTraceState['clients'][number];
type Znode = RecipeTraceState['znodes'][number];

const TREE = 'znodes';
/** What fits beside a lifeline on the page. The end of a name is kept, since it has the suffix. */
const CELL_WIDTH = 10;

export function recipeStory(trace: RecipeTrace): Story {
  const { start, steps, loop, passes, config } = trace;
  const states = [start, ...steps];
  const last = states[steps.length];
  const diagnosis =
    trace.kind === 'eventually' && loop === undefined ? 'nothing more has to happen.' : undefined;
  const caveat =
    passes === undefined ? undefined : `with higher suffixes or versions; ${passes} passes were run`;
  const reasons = steps.map((step) => ({ reason: sentenceOf(step) }));
  return {
    ...headingOf({ ...trace, diagnosis, steps: reasons }),
    facts: boundsOf(config),
    columns: [
      ...start.clients.map((_, at) => ({ name: String(at + 1), kind: 'client' })),
      { name: TREE, atEnd: last.znodes.length > 1 ? last.znodes.slice(1).map(znodeText) : ['none'] },
    ],
    steps: [
      { sentence: 'Every client has a session', cells: cellsOf(start, start) },
      ...steps.map((step, at) => stepOf(step, states[at])),
    ],
    cycle: loop === undefined ? undefined : { from: loop + 1, caveat },
    vocabulary: {
      node: 'column',
      abbreviations: [
        'A client shows its stage. A znode is created (+), deleted (-) or set (=).',
        "#3 is the suffix 0000000003, and 2a is client 2's first session.",
      ],
      notation: { '#3': 'The sequential suffix 0000000003', '2a': "Client 2's first session" },
      lifelines: { dotted: 'has ended, or knows of its expiry', dashed: 'disconnected', thin: 'connected' },
    },
  };
}

/** Everything that limits a search, by name. */
export function boundsOf({
  recipe,
  about,
  clients,
  connectionLosses,
  expiries,
}: RecipeConfig): Record<string, string> {
  const faults = [
    counted(connectionLosses, 'connection loss', 'connection losses'),
    counted(expiries, 'expiry', 'expiries'),
  ];
  return {
    Recipe: about ? `${recipe}: ${about}` : recipe,
    Clients: String(clients),
    Faults: `at most ${faults.join(' and ')}`,
  };
}

function stepOf(step: RecipeStep, before: RecipeTraceState): Step {
  const actor = String(step.client);
  const fired = step.events.filter(({ path }) => path !== undefined);
  const mark: Mark | undefined = isFault(step) ? 'fault' : undefined;
  return {
    sentence: sentenceOf(step),
    actor,
    cells: cellsOf(step, before).map((cell, at) =>
      mark && at + 1 === step.client ? { ...cell, mark } : cell,
    ),
    arrows: [
      ...requestArrows(step),
      ...fired.map(({ client, type }) => ({ from: TREE, to: String(client), label: type })),
    ],
    notes: fired.map(
      ({ client, type, path = '' }) => `client ${client}'s watch fires: ${type} ${short(path)}`,
    ),
  };
}

function requestArrows({ action, client, request }: RecipeStep): Arrow[] {
  if (!request || action === 'commit' || ['report', 'end', 'nextEvent'].includes(request.op)) return [];
  const kind = action === 'lose-request' ? 'lost' : 'delivered';
  return [{ from: String(client), to: TREE, label: request.op, kind }];
}

function sentenceOf(step: RecipeStep): string {
  const who = `client ${step.client}`;
  const { session } = step.clients[step.client - 1];
  const request = requestText(step.request);
  switch (step.action) {
    case 'request':
      return `${who} ${answeredText(step)}`;
    case 'catch-up':
      return `the server of ${who} applies a write`;
    case 'disconnect':
      return `${who} loses its connection`;
    case 'lose-request':
      return `${who} gets ConnectionLoss: its ${request} is lost`;
    case 'lose-reply':
      return `${who} gets ConnectionLoss: its ${request} has got through, and has yet to commit`;
    case 'commit':
      return `the ${request} of session ${step.session} ${step.reply?.error ? `fails with ${step.reply.error}` : 'commits'}, and nobody is told`;
    case 'reconnect':
      return `${who} reconnects${step.behind ? ` to a server that lacks ${counted(step.behind, 'write')}` : ''}`;
    case 'expire':
      return `the leader expires session ${session}, and ${who} does not know`;
    case 'learn-expiry':
      return `${who} learns that session ${session} has expired`;
    case 'give-up':
      return `${who} takes session ${session} for expired by its own clock, and the leader still has it`;
    case 'expire-abandoned':
      return `the leader expires session ${step.session}`;
  }
}

function answeredText({ request, reply }: RecipeStep): string {
  switch (request?.op) {
    case 'end':
      return request.error ? `ends with an uncaught ${request.error}` : 'finishes';
    case 'report':
      return `reports ${valueText(request.value)}`;
    case 'newSession':
      return `opens session ${reply?.value}`;
    case 'delete':
    case 'sync':
      return `calls ${requestText(request)}: ${reply?.error ?? 'done'}`;
    default:
      return `calls ${requestText(request)}: ${reply?.error ?? valueText(reply?.value)}`;
  }
}

function requestText(request: RecipeStep['request'] | null): string {
  if (!request) return 'request';
  const { op, path, data, version = -1, operations } = request;
  const flags = (['ephemeral', 'sequential', 'watch'] as const).filter((flag) => request[flag]);
  const given = [
    ...(path === undefined ? [] : [short(path)]),
    ...(data ? [JSON.stringify(data)] : []),
    ...(version === -1 ? [] : [`version ${version}`]),
    ...flags,
    ...(op === 'report' ? [valueText(request.value)] : []),
    ...(operations ?? []).map(requestText),
  ];
  return given.length > 0 ? `${op}(${given.join(', ')})` : op;
}

function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (typeof value === 'string') return short(value) || '""';
  if (typeof value !== 'object' || value === null) return String(value);
  const fields = Object.entries(value).map(
    ([name, field]) => `${name}: ${name === 'data' ? JSON.stringify(field) : valueText(field)}`,
  );
  return `{${fields.join(', ')}}`;
}

function short(path: string): string {
  return path.replace(/0\d{9}$/, (suffix) => `#${Number(suffix)}`);
}

function znodeText({ path, data, version, owner }: Znode): string {
  const facts = [
    data && JSON.stringify(data),
    version > 0 && `version ${version}`,
    owner && `owned by ${owner}`,
  ];
  return [short(path), ...facts.filter(Boolean)].join(', ');
}

function cellsOf(state: RecipeTraceState, before: RecipeTraceState): Cell[] {
  return [
    ...state.clients.map((client, at) => clientCell(client, before.clients[at])),
    treeCell(state, before),
  ];
}

function clientCell(client: ClientState, before: ClientState): Cell {
  const { session, connection, live, behind, inFlight, watches, report, stage, next } = client;
  const isWaiting = next?.op === 'nextEvent';
  const status = stage ?? (next ? 'ending' : 'ended');
  const changes = [
    session !== before.session && `session ${session}`,
    next && session === before.session && connection !== before.connection && connection,
    !live && before.live && 'not live',
  ];
  return {
    text: clipped(status),
    status: isWaiting ? `${status}, and waits for an event` : status,
    changes: changes.filter((change) => typeof change === 'string'),
    lifeline: !next || connection === 'expired' ? 'dotted' : connection === 'connected' ? 'thin' : 'dashed',
    facts: {
      Session: `${session}, ${connection}${live === (connection === 'expired') ? `, but ${live ? 'still' : 'not'} live at the leader` : ''}`,
      ...(report !== null && { Report: valueText(report) }),
      ...(next && !isWaiting && { Next: requestText(next) }),
      ...(watches.length > 0 && {
        Watches: watches
          .map(({ kind, path }) => (kind === 'child' ? `the children of ${short(path)}` : short(path)))
          .join(', '),
      }),
      ...(inFlight > 0 && { 'Yet to commit': counted(inFlight, 'write') }),
      ...(behind > 0 && { 'Its server lacks': counted(behind, 'write') }),
    },
  };
}

function treeCell({ znodes }: RecipeTraceState, { znodes: before }: RecipeTraceState): Cell {
  const [had, has] = [before, znodes].map((list) => new Map(list.map((znode) => [znode.path, znode])));
  const named = (sign: string, { path }: Znode): string =>
    sign + clipped(short(path.slice(path.lastIndexOf('/') + 1)));
  const changes = [
    ...before.filter(({ path }) => !has.has(path)).map((znode) => named('-', znode)),
    ...znodes.filter(({ path }) => !had.has(path)).map((znode) => named('+', znode)),
    ...znodes
      .filter(({ path, version }) => had.has(path) && had.get(path)?.version !== version)
      .map((znode) => named('=', znode)),
  ];
  return {
    text: counted(znodes.length - 1, 'node'),
    changes,
    mark: changes.length > 0 ? 'write' : undefined,
    facts: Object.fromEntries(
      znodes
        .slice(1)
        .map((znode) => [short(znode.path), znodeText(znode).slice(short(znode.path).length + 2) || 'empty']),
    ),
  };
}

function clipped(text: string): string {
  return text.length > CELL_WIDTH ? `…${text.slice(1 - CELL_WIDTH)}` : text;
}
