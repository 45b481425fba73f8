import { existsSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure } from './measure.js';

const JARS = [
  '/usr/share/java/zookeeper-3.8.0.jar',
  ...(process.env.FLECHECK_TEST_JARS?.split(delimiter) ?? []),
];
const RUNS = 10;
const ENDINGS = {
  'trunc-loss': 'the client was told that the write succeeded, and no server has it.',
  'trunc-loss-control': 'the client was told that the write succeeded, and every server has it.',
  'zookeeper-4040': 'Server 3 has not joined after 20 s.',
};

function finding(name, jar) {
  const scenario = fileURLToPath(new URL(`../../reports/findings/${name}.scenario`, import.meta.url));
  const runs = Array.from({ length: RUNS }, () => measure(['run', scenario, '--live', '--jar', jar]));
  const shown = runs.filter(({ status, stdout }) => status === 0 && stdout.endsWith(`${ENDINGS[name]}\n`));
  const times = runs.map(({ seconds }) => seconds);
  return {
    result: `${shown.length} of ${RUNS}, ${Math.min(...times).toFixed(1)} to ${Math.max(...times).toFixed(1)} s`,
    met: shown.length === RUNS && Math.max(...times) < 30,
  };
}

function conformance(jarFlags, until) {
  const { seconds, status, stdout } = measure(['conform', '--live', ...jarFlags, '--until', until, '--json']);
  if (status !== 0) return { result: `exit code ${status}`, met: false };
  const { steps, branches, live } = JSON.parse(stdout);
  const missed = Object.keys(branches).filter((name) => branches[name] === 0);
  const early = live.endedEarly.reduce((sum, { runs }) => sum + runs, 0);
  return {
    result: `${steps} steps in ${live.runs} runs (${early} ended early), all branches but ${missed}, ${seconds.toFixed(0)} s`,
    met: steps >= 2000 && missed.join() === 'rolled-over' && seconds < 600,
  };
}

function upgrade(from, to) {
  const scenario = fileURLToPath(
    new URL('../../spec/scenarios/upgrade-leader-first.scenario', import.meta.url),
  );
  const { seconds, status, stdout } = measure(['run', scenario, '--live', '--jar', from, '--next-jar', to]);
  const isKept = stdout.endsWith('each write succeeded, and every server has it.\n');
  return {
    result: `exit code ${status}, ${isKept ? 'every' : 'not every'} write kept, ${seconds.toFixed(1)} s`,
    met: status === 0 && isKept && seconds < 30,
  };
}

function upgrades(from, to) {
  const { seconds, status, stdout } = measure([
    'conform',
    '--live',
    '--jar',
    from,
    '--next-jar',
    to,
    '--json',
  ]);
  if (status !== 0) return { result: `exit code ${status}`, met: false };
  const { steps, live } = JSON.parse(stdout);
  return {
    result: `${steps} steps, ${live.upgraded} of ${live.runs} upgrades finished, ${seconds.toFixed(0)} s`,
    met: live.upgraded >= 3 && seconds < 600,
  };
}

/** `run` is given the jar of each release. */
function onJars(releases, run) {
  const jars = releases.map((release) =>
    JARS.find((path) => basename(path) === `zookeeper-${release}.jar` && existsSync(path)),
  );
  const missing = releases.find((_, at) => !jars[at]);
  return () => (missing ? { result: `not run: no jar of ${missing}`, met: false } : run(...jars));
}

const DEPTHS = ['established', 'replicated'];
const CONFORMS = '2,000 steps and every branch but rolled-over in under 10 min';
const STEPS_UP = [
  ['3.4.14', '3.8.0'],
  ['3.8.0', '3.9.4'],
];

export default [
  ...['3.8.0', '3.9.4'].flatMap((release) => [
    ...Object.keys(ENDINGS).map((name) => ({
      name: `${name} on whole servers of ${release}`,
      target: `${RUNS} of ${RUNS}, each in under 30 s`,
      run: onJars([release], (jar) => finding(name, jar)),
    })),
    ...DEPTHS.map((until) => ({
      name: `conform --live --until ${until} on ${release}`,
      target: CONFORMS,
      run: onJars([release], (jar) => conformance(['--jar', jar], until)),
    })),
  ]),
  ...[
    [['3.8.0', '3.9.4', '3.8.0'], 'established'],
    [['3.9.4', '3.8.0', '3.9.4'], 'replicated'],
    // The scripted run that reaches boot-refused does so on server 3, and 3.4.14 boots on that disk.
    [['3.4.14', '3.8.0', '3.8.0'], 'established'],
  ].map(([releases, until]) => ({
    name: `conform --live --until ${until} on a mix of ${releases.join(', ')}`,
    target: CONFORMS,
    run: onJars(releases, (...jars) => conformance(['--server-jars', jars.join()], until)),
  })),
  ...[...STEPS_UP, ...STEPS_UP.map((step) => step.toReversed())].map((step) => ({
    name: `upgrade-leader-first on whole servers, from ${step.join(' to ')}`,
    target: 'every write kept, in under 30 s',
    run: onJars(step, upgrade),
  })),
  ...STEPS_UP.map((step) => ({
    name: `conform --live on upgrades from ${step.join(' to ')}`,
    target: 'no mismatch, and at least 3 upgrades finished, in under 10 min',
    run: onJars(step, upgrades),
  })),
];
