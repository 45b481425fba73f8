import { equal, timed } from './check.bench.js';

export default [
  timed('Election of 5 with a crash and a give-up', `${equal(5)} --until elected --crashes 1 --give-ups 1`, {
    seconds: 300,
    megabytes: 4096,
    patience: 1,
  }),
  timed(
    '5 to an established leader with a crash, without `recovers`',
    `${equal(5)} --crashes 1 --skip recovers`,
    { seconds: 600, megabytes: 8192, patience: 1 },
  ),
  timed('Election of 7', `${equal(7)} --until elected`, { seconds: 600, megabytes: 8192, patience: 1 }),
];
