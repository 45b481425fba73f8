import fc from 'fast-check';
import { resume } from '../../spec/recipes/program.js';
import { ERROR_CODES } from '../../spec/recipes/service/requests.js';
import { Stepper } from '../../src/recipes/stepper.js';

export function stepperOf(recipe, bounds, isReduced = true) {
  return new Stepper(recipe, (place) => resume(recipe, place), { recipe: 'test', ...bounds }, isReduced);
}

/** Requests about these paths, each as the name of a method and its arguments. */
export function someRequests(paths) {
  const path = fc.constantFrom(...paths);
  const version = fc.constantFrom(-1, -1, 0, 1);
  const data = fc.constantFrom('', 'x', 'é "y"');
  const modes = { data, ephemeral: fc.boolean(), sequential: fc.constantFrom(false, false, false, true) };
  const op = fc.constantFrom('delete', 'check');
  const operation = fc.oneof(
    fc.record({ op: fc.constant('create'), path, ...modes }),
    fc.record({ op: fc.constant('setData'), path, data, version }),
    fc.record({ op, path, version }),
  );
  const watch = fc.record({ watch: fc.constantFrom(true, true, false) });
  const request = (name, ...args) => fc.tuple(fc.constant(name), ...args);
  const create = request('create', path, fc.record(modes));
  const all = fc.oneof(
    create,
    create,
    request('delete', path, fc.record({ version })),
    request('setData', path, data, fc.record({ version })),
    request('multi', fc.array(operation, { minLength: 1, maxLength: 3 })),
    request('exists', path, watch),
    request('getData', path, watch),
    request(
      'getChildren',
      fc.constantFrom('/', ...paths),
      watch.map((given) => ({ ...given, sorted: true })),
    ),
    request('sync'),
  );
  return all.map((drawn) => JSON.parse(JSON.stringify(drawn)));
}

const ERRORS = ERROR_CODES.filter((code) => code !== 'SessionExpired');

/** Each client makes its requests in turn. With `reports`, it ends by reporting all that it was told. */
export function scripted(scripts, { reports = false, ...recipe } = {}) {
  function* start(zk, { at = 0, told = [] }) {
    if (at === scripts[zk.id - 1].length) {
      yield* zk.report(told);
      return undefined;
    }
    const [method, ...args] = scripts[zk.id - 1][at];
    const result = yield* zk.attempt(zk[method](...args), ...ERRORS, 'SessionExpired');
    if (result.error === 'SessionExpired') yield* zk.newSession();
    return zk.checkpoint('start', { at: at + 1, told: reports ? [...told, result] : [] });
  }
  return { ...recipe, client: { start }, properties: [] };
}
