import { BUGS, jobOf } from '../../dist/spec/bugs/bugs.js';
import { measure } from './measure.js';

const SECONDS = 10;
const WANTED = 8;
/** Its rules know one ensemble of three, so they fail on any other for the wrong reason. */
const TIED_TO_ITS_ENSEMBLE = 498;

/** Of a bug's own search, only the kinds of server and fault are used: not its disks, budgets or who is down. */
function flagsOf(bug, voters) {
  const { rules, properties, ensemble, wipes, until = 'established' } = jobOf(bug, 'before');
  const line = (id) => `server.${id}=zk${id}:2888:3888${id > voters ? ':observer' : ''}`;
  const withObserver = Array.from({ length: voters + 1 }, (_, at) => line(at + 1)).join(' ');
  return [
    ...['--rules', rules, '--property', properties[0], '--until', until, '--wipes', `${wipes ?? 0}`],
    ...(ensemble?.observers.length ? ['--config', withObserver] : ['--servers', `${voters}`]),
  ];
}

export default [7, 11].map((voters) => ({
  name: `flecheck simulate, the reported bugs on ${voters} voters`,
  target: `at least ${WANTED} found and shrunk, within ${SECONDS} s each`,
  async run() {
    const bugs = BUGS.filter(({ issue, search }) => issue !== TIED_TO_ITS_ENSEMBLE && !search.serverRules);
    const found = bugs.flatMap((bug) => {
      const flags = [...flagsOf(bug, voters), '--max-seconds', `${SECONDS}`];
      const { status, seconds } = measure(['simulate', ...flags]);
      return status === 1 && seconds < SECONDS ? [`${bug.issue} (${seconds.toFixed(1)} s)`] : [];
    });
    return { result: `${found.length} of ${bugs.length}: ${found.join(', ')}`, met: found.length >= WANTED };
  },
}));
