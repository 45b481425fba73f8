// node test/project/released/pin.js CHECKOUT FOLDER
// Records in FOLDER what the built release in CHECKOUT offers. "Pinning a release" in the docs has the steps.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { commandLines } from './command-lines.js';

const GZIP_ABOVE_BYTES = 8192;

const [checkout, folder] = process.argv.slice(2).map((path) => resolve(path));
const manifest = join(checkout, 'package.json');
const { bin } = JSON.parse(readFileSync(manifest, 'utf8'));

function flecheck(args) {
  const options = { encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(checkout, bin.flecheck), ...args],
    options,
  );
  if (status === 2 || stderr.includes('internal error')) throw new Error(`${args.join(' ')}: ${stderr}`);
  return stdout;
}

function writeStored() {
  for (const words of commandLines('writes.txt')) {
    if (words.at(-2) === '>') writeFileSync(words.at(-1), flecheck(words.slice(0, -2)));
    else flecheck(words);
  }
}

/** A copy of the sweep's result in which every answer is wrong, so that each is reported once it is read. */
function writeAlteredSweep() {
  const result = JSON.parse(readFileSync('stored/sweep.json', 'utf8'));
  for (const job of result.jobs) {
    for (const [name, verdict] of Object.entries(job.verdicts))
      job.verdicts[name] = {
        holds: 'possible',
        violated: 'possible',
        possible: 'holds',
        unreachable: 'holds',
      }[verdict];
    for (const field of ['possibleLeaders', 'establishedLeaders']) job[field] &&= [99];
    for (const field of ['outcomes', 'safeOrders']) if (typeof job[field] === 'number') job[field] = 999_999;
  }
  writeFileSync('stored/sweep-altered.json', JSON.stringify(result));
}

/** The command lines are all that pins the flags, so they must use each one that `--help` lists. */
function requireEveryFlag(lines) {
  for (const [, command] of flecheck(['--help']).matchAll(/^ {2}flecheck (\w+)/gm)) {
    const used = ['--help', '--version', ...lines.filter(([first]) => first === command).flat()];
    for (const [, flag] of flecheck([command, '--help']).matchAll(/^ {2}(?:-\w,| {3})? ?(--[\w-]+)/gm))
      if (!used.includes(flag)) throw new Error(`command-lines.txt never uses ${command} ${flag}`);
  }
}

/** The document of each line that prints one, under the line itself. */
function printed(lines) {
  const withJson = lines.filter((words) => words.includes('--json') || words.includes('itf'));
  return Object.fromEntries(withJson.map((words) => [words.join(' '), JSON.parse(flecheck(words))]));
}

function exported() {
  const values = createRequire(manifest)('flecheck');
  const kindOf = (value) => (/^class\b/.test(String(value)) ? 'class' : typeof value);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, kindOf(value)]));
}

process.chdir(folder);
if (existsSync('stored')) throw new Error(`${folder} is pinned already, and a pin is never made again`);
const lines = commandLines('command-lines.txt');
requireEveryFlag(lines);
for (const name of ['stored', 'out']) mkdirSync(name);
writeStored();
writeAlteredSweep();
writeFileSync('stored/printed.json', JSON.stringify(printed(lines)));
writeFileSync('stored/exports.json', `${JSON.stringify(exported(), null, 2)}\n`);
rmSync('out', { recursive: true });
for (const file of readdirSync('stored').map((name) => join('stored', name))) {
  const bytes = readFileSync(file);
  if (bytes.length <= GZIP_ABOVE_BYTES) continue;
  writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
  rmSync(file);
}
