import { expect, test } from 'vitest';
import { check, defineRules, renderHtml, renderReport } from '../../../src/index.js';

const UPGRADE = { workers: 1, rules: '3.4.14', nextRules: '3.8', skip: ['recovers'] };
const endOf = (report) => renderReport(report).replace(/\s+/g, ' ').split('Not checked: ')[1];

test('the advice names all that it rests on, in the text and on the page', async () => {
  const report = await check({ ...UPGRADE, servers: 2, leader: 1 });
  expect(endOf(report)).toMatch(/^recovers; the formats .* only with server 1 as the first leader\./);
  expect(renderHtml(report)).toMatch(
    /as the first leader\..*<ol><li>Restart server 2 on 3\.8\.6\.<\/li><li>Restart server 1 .*Not checked<\/h2><ul><li>recovers</s,
  );
});

test('the advice says that a server which is down, or has the next rules already, is not upgraded', async () => {
  const report = await check({ ...UPGRADE, rules: '3.8.6', down: [1], leader: 3, order: [2, 3] });
  expect(endOf(report)).toMatch(/It upgrades nothing, .* It leaves server 1 down and not upgraded\./);
});

test('the report names each leader that the rules do not elect a second time', async () => {
  const byId = defineRules('3.8', () => ({ totalOrderPredicate: (one, other) => one.leader > other.leader }));
  const job = { ...UPGRADE, servers: 2, order: [1, 2], maxStates: 1 };
  const notesOf = async (more) => (await check({ ...job, ...more })).notes.join();
  const [usual, partly, never] = [
    await notesOf({}),
    await notesOf({ rules: byId }),
    await notesOf({ rules: byId, leader: 1 }),
  ];
  expect(usual).toContain('second election');
  expect(usual).not.toContain('only in round 1');
  expect(partly).toMatch(/second election.*Behind server 1 the search begins only in round 1/);
  expect(never).toContain('Behind server 1 the search begins only in round 1');
  expect(never).not.toContain('also begins');
});

test('a mix of releases says what it leaves out', async () => {
  const job = { servers: 2, workers: 1, zxids: [0, 0], until: 'elected' };
  const notesOf = async (serverRules) => (await check({ ...job, serverRules })).notes.join();
  expect(await notesOf(['3.4.14', '3.8'])).toMatch(/Not checked .* that 3\.4 cannot parse/);
  expect(await notesOf(['3.8', '3.8.6'])).not.toContain('Not checked');
});

const story = (lines) => ({
  from: { name: 'story', text: `servers 2\nrules 3.8\nnext-rules 3.9\nestablished 2\n${lines}` },
  workers: 1,
});
const HALF = 'restart 1\nsettle\n';

test("an order from halfway begins with the scenario's own restarts", async () => {
  const { config, safeOrder } = await check({ ...story(HALF), firstSafe: true });
  expect([config.order, safeOrder]).toEqual([[1, 2], [2]]);
  await expect(check({ ...story(HALF), order: [2, 1] })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/line 5: .* the order is 2, 1/),
  });
});

test('a search from the end of an upgrade gives no order', async () => {
  const text = renderReport(await check(story(`${HALF}restart 2\nsettle`)));
  expect(text).toMatch(/PASS: no violation within these bounds\. .*No server is left to restart\.\n$/s);
});
