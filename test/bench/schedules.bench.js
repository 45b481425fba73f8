import { measure } from './measure.js';

function everySchedule(name, flags) {
  return {
    name: `check --schedules all, 3 servers, ${name}`,
    target: 'a pass in under 60 s',
    async run() {
      const { seconds, peakMb, status } = measure(['check', '--schedules', 'all', ...flags]);
      return {
        result: `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
        met: status === 0 && seconds < 60,
      };
    },
  };
}

export default [
  everySchedule('all zxids', []),
  everySchedule('equal zxids and a give-up', ['--zxids', '1.1,1.1,1.1', '--give-ups', '1']),
];
