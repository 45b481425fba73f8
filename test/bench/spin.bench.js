// The plain search against Spin's, on the same election. Needs `spin` and `gcc`.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { equal } from './check.bench.js';
import { measure } from './measure.js';

const SECONDS = 15;

function spin() {
  const cwd = mkdtempSync(join(tmpdir(), 'flecheck-spin-'));
  try {
    copyFileSync(new URL('fle.pml', import.meta.url), join(cwd, 'fle.pml'));
    execFileSync('spin', ['-DN=4', '-a', 'fle.pml'], { cwd });
    execFileSync('gcc', '-O2 -w -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DMEMLIM=5700 -o pan pan.c'.split(' '), {
      cwd,
    });
    // On SIGINT it prints its totals.
    const pan = ['--foreground', '-s', 'INT', String(SECONDS), './pan', '-n', '-m1000', '-w26'];
    const { stdout } = spawnSync('timeout', pan, { cwd, encoding: 'utf8' });
    const figure = (label) => Number(new RegExp(`([\\d.e+]+)\\s+${label}`).exec(stdout)[1]);
    return {
      rate: figure('transitions') / SECONDS,
      bytes: (figure('total actual memory') * 2 ** 20) / figure('states, stored'),
      bytesWithoutTable: (figure('actual memory usage for states') * 2 ** 20) / figure('states, stored'),
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

function flecheck() {
  const flags = `check ${equal(4)} --until elected --network fifo --reductions none --max-seconds ${SECONDS} --json`;
  const { stdout, peakMb } = measure(flags.split(' '));
  const { states, transitions, seconds } = JSON.parse(stdout).stats;
  return { rate: transitions / seconds, bytes: (peakMb * 2 ** 20) / states };
}

export default [
  {
    name: `No reductions, \`fifo\`, election of 4, ${SECONDS} s each`,
    target: "Spin's transitions a second, in half its bytes a state",
    async run() {
      if (spawnSync('spin', ['-V']).error) return { result: 'not run: spin is not installed', met: false };
      const [theirs, ours] = [spin(), flecheck()];
      const [speed, size] = [ours.rate / theirs.rate, ours.bytes / theirs.bytes];
      const millions = ({ rate }) => (rate / 1e6).toFixed(2);
      return {
        result: `${speed.toFixed(2)} times the rate (${millions(ours)} to ${millions(theirs)} million), ${size.toFixed(2)} times the bytes (${Math.round(ours.bytes)} to ${Math.round(theirs.bytes)}, or ${Math.round(theirs.bytesWithoutTable)} without Spin's hash table)`,
        met: speed >= 1 && size <= 0.5,
      };
    },
  },
];
