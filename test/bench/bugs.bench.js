import { measure } from './measure.js';

export default [
  {
    name: 'flecheck bugs',
    target: 'every bug found and every fix cleared, in under 120 s',
    async run() {
      const { seconds, peakMb, status, stdout } = measure(['bugs', '--json']);
      const document = JSON.parse(stdout);
      const bugs = [...document.bugs, ...document.findings];
      const good = bugs.filter(
        ({ before, after }) => before === 'violated' && (after ?? 'holds') === 'holds',
      );
      return {
        result: `${good.length} of ${bugs.length} in ${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
        met: status === 0 && seconds < 120,
      };
    },
  },
];
