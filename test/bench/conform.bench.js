import { existsSync } from 'node:fs';
import { measure } from './measure.js';

const JAR = '/usr/share/java/zookeeper.jar';

export default [
  {
    name: "conform on Debian's ZooKeeper",
    target: '200,000 steps and every branch in under 120 s',
    async run() {
      if (!existsSync(JAR)) return { result: `not run: no ${JAR}`, met: false };
      const { seconds, peakMb, status, stdout } = measure(['conform', '--jar', JAR, '--json']);
      if (status !== 0) return { result: `exit code ${status}`, met: false };
      const { steps, branches } = JSON.parse(stdout);
      const counts = Object.values(branches);
      const reached = counts.filter((count) => count > 0).length;
      return {
        result: `${steps} steps, ${reached} of ${counts.length} branches, ${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
        met: steps >= 200_000 && reached === counts.length && seconds < 120,
      };
    },
  },
];
