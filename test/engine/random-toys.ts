// Random models, and a search of them that uses nothing of the engine.
import fc from 'fast-check';
import { step, toy, worldText } from './toys.js';

const [TOP, HIDDEN, BODIES, DOWN] = [2, 3, 2, -1];
const rule = fc.record({
  kind: fc.constantFrom('none', 'hide', 'hide', 'hide', 'reply', 'hide and send', 'rise', 'rise', 'fault'),
  hidden: fc.nat(HIDDEN - 1),
  to: fc.nat(2),
  body: fc.nat(BODIES - 1),
  label: fc.constantFrom('a', 'b', 'kept'),
});

/** A table of what a node does on each input. A prime length keeps the inputs from lining up with it. */
export const toyTables = fc.record({
  size: fc.constantFrom(2, 2, 3),
  budgets: fc.constantFrom([0, 0], [1, 0], [0, 1], [1, 1]),
  rules: fc.array(rule, { minLength: 61, maxLength: 61 }),
});

/** On `fifo` a node sends only as its view rises, so that the links stay finite. */
export function randomToy({ size, budgets, rules }, network) {
  const stepsOn = (node, input) => {
    const at = ((input * size + node.id) * (TOP + 1) + node.view) * HIDDEN + node.hidden;
    const { kind, hidden, to, body, label } = rules[at % rules.length];
    const sends = [[to % size, body]];
    if (kind === 'hide') return [step(node, { hidden })];
    if (kind === 'fault') return [step(node, { hidden }, { cost: 1, label: 'fault' })];
    if (kind === 'rise' && node.view < TOP)
      return [step(node, { view: node.view + 1, hidden }, { sends, label, historic: label === 'kept' })];
    if (network === 'fifo') return [];
    if (kind === 'reply') return [step(node, {}, { sends })];
    return kind === 'hide and send' ? [step(node, { hidden }, { sends })] : [];
  };
  const parts = {
    receive: (node, { from, body }) => (node.view === DOWN ? [] : stepsOn(node, 1 + from * BODIES + body)),
    act(node) {
      if (node.view === DOWN) return [step(node, { view: 1 }, { label: 'restart' })];
      const greets = node.view === 0 && node.hidden === 0;
      return [
        ...stepsOn(node, 0),
        ...(greets ? [step(node, { view: 1 }, { sends: [[(node.id + 1) % size, 0]], label: 'greet' })] : []),
        step(node, { view: DOWN, hidden: 0 }, { cost: 0, dropsOwnMail: true, label: 'crash' }),
      ];
    },
    partnerOf: ({ id, view }) => (id > 0 && view === TOP ? 0 : undefined),
    actWith: (node, partner) =>
      partner.view === TOP
        ? [step(node, { view: TOP + 1 }, { partner: { ...partner, view: TOP + 1 }, label: 'pair' })]
        : [],
    progressOf: ({ view }) => view + 1,
  };
  return toy(size, parts, { budgets });
}

export function firstState({ beginning, budgets }) {
  return { ...beginning, left: budgets };
}

/** Every step from a state, with the state after it. */
export function naiveMoves({ model }, network, { nodes, history, mail, left }) {
  const linkOf = ({ to, message }) => to * 10 + message.from;
  const offered = mail.filter(
    (sent) => network === 'any' || mail.find((it) => linkOf(it) === linkOf(sent)) === sent,
  );
  return nodes.flatMap((node, actor) => {
    const partner = model.partnerOf(node);
    const own = [...model.act(node), ...(partner === undefined ? [] : model.actWith(node, nodes[partner]))];
    const deliveries = offered
      .filter(({ to }) => to === actor)
      .flatMap((taken) => model.receive(node, taken.message).map((it) => [it, taken]));
    return [...own.map((it) => [it]), ...deliveries]
      .filter(([{ cost }]) => cost === undefined || left[cost] > 0)
      .map(([it, taken]) => {
        const isLost = ({ to, message }) => it.dropsOwnMail && to === actor && message.from === actor;
        const kept = [
          ...mail.filter((sent) => !isLost(sent) && (network === 'any' || sent !== taken)),
          ...it.sent,
        ];
        const after = {
          nodes: nodes.map((old, at) => (at === actor ? it.node : (at === partner && it.partner) || old)),
          history: it.historic ? model.record(history, it.label) : history,
          mail:
            network === 'any'
              ? [...new Set(kept.map((sent) => JSON.stringify(sent)))].sort().map((text) => JSON.parse(text))
              : kept.sort((a, b) => linkOf(a) - linkOf(b)),
          left: left.map((count, budget) => count - Number(budget === it.cost)),
        };
        return { actor, step: it, message: taken?.message, after };
      });
  });
}

/** `worlds` has the fewest steps to each. Null if there are more than `maxStates`. */
export function naiveExplore(subject, network, maxStates) {
  const first = firstState(subject);
  const seen = new Map([[JSON.stringify(first), [first, 0]]]);
  const [worlds, changes] = [new Map(), new Set()];
  for (const [state, depth] of seen.values()) {
    if (seen.size > maxStates) return null;
    const world = worldText(state.nodes, state.history);
    if (!worlds.has(world)) worlds.set(world, depth);
    for (const { actor, step: taken, after } of naiveMoves(subject, network, state)) {
      const next = worldText(after.nodes, after.history);
      if (next !== world) changes.add(`${actor} ${taken.tag()} ${next}`);
      const key = JSON.stringify(after);
      if (!seen.has(key)) seen.set(key, [after, depth + 1]);
    }
  }
  return { states: seen.size, worlds, changes };
}
