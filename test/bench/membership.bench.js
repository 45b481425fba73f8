import { timed } from './check.bench.js';

const change = (from, to, more = '') => `--servers ${from} --next-servers ${to}${more}`;
const TWO_MINUTES = { seconds: 120, workers: 2 };

export default [
  timed('Membership: reconfig from 1 to 3', change(1, 3), TWO_MINUTES),
  timed('Membership: reconfig from 3 to 4', change(3, 4), TWO_MINUTES),
  timed('Membership: reconfig from 3 to 5', change(3, 5), TWO_MINUTES),
  timed('Membership: reconfig from 3 to 4, with a crash', change(3, 4, ' --crashes 1'), TWO_MINUTES),
  timed(
    'Membership: restarts from 1 to 3, every order, no write',
    change(1, 3, ' --rolling --writes 0'),
    TWO_MINUTES,
  ),
  timed(
    'Membership: restarts from 3 to 4, in id order, no write',
    change(3, 4, ' --rolling --order 1,2,3,4 --writes 0'),
    TWO_MINUTES,
  ),
  timed(
    'Membership: restarts from 3 to 5, in id order, no write',
    change(3, 5, ' --rolling --order 1,2,3,4,5 --writes 0'),
    TWO_MINUTES,
  ),
  timed(
    'Membership: restarts from 3 to 5, in id order',
    change(3, 5, ' --rolling --order 1,2,3,4,5'),
    TWO_MINUTES,
  ),
  timed('Membership: restarts from 3 to 5, the first safe order', change(3, 5, ' --first-safe'), {
    seconds: 60,
    workers: 2,
  }),
];
