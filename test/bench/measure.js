import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const EXECUTABLE = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const REPORT_PEAK = new URL('report-peak.js', import.meta.url).href;

/** Runs the whole command, Node's own start included. */
export function measure(args, options = {}) {
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_PEAK, EXECUTABLE, ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    ...options,
  });
  return { seconds: (performance.now() - began) / 1000, peakMb: output[3] / 1024, status, stdout: output[1] };
}
