import { expect, test } from 'vitest';
import { flecheck, scratch } from '../support/cli.js';

const servers = (...ids) => ids.map((id) => `server.${id}=zk${id}:2888:3888\r\n`).join('');
const FILES = {
  'alone.cfg': 'dataDir=/data\r\nclientPort=2181\r\n',
  'one.cfg': servers(1),
  'two.cfg': servers(1, 2),
  'three.cfg': servers(1, 2, 3),
  'dynamic.cfg': `${servers(1, 2)}reconfigEnabled = True \r\n`,
  'oracle.cfg': `${servers(1, 2)}reconfigEnabled=true\r\noraclePath=/oracle\r\n`,
};

const check = (flags) => flecheck(['check', '--workers', '1', ...flags.split(' ')], { cwd: scratch(FILES) });
const unsafeIn = (stdout) =>
  JSON.parse(stdout).orders.flatMap(({ order, verdict }) => (verdict === 'unsafe' ? order.join('') : []));

test('a standalone server is taken to become server 1, and the user is told', () => {
  const { stdout, stderr } = check('--config alone.cfg --next-config three.cfg --rolling --json');
  expect(stderr).toContain('is taken to become server 1');
  expect(unsafeIn(stdout)).toEqual(['231', '321']);
});

test('--leader gives a standalone server its id', () => {
  const { stdout, stderr } = check('--config alone.cfg --next-config three.cfg --rolling --leader 3 --json');
  expect(stderr).toBe('');
  expect(unsafeIn(stdout)).toEqual(['123', '213']);
});

test.each([
  ['--config alone.cfg --next-config three.cfg', 'alone.cfg: ZooKeeper would run standalone'],
  ['--config two.cfg --next-config alone.cfg --rolling', 'alone.cfg: ZooKeeper would run standalone'],
  ['--config dynamic.cfg --next-config three.cfg --rolling', 'dynamic.cfg:3: --rolling is not modelled'],
  ['--servers 1 --next-config dynamic.cfg --rolling', 'dynamic.cfg:3: --rolling is not modelled'],
])('refuses %s', (flags, message) => {
  expect(check(flags)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('reconfigEnabled suits a reconfig', () => {
  expect(check('--servers 1 --next-config dynamic.cfg').status).toBe(0);
});

test('reconfigEnabled beside an oracle gets a warning', () => {
  expect(check('--config oracle.cfg --zxids 0,0').stderr).toContain(
    'oracle.cfg:3: the oracle is modelled as with reconfigEnabled=false',
  );
});

test('a rolling change is checked with one write, and a pass with none says so', () => {
  const shrink = '--servers 3 --next-servers 1 --rolling --order 2,1,3';
  const [usual, idle] = [check(shrink), check(`${shrink} --writes 0`)];
  expect(usual).toMatchObject({ status: 1, stdout: expect.stringContaining('0 give-ups, 1 write and') });
  expect(idle.status).toBe(0);
  expect(idle.stdout).toMatch(/^PASS.* No client wrote during the search\.\n$/m);
});

test('a reconfig has no write unless it is given one', () => {
  expect(JSON.parse(check('--servers 1 --next-servers 2 --json').stdout).config.budgets.writes).toBe(0);
});

test('--order scale is a rolling change, whose next file may be that of a lone server', () => {
  const { status, stdout } = check('--config three.cfg --next-config one.cfg --order Scale');
  expect(status).toBe(1);
  expect(stdout).toContain('by restarts in the order 3,2\n');
});
