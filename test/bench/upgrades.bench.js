import { timed } from './check.bench.js';

const UPGRADE = '--rules 3.4.14 --next-rules 3.8 --rolling';

export default [
  timed('Upgrade: 3 servers in every order, with a write', UPGRADE, { seconds: 120, workers: 2 }),
  timed('Upgrade: 5 servers in id order', `${UPGRADE} --servers 5 --order 1,2,3,4,5`, {
    seconds: 600,
    workers: 2,
    patience: 2,
  }),
];
