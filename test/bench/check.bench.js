import { measure } from './measure.js';

const FIVE = 'docs/examples/zoo.cfg';
const WITH_OBSERVER = 'test/bench/five-and-an-observer.cfg';

export const equal = (size) => `--servers ${size} --zxids ${Array(size).fill(0)}`;

/** A case that must finish within its time and memory. It is stopped at `patience` times its time. */
export function timed(name, flags, { seconds, megabytes, workers = 1, patience = 3 }) {
  const limits = ['--workers', workers, '--max-seconds', seconds * patience].map(String);
  return {
    name,
    target: `${seconds} s${megabytes ? `, ${megabytes} MB` : ''}`,
    async run() {
      const run = measure(['check', ...flags.split(' '), ...limits, '--json']);
      const { complete, stats } = JSON.parse(run.stdout);
      const size = `${stats.states.toLocaleString('en')} states`;
      return {
        result: `${complete ? '' : 'unfinished at '}${run.seconds.toFixed(1)} s, ${Math.round(run.peakMb)} MB, ${size}`,
        met: complete && run.seconds < seconds && run.peakMb < (megabytes ?? Number.POSITIVE_INFINITY),
      };
    },
  };
}

function speedUp(name, flags) {
  return {
    name,
    target: '1.7 times one, same bytes',
    async run() {
      const [one, two] = ['1', '2'].map((workers) =>
        measure(['check', ...flags.split(' '), '--workers', workers, '--json']),
      );
      const untimed = ({ stdout }) => stdout.replace(/"seconds": [\d.]+/, '');
      const isSame = untimed(one) === untimed(two);
      const ratio = one.seconds / two.seconds;
      return {
        result: `${ratio.toFixed(2)} times (${one.seconds.toFixed(1)} s, ${two.seconds.toFixed(1)} s), ${isSame ? 'same' : 'DIFFERENT'} bytes`,
        met: isSame && ratio >= 1.7,
      };
    },
  };
}

export default [
  timed('Election of 5', `${equal(5)} --until elected`, { seconds: 1, megabytes: 300, patience: 10 }),
  timed('Election of 5, all zxids', '--servers 5 --until elected', { seconds: 30 }),
  timed('Election of 4, generic reductions', `${equal(4)} --until elected --reductions generic`, {
    seconds: 3,
    patience: 20,
  }),
  timed('5 to an established leader, with `recovers`', equal(5), { seconds: 20, megabytes: 2048 }),
  timed('5 after the loss of their leader', `${equal(5)} --leader-lost 5`, { seconds: 30, megabytes: 2048 }),
  timed('3 with a crash, a give-up and a write', `${equal(3)} --crashes 1 --give-ups 1 --writes 1`, {
    seconds: 60,
    megabytes: 2048,
  }),
  timed(
    '3 at zxid 1.1 with a crash, a give-up and a write, at the depth replicated',
    '--zxids 1.1,1.1,1.1 --crashes 1 --give-ups 1 --writes 1 --until replicated',
    { seconds: 120, megabytes: 4096 },
  ),
  timed('5 at the defaults without `recovers`, two cores', '--servers 5 --skip recovers', {
    seconds: 30,
    workers: 2,
  }),
  timed('5 at the defaults, two cores', `--config ${FIVE}`, { seconds: 40, megabytes: 1536, workers: 2 }),
  timed('5 and an observer at the defaults, two cores', `--config ${WITH_OBSERVER}`, {
    seconds: 120,
    workers: 2,
    patience: 2,
  }),
  timed('5 after the loss of their leader, all zxids, two cores', `--config ${FIVE} --leader-lost 5`, {
    seconds: 120,
    workers: 2,
    patience: 2,
  }),
  speedUp(
    'Two cores: 3 with a crash and a give-up, all zxids, without `recovers`',
    '--crashes 1 --give-ups 1 --skip recovers',
  ),
];
