// A whole protocol that has nothing to do with ZooKeeper: three clients ask a server for a lock, once each.
// The server frees the lock on any release, so a release that the network repeats frees another's lock.
const NAMES = ['server', 'client 1', 'client 2', 'client 3'];
const SERVER = 0;
const FIRST = NAMES.map((_, id) => ({ id, state: id === SERVER ? 'free' : 'idle' }));

function step(node, state, verb, to, message) {
  const sent = to === undefined ? [] : [{ to, message: { from: node.id, verb } }];
  const label = { actor: node.id, verb, ...(message && { message }) };
  return { node: { ...node, state }, sent, label, tag: () => verb };
}

function act(node) {
  if (node.state === 'idle') return [step(node, 'waiting', 'request', SERVER)];
  return node.state === 'holding' ? [step(node, 'done', 'release', SERVER)] : [];
}

function receive(node, message) {
  if (message.verb === 'release') return [step(node, 'free', 'free', undefined, message)];
  if (node.state === 'free') return [step(node, 'taken', 'grant', message.from, message)];
  return node.state === 'waiting' ? [step(node, 'holding', 'enter', undefined, message)] : [];
}

const holders = (nodes) => nodes.filter(({ state }) => state === 'holding').length;

export function toyLock(network, uses = {}) {
  const model = {
    key: (value) => JSON.stringify(value),
    senderOf: ({ from }) => from,
    viewOf: (node) => node,
    receive,
    act,
    partnerOf: () => undefined,
    actWith: () => [],
    record: (history) => history,
    progressOf: () => 0,
  };
  return {
    starts: [FIRST],
    properties: [
      {
        name: 'exclusion',
        kind: 'always',
        claim: 'At most one client holds the lock',
        test: (nodes) => holders(nodes) < 2,
      },
      {
        name: 'second-turn',
        kind: 'sometimes',
        claim: 'A client enters after another is done',
        when: ({ verb }) => verb === 'enter',
        test: (nodes) => nodes.some(({ state }) => state === 'done'),
      },
    ],
    systemOf: (nodes) => ({
      ...{ model, network, nodes, history: null, mail: [], budgets: [], uses },
      worldOf: (all) => all,
      changeOf: (_actors, label) => label,
      actionOf: (label) => label,
      sameAction: (a, b) => a.verb === b.verb,
      outcomeOf: ({ state }) => state,
    }),
    traceOf({ name, claim }, { start, actions }) {
      let nodes = start;
      const steps = actions.map((action) => {
        const before = nodes[action.actor];
        const [{ node }] = action.message ? receive(before, action.message) : act(before);
        nodes = nodes.with(action.actor, node);
        return { ...action, states: nodes.map(({ state }) => state) };
      });
      return { property: name, claim, steps };
    },
    storyOf: ({ property, claim, steps }) => ({
      title: property,
      claim,
      columns: NAMES.map((name) => ({ name })),
      steps: [
        { sentence: 'Nobody has the lock', cells: FIRST.map(({ state }) => ({ text: state })) },
        ...steps.map(({ actor, verb, message, states }) => ({
          sentence: `${NAMES[actor]}: ${verb}`,
          actor: NAMES[actor],
          cells: states.map((text) => ({ text })),
          arrows: message && [{ from: NAMES[message.from], to: NAMES[actor], label: message.verb }],
        })),
      ],
    }),
  };
}
