// What a schema cannot say. Whether the rules allow a step is no matter of form: `replay` answers that.
import { ACTIONS } from '../../spec/cluster/action.js';
import { whyNoUpgrade } from '../../spec/cluster/upgrade.js';
import { whyNoGrants } from '../../spec/oracle/policy.js';
import type { Report } from './report-schema.js';
import type { RunConfig, Trace, TraceStep } from './trace-schema.js';

/** As many as `check` takes. Work on quorums doubles with each voter. */
export const MAX_TRACE_SERVERS = 16;

export interface Inconsistency {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

type Findings = Generator<Inconsistency>;
type Path = Inconsistency['path'];

function* configInconsistencies(config: RunConfig, at: Path): Findings {
  const ids = [...config.voters, ...config.observers];
  if (ids.length > MAX_TRACE_SERVERS)
    yield { path: at, message: `${ids.length} servers are more than the limit of ${MAX_TRACE_SERVERS}` };
  yield* listed(ids, ids, () => at);
  const { oraclePolicy, until, network, change, nextRules } = config;
  const refusal = whyNoGrants({
    ensemble: config,
    oraclePolicy,
    until,
    network,
    change,
    upgrade: nextRules !== undefined,
  });
  if (refusal) yield { path: [...at, 'oraclePolicy'], message: `${oraclePolicy} ${refusal}` };
  yield* listed(config.down ?? [], ids, (index) => [...at, 'down', index]);
  yield* upgradeInconsistencies(config, at);
  if (config.serverRules && config.serverRules.length !== ids.length)
    yield {
      path: [...at, 'serverRules'],
      message: `it must have one entry for each of the ${ids.length} servers`,
    };
}

export function* upgradeInconsistencies(config: RunConfig, at: Path): Findings {
  const { voters, observers, down = [], nextRules, order, change, network, until = 'elected' } = config;
  if (nextRules === undefined) {
    if (order) yield { path: [...at, 'order'], message: 'only an upgrade, which has `nextRules`, has this' };
    return;
  }
  const refusal = whyNoUpgrade({ network, until });
  if (refusal) yield { path: [...at, refusal.condition], message: refusal.why };
  if (change) yield { path: [...at, 'change'], message: 'a change of membership cannot go with an upgrade' };
  const ids = [...voters, ...observers];
  yield* listed(order ?? [], ids, (index) => [...at, 'order', index]);
  if (order && ids.some((id) => order.includes(id) === down.includes(id)))
    yield { path: [...at, 'order'], message: 'an order lists just the servers that are not down' };
}

export function* reportInconsistencies(report: Report, at: Path): Findings {
  const { config, orders = [], safeOrder, notChecked } = report;
  yield* configInconsistencies(config, [...at, 'config']);
  if ((config.nextRules === undefined) !== (notChecked === undefined))
    yield {
      path: [...at, 'notChecked'],
      message: 'a report has it if, and only if, it has `config.nextRules`',
    };
  const ids = [...config.voters, ...config.observers];
  for (const [index, { order, safeBehind = [] }] of orders.entries()) {
    yield* listed(order, ids, (place) => [...at, 'orders', index, 'order', place]);
    yield* listed(safeBehind, ids, (place) => [...at, 'orders', index, 'safeBehind', place]);
  }
  if (safeOrder && !orders.some(({ order, verdict }) => verdict === 'safe' && `${order}` === `${safeOrder}`))
    yield { path: [...at, 'safeOrder'], message: 'it is not one of the `orders` that are safe' };
}

export function* traceInconsistencies(trace: Trace, at: Path): Findings {
  const { config, steps } = trace;
  const ids = [...config.voters, ...config.observers];
  yield* configInconsistencies(config, [...at, 'config']);
  const disks = config.disks.map(({ id }) => id);
  yield* listed(disks, ids, (index) => [...at, 'config', 'disks', index, 'id']);
  yield* listed(trace.stopped ?? [], ids, (index) => [...at, 'stopped', index]);
  yield* listed(trace.calmOrder ?? [], ids, (index) => [...at, 'calmOrder', index]);
  if (trace.calmOrder && trace.calmOrder.length < ids.length)
    yield { path: [...at, 'calmOrder'], message: 'it must list every server' };
  const limits = { searchFrom: steps.length, calmFrom: steps.length, loop: steps.length - 1 };
  for (const field of ['searchFrom', 'calmFrom', 'loop'] as const) {
    const index = trace[field];
    if (index !== undefined && index > limits[field])
      yield { path: [...at, field], message: `index ${index} is past the end of the ${steps.length} steps` };
  }
  const restart = steps.findIndex(({ action }) => action === 'restart');
  if (restart >= 0 && !config.change && config.nextRules === undefined)
    yield {
      path: [...at, 'steps', restart],
      message: 'a `restart` needs `config.change` or `config.nextRules`',
    };
  for (const [index, step] of steps.entries()) yield* stepInconsistencies(step, ids, [...at, 'steps', index]);
}

function* stepInconsistencies(step: TraceStep, ids: readonly number[], at: Path): Findings {
  const { action, server, peer, message, sent = [], servers } = step;
  yield* listed([server], ids, () => [...at, 'server']);
  if (peer !== undefined) yield* listed([peer], ids, () => [...at, 'peer']);
  if (message && !step.stray) yield* listed([message.from], ids, () => [...at, 'message', 'from']);
  if (Boolean(ACTIONS[action].hasMessage) !== (message !== undefined)) {
    const rule = 'a step has a message if, and only if, it is a `deliver`, `transmit`, `receive` or `poll`';
    yield { path: [...at, 'message'], message: rule };
  }
  for (const [index, { from, to }] of sent.entries()) {
    // The answer to a stray message may go to a stranger.
    if (to !== message?.from) yield* listed([to], ids, () => [...at, 'sent', index, 'to']);
    if (from !== server)
      yield { path: [...at, 'sent', index, 'from'], message: `it is ${from}, in a step of server ${server}` };
  }
  const states = servers.map(({ id }) => id);
  yield* listed(states, ids, (index) => [...at, 'servers', index, 'id']);
  for (const [host, { id, links }] of (step.connections ?? []).entries()) {
    yield* listed([id], ids, () => [...at, 'connections', host, 'id']);
    const peers = links.map(({ to }) => to);
    yield* listed(peers, ids, (index) => [...at, 'connections', host, 'links', index, 'to']);
  }
}

/** Each id must be a server of the ensemble, and be there once. */
function* listed(list: readonly number[], ids: readonly number[], pathOf: (index: number) => Path): Findings {
  for (const [index, id] of list.entries()) {
    if (!ids.includes(id)) yield { path: pathOf(index), message: `${id} is neither a voter nor an observer` };
    else if (list.indexOf(id) < index) yield { path: pathOf(index), message: `server ${id} is listed twice` };
  }
}
