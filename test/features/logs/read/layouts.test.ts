// One failover, rewritten in every way that operators have it, must always give the same answer.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { explain, FAILOVER, FAILOVER_LEADERS, linesOf, mapLines, recorded } from '../recorded.js';

const logs = recorded(FAILOVER);
const SAME = {
  status: 'leader',
  leaders: FAILOVER_LEADERS,
  findings: [],
  mismatches: [],
  decisions: { checked: 6, unknown: 0 },
  servers: [{ id: 1 }, { id: 2 }, { id: 3 }],
  elections: [{ began: { cause: 'start' } }, { began: { cause: 'leader-lost' }, won: { by: 'id' } }],
  warnings: [],
};

const LINE =
  /^(?<time>\S+ \S+) \[myid:\d?\] - (?<level>\w+) +\[(?<thread>.*):(?:[\w.]+\.)?(?<logger>[\w$]+)@\d+\] - (?<message>.*)$/;
const relaid = (layout) =>
  mapLines(logs, (line) => (LINE.test(line) ? layout(LINE.exec(line).groups) : line));
const kafka = relaid(
  ({ time, level, message, logger }) => `[${time}] ${level} ${message} (org.apache.zookeeper.${logger})`,
);

/** One file in the order of time, each stack trace staying under its line. */
function merged(files, prefix = (_id, line) => line) {
  const records = Object.entries(files).flatMap(([name, text]) =>
    text.split(/^(?=\[?2026)/m).map((record) => ({ record, id: /\d/.exec(name)[0] })),
  );
  records.sort((a, b) => a.record.slice(0, 24).localeCompare(b.record.slice(0, 24)));
  return {
    'all.log': records
      .flatMap(({ record, id }) => linesOf(record).map((line) => prefix(id, line)))
      .join('\n'),
  };
}

const rewritten = (...replacements) =>
  mapLines(logs, (line) =>
    /UPTODATE|Peer state|zookeeper\.version/.test(line) && replacements.length > 1
      ? []
      : replacements.reduce((text, [from, to]) => text.replace(from, to), line),
  );
const VOTE =
  /my state:(\w+); n.sid:(\d), n.state:(\w+), n.leader:(\d), n.round:(\w+), n.peerEpoch:(\w+), n.zxid:(\w+),.*/;
const OLD_VOTE = '$4 (n.leader), $7 (n.zxid), $5 (n.round), $3 (n.state), $2 (n.sid), $6';
const OLD_LINES = [
  ['My id = ', 'My id =  '],
  [/\(myId:(\d) --> sid:(\d)\)/, '($2, $1)'],
];

describe('the same failover', () => {
  it.each(
    Object.entries({
      "in Kafka's layout": kafka,
      "in Strimzi's": relaid(
        ({ time, level, message, logger, thread }) =>
          `${time} ${level} ${message} (org.apache.zookeeper.${logger}) [${thread}]`,
      ),
      "in Hadoop's": relaid(
        ({ time, level, message, logger }) => `${time} ${level} org.apache.zookeeper.${logger}: ${message}`,
      ),
      'as JSON': relaid(({ time, level, message }) => JSON.stringify({ level, message, '@timestamp': time })),
      "in Docker's JSON": mapLines(logs, (line) => JSON.stringify({ log: `${line}\n`, stream: 'stdout' })),
      'as bare messages': relaid(({ message }) => message),
      'with CRLF and a byte order mark': mapLines(logs, (line, _, at) => `${at ? '' : '\ufeff'}${line}\r`),
      'with blank lines and indents': mapLines(logs, (line) => [`    ${line} `, '']),
      'with the NULs that copytruncate leaves': mapLines(logs, (line, _, at) =>
        at ? line : `${'\0'.repeat(99)}${line}`,
      ),
      'with clocks hours apart': mapLines(logs, (line, id) =>
        line.replace(/^(\S+) 16/, `$1 ${[19, 11, 14][id - 1]}`),
      ),
      'from kubectl': merged(kafka, (id, line) => `[pod/zk-${id - 1}/zookeeper] ${line}`),
      'from kubectl with its timestamps': merged(
        kafka,
        (id, line) => `[pod/zk-${id}/zk] 2027-01-01T00:00:00.123456789Z ${line}`,
      ),
      'from Compose, in colour': merged(kafka, (id, line) => `\x1b[36mzoo${id}-1  | \x1b[0m${line}`),
      'from journald': merged(kafka, (id, line) => `Dec 25 16:41:44 host${id} zkServer.sh[7]: ${line}`),
      'from journald, on one host': merged(
        kafka,
        (id, line) => `2026-12-25T16:41:44+0000 host java[${id}]: ${line}`,
      ),
      'from stern': merged(kafka, (id, line) => `zk-${id} zookeeper ${line}`),
      'from grep': merged(kafka, (id, line) => `logs/zk${id}.log:${line}`),
      'sorted into one file, with only thread names to go by': merged(logs),
      'joined end to end': { all: Object.values(kafka).join('') },
      'as 3.5 words it': rewritten([
        VOTE,
        `2 (message format version), ${OLD_VOTE} (n.peerEPoch), $1 (my state)0 (n.config version)`,
      ]),
      'as 3.4.14 words it': rewritten(
        [VOTE, `1 (message format version), ${OLD_VOTE} (n.peerEpoch) $1 (my state)`],
        [/\[\[(.), (.)\]\]/, '[ $1,$2 ]'],
        ...OLD_LINES,
      ),
      'with a copy on the console': { ...logs, 'zookeeper.out': logs['server-2.log'] },
    }),
  )('%s', async (_, files) => {
    expect(await explain(files)).toMatchObject(SAME);
  });

  it.each([
    [
      'numbered',
      logs,
      (age) => ['zookeeper.log', 'zookeeper.log.1', 'zookeeper.log.2.gz', 'zookeeper.log.10.gz'][age],
    ],
    ['dated', kafka, (age) => (age ? `zookeeper.log.2026-12-2${9 - age}` : 'zookeeper.log')],
    [
      'numbered, with no times',
      relaid(({ message }) => message),
      (age) => `zookeeper.log${age ? `.${age}` : ''}`,
    ],
  ])('rotated in mid-election, %s', async (_, files, nameOf) => {
    const { 'server-1.log': text, ...others } = files;
    const lines = linesOf(text);
    const cuts = [
      0,
      ...[/n\.sid:2/, /Got zxid/, /n\.sid:1.*n\.leader:3/].map((at) =>
        lines.findIndex((line) => at.test(line)),
      ),
    ];
    const parts = cuts.map((cut, at) => {
      const [name, part] = [nameOf(3 - at), lines.slice(cut, cuts[at + 1]).join('\n')];
      return [name, name.endsWith('.gz') ? gzipSync(part) : part];
    });
    expect(await explain({ ...others, ...Object.fromEntries(parts) })).toMatchObject(SAME);
  });

  it('is refused when nothing says whose each line is', async () => {
    await expect(explain(merged(kafka))).rejects.toThrow(/all\.log:\d+: several servers' lines are mixed/);
  });

  it('is refused with its newest line first', async () => {
    const log = linesOf(logs['server-1.log']).reverse().join('\n');
    await expect(explain({ log })).rejects.toThrow(/log: its newest line comes first/);
  });
});
