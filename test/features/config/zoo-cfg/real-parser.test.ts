// Random files, some with a slip of the keyboard in them, read by flecheck and by ZooKeeper's own class.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quorumOf, subsetsOf } from '../../../../spec/server/quorum.js';
import { readZooCfg } from '../../../../src/features/config/zoo-cfg/read-zoo-cfg.js';
import { classpathOf } from '../../../../src/features/java/classpath.js';
import { InputError } from '../../../../src/text/input-error.js';
import { ROOT, scratch } from '../../../support/cli.js';
import { ensembles } from '../../../support/naive-quorum.js';
import { needs } from '../../../support/needs.js';

const JAR = '/usr/share/java/zookeeper.jar';
const FILES = 1500;
const SLIPS = [
  ...' \t\f\r\n\\:;|=#![].,-+0S\u00a0\ufeff',
  '',
  '\\\n',
  '\\u',
  '\\u0031',
  ' # note',
  ':observer',
];
/** The warnings that say that ZooKeeper refuses the file. */
const REFUSALS = ['refused-spelling', 'multi-address', 'secure-port'];

function linesOf({ voters, observers, groups = [] }, form) {
  const address = (id) => [`127.0.0.${id}:2888:3888`, `[::1]:${2000 + id}:${3000 + id}`][form % 2];
  const client = ['', ';2181', ';127.0.0.1:2181'][form % 3];
  return [
    ...voters.map((id) => `server.${id}=${address(id)}${form > 3 ? ':participant' : ''}${client}`),
    ...observers.map((id) => `server.${id}=${address(id)}:observer${client}`),
    ...groups.map(({ id, members }) => `group.${id}=${members.map((member) => member.id).join(':')}`),
    ...groups
      .flatMap(({ members }) => members.filter(({ weight }) => weight !== 1))
      .map(({ id, weight }) => `weight.${id}=${weight}`),
  ];
}

const slip = fc.record({ at: fc.noBias(fc.nat(9999)), cut: fc.nat(1), text: fc.constantFrom(...SLIPS) });
const extra = fc.constantFrom('', '', 'standaloneEnabled=false', 'oraclePath=oracle', 'electionAlg=3');
const texts = fc
  .tuple(ensembles, fc.nat(5), extra, fc.array(slip, { maxLength: 2 }))
  .map(([ensemble, form, line, slips]) => {
    const body = slips.reduce(
      (text, { at, cut, text: typed }) => {
        const index = at % text.length;
        return text.slice(0, index) + typed + text.slice(index + cut);
      },
      [...linesOf(ensemble, form), line].join('\n'),
    );
    return `${body}\n\ndataDir=./.\ninitLimit=10\nsyncLimit=5\n`;
  });

async function verdictsOfZooKeeper(folder) {
  const classpath = (await classpathOf(JAR)).entries.join(':');
  const source = join(ROOT, 'test/features/config/zoo-cfg/Verdicts.java');
  // With an empty hosts file of its own, Java looks up no name that a slip has made.
  const output = execFileSync('java', ['-Djdk.net.hosts.file=hosts', '-cp', classpath, source, `${FILES}`], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

async function verdictOfFlecheck(path) {
  try {
    const { ensemble, standalone, warnings } = await readZooCfg(path);
    if (warnings.some(({ code }) => REFUSALS.includes(code))) return null;
    const { voters, observers } = ensemble;
    return { voters, observers, standalone, quorums: subsetsOf(voters).filter(quorumOf(ensemble).contains) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return /two spellings|with different roles/.test(error.message) ? 'ambiguous' : null;
  }
}

needs('a JDK and ZooKeeper', existsSync(JAR) && spawnSync('javac', ['-version']).status === 0)(
  "ZooKeeper's parser",
  () => {
    test('accepts the same files, and finds the same servers and quorums in them', async () => {
      const files = fc.sample(texts, { seed: 2181, numRuns: FILES });
      const named = Object.fromEntries(files.map((text, index) => [`${index}.cfg`, text]));
      const folder = scratch({ ...named, myid: '1', oracle: '0', hosts: '' });
      const expected = await verdictsOfZooKeeper(folder);

      let ambiguous = 0;
      for (const [index, text] of files.entries()) {
        const verdict = await verdictOfFlecheck(join(folder, `${index}.cfg`));
        if (verdict === 'ambiguous') ambiguous++;
        else expect.soft(verdict, JSON.stringify(text)).toEqual(expected[index]);
      }
      expect(ambiguous).toBeLessThan(FILES / 100);
      expect(expected.filter((verdict) => verdict === null).length).toBeGreaterThan(FILES / 4);
      expect(expected.filter((verdict) => verdict !== null).length).toBeGreaterThan(FILES / 4);
    });
  },
);
