import { measure } from './measure.js';

const ONE_FAULT = ['check', '--network', 'tcp', '--connection-faults', '1', '--json'];

function oneFault(name, flags, recovers) {
  return {
    name,
    target: `complete in under 120 s, and recovers ${recovers === 'holds' ? 'holds' : 'is violated'}`,
    async run() {
      const { seconds, peakMb, stdout } = measure([...ONE_FAULT, ...flags]);
      const { complete, properties, stats } = JSON.parse(stdout);
      const { verdict } = properties.find((property) => property.name === 'recovers');
      return {
        result: `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB, ${stats.outcomes} outcomes, ${verdict}`,
        met: complete && verdict === recovers && seconds < 120,
      };
    },
  };
}

// A violation ends the calm runs early, so the second case is the harder.
export default [
  oneFault('tcp, 3 servers, one connection fault of any kind', [], 'violated'),
  oneFault('tcp, 3 servers, one broken connection', ['--fault-kinds', 'break'], 'holds'),
];
