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

function conformance(jar, until) {
  const { seconds, status, stdout } = measure([
    'conform',
    '--live',
    '--jar',
    jar,
    '--until',
    until,
    '--json',
  ]);
  if (status !== 0) return { result: `exit code ${status}`, met: false };
  const { steps, branches, live } = JSON.parse(stdout);
  const missed = Object.keys(branches).filter((name) => branches[name] === 0);
  const early = live.endedEarly.reduce((sum, { runs }) => sum + runs, 0);
  return {
    result: `${steps} steps in ${live.runs} runs (${early} ended early), all branches but ${missed}, ${seconds.toFixed(0)} s`,
    met: steps >= 2000 && missed.join() === 'rolled-over' && seconds < 600,
  };
}

export default ['3.8.0', '3.9.4'].flatMap((release) => {
  const jar = JARS.find((path) => basename(path) === `zookeeper-${release}.jar` && existsSync(path));
  const onJar = (run) => () => (jar ? run() : { result: `not run: no jar of ${release}`, met: false });
  return [
    ...Object.keys(ENDINGS).map((name) => ({
      name: `${name} on whole servers of ${release}`,
      target: `${RUNS} of ${RUNS}, each in under 30 s`,
      run: onJar(() => finding(name, jar)),
    })),
    ...['established', 'replicated'].map((until) => ({
      name: `conform --live --until ${until} on ${release}`,
      target: '2,000 steps and every branch but rolled-over in under 10 min',
      run: onJar(() => conformance(jar, until)),
    })),
  ];
});
