import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../support/cli.js';
import { explain, FAILOVER, lineOf, linesOf, mapLines, recorded, vote, written, zooCfg } from './recorded.js';

const three = recorded('healthy/three-in-order');
const edit = (files, id, from, to) =>
  mapLines(files, (line, server) => (server === id ? line.replace(from, to) : line));
const looking = (from, leader, data?) => vote('LOOKING', from, 'LOOKING', leader, data);
const begins = (id) => ['LOOKING', `New election. My id = ${id}, proposed zxid=0x0`, looking(id, id)];
const CHECKED = { mismatches: [], decisions: { checked: 1, unknown: 0 } };
const UNKNOWN = { mismatches: [], decisions: { checked: 0, unknown: 1 } };

describe('a log edited so that the wrong server leads', () => {
  it.each([
    ['a follower of the election', 1, 'FOLLOWING', 'LEADING', /make it follow 2$/],
    ['a latecomer with the best id', 3, 'FOLLOWING', 'LEADING', /make it follow 2$/],
    ['the winner', 2, 'LEADING', 'FOLLOWING', /make it lead$/],
  ])('is caught at %s', async (_, server, from, to, message) => {
    const files = edit(three, server, new RegExp(`\\] - ${from}`), `] - ${to}`);
    const file = `server-${server}.log`;
    const line = lineOf(files[file], new RegExp(`- ${to}$`));
    expect((await explain(files)).mismatches).toEqual([
      { server, file, line, message: expect.stringMatching(message) },
    ]);
  });

  it('is caught when the loser had the later zxid', async () => {
    const files = mapLines(three, (line) =>
      /n\.leader:1,|My id = 1/.test(line) ? line.replace(/zxid([:=])0x0/, 'zxid$10x5') : line,
    );
    expect((await explain(files)).mismatches).toMatchObject([
      { server: 1, message: expect.stringContaining('would not have taken up the vote for 2') },
      { server: 2, message: expect.stringContaining('a better vote than its own') },
    ]);
  });

  it('is caught when the DEBUG line names another leader', async () => {
    const files = edit(
      recorded('healthy/leader-killed-rejoins-debug'),
      1,
      'instance: leader=3',
      'instance: leader=2',
    );
    expect((await explain(files)).mismatches).toMatchObject([{ server: 1 }]);
  });

  it('is caught when it went on to propose a better vote than the one it leads on', async () => {
    const log = written([...begins(2), looking(1, 2), looking(3, 3), looking(2, 3), 'LEADING']);
    expect((await explain({ log })).mismatches).toHaveLength(1);
  });

  it('is caught when it leads without a quorum of the configured voters', async () => {
    const files = { ...three, 'zoo.cfg': zooCfg([1, 2, 3, 4, 5]) };
    const { mismatches } = await explain(files, { config: 'zoo.cfg' });
    expect(mismatches).toMatchObject([
      { server: 2, message: expect.stringContaining('no quorum of {1, 2, 3, 4, 5}') },
    ]);
  });
});

describe("the spec's own rules decide", () => {
  it('takes a rules file', async () => {
    const folder = scratch({
      'lowest.ts': `import { defineRules } from 'flecheck';
        export default defineRules('3.8', () => ({ totalOrderPredicate: (a, b) => a.leader < b.leader }));`,
    });
    const { mismatches } = await explain(three, { rules: `${folder}/lowest.ts` });
    expect(mismatches.map(({ server }) => server)).toEqual([1, 2]);
  });

  it('takes the weights of a config', async () => {
    const log = written([...begins(2), looking(3, 3), looking(1, 2), 'LEADING']);
    const cfg = zooCfg([1, 2, 3], 'group.1=1:2:3', 'weight.3=0');
    expect((await explain({ log })).mismatches).toHaveLength(1);
    expect(await explain({ log, cfg }, { config: 'cfg' })).toMatchObject(CHECKED);
  });

  it('takes the release from the log', async () => {
    // Only 3.3 follows on one LEADING vote.
    const messages = [...begins(1), vote('LOOKING', 3, 'LEADING', 3), 'FOLLOWING'];
    const log = (release) =>
      written([
        'Reading configuration from: zoo.cfg',
        `Server environment:zookeeper.version=${release}-1, built on`,
        ...messages,
      ]);
    expect(await explain({ log: log('3.3.6') })).toMatchObject(CHECKED);
    expect(await explain({ log: log('3.9.99') })).toMatchObject(UNKNOWN);
  });
});

