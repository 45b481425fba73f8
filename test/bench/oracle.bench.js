import { measure } from './measure.js';

function twoCrashes(policy) {
  return {
    name: `check --oracle ${policy}, 2 servers, two crashes`,
    target: 'a complete search in under 60 s',
    async run() {
      const flags = ['--servers', '2', '--oracle', policy, '--crashes', '2', '--json'];
      const { seconds, peakMb, stdout } = measure(['check', ...flags]);
      const { complete, stats } = JSON.parse(stdout);
      return {
        result: `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB, ${stats.states.toLocaleString('en')} states`,
        met: complete && seconds < 60,
      };
    },
  };
}

export default ['never', 'fixed:1', 'exclusive', 'latest', 'one-at-a-time', 'any'].map(twoCrashes);