describe('a race between the receiver and the election loop', () => {
  it.each([
    ['a better vote that came just too late', [...begins(2), looking(1, 2), looking(3, 3), 'LEADING']],
    [
      'a vote that came before the election began',
      ['LOOKING', looking(1, 2), ...begins(2).slice(1), 'LEADING'],
    ],
    [
      'a vote that ended the finalize wait and went to the tail of the queue',
      // Taken at once, the vote for 3 would begin a wait in which both settled votes are thrown away.
      [
        ...begins(1),
        looking(2, 2),
        looking(1, 2),
        looking(3, 3),
        looking(1, 3),
        vote('LOOKING', 2, 'FOLLOWING', 1),
        vote('LOOKING', 3, 'FOLLOWING', 1),
        'LEADING',
      ],
    ],
  ])('explains %s', async (_, messages) => {
    expect(await explain({ log: written(messages) })).toMatchObject(CHECKED);
  });

  it('explains a vote that was logged just before the server gave up, and queued just after', async () => {
    const second = { round: 2 };
    const log = written([
      vote('FOLLOWING', 1, 'LOOKING', 2, second),
      ...begins(2).slice(0, 2),
      looking(2, 2, second),
      'LEADING',
    ]);
    expect(await explain({ log })).toMatchObject(CHECKED);
  });
});

describe('missing evidence is unknown', () => {
  const without = (pattern) => mapLines(recorded(FAILOVER), (line) => (pattern.test(line) ? [] : line));

  it.each([
    ['every vote', /Notification:/],
    ['the start of each election', /New election/],
    ["the others' votes", /myid=(\d).*n\.sid:(?!\1)/],
  ])('without %s', async (_, pattern) => {
    const files = { ...without(pattern), cfg: zooCfg([1, 2, 3]) };
    for (const options of [{}, { config: 'cfg' }])
      expect(await explain(files, options)).toMatchObject({
        mismatches: [],
        decisions: { checked: 0, unknown: 6 },
      });
  });

  it.each([
    '...',
    '[...]',
    'Jan 01 00:00:00 zk1 systemd-journald[1]: Suppressed 9 messages from zookeeper.service',
    'Notification: my state:LOOKING; n.sid:1, n.sta',
  ])('where the log has "%s"', async (gap) => {
    const log = `${written([...begins(1), looking(2, 2), looking(1, 2)])}${gap}\nLEADING\n`;
    expect(await explain({ log })).toMatchObject(UNKNOWN);
  });

  it.each([
    ['in a later round', [...begins(2), looking(1, 1, { round: 2 }), looking(1, 2, { round: 2 }), 'LEADING']],
    ['for a better candidate', [...begins(2), looking(1, 2), looking(3, 3), 'FOLLOWING']],
    ['for the best of two', [...begins(1), looking(2, 2), looking(1, 2), looking(3, 3), 'FOLLOWING']],
  ])('without its own vote %s', async (_, messages) => {
    expect((await explain({ log: written(messages) })).mismatches).toEqual([]);
  });

  const runs = ['pauses-and-kills', 'healthy/observer', 'healthy/five-in-order'].flatMap((run) =>
    Object.values(recorded(run)).map(linesOf),
  );
  it('wherever a real log begins and ends', async () => {
    const cuts = fc.tuple(
      fc.constantFrom(...runs),
      fc.double({ min: 0, max: 1, noNaN: true }),
      fc.integer({ min: 1, max: 300 }),
    );
    const noAlarm = fc.asyncProperty(cuts, async ([lines, where, length]) => {
      const first = Math.floor(where * (lines.length - 1));
      const log = ['QuorumPeer', ...lines.slice(first, first + length)].join('\n');
      expect((await explain({ log })).mismatches).toEqual([]);
    });
    await fc.assert(noAlarm, { seed: 8, numRuns: 150 });
  });

  it('whichever one line of a failover is lost', async () => {
    for (const text of Object.values(recorded(FAILOVER))) {
      const lines = linesOf(text);
      for (const at of lines.keys()) {
        if (!/Notification|election|ING$|configuration/.test(lines[at])) continue;
        const files = { log: lines.toSpliced(at, 1).join('\n'), cfg: zooCfg([1, 2, 3]) };
        expect((await explain(files, { config: 'cfg' })).mismatches, lines[at]).toEqual([]);
      }
    }
  });
});
