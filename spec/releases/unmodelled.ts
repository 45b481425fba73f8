// Fixes to the election and the handshake that no rule stands for. docs/reference/releases.md lists them.
import { isWithin, type Span } from './versions.js';

export interface UnmodelledFix {
  readonly issues: readonly number[];
  readonly says: string;
  /** What the model would need in order to show it. */
  readonly needs: string;
  /** The releases whose history has a commit that names it. There may be none. */
  readonly spans: readonly Span[];
}

const BYTES = 'malformed bytes and character sets';
const THREADS = 'the threads and locks inside a server';
const NAMES = 'host names and addresses';
const DISKS = 'a disk write that fails while the server keeps running';

const fix = (issues: number[], says: string, needs: string, ...spans: Span[]): UnmodelledFix => ({
  issues,
  says,
  needs,
  spans,
});

// biome-ignore format: a table
export const UNMODELLED_FIXES: readonly UnmodelledFix[] = [
  fix([764], 'an observer can be elected', 'a release from before 3.3.6, with servers that disagree about who is an observer', ['3.3.6', 'master']),
  fix([1506], 'a peer is looked up again after a failed dial', NAMES, ['3.4.7', '3.4.14'], ['3.5.1', 'master']),
  fix([2080], 'a deadlock in a reconfig', THREADS, ['3.5.3', 'master']),
  fix([2186], 'random bytes crash the election port', BYTES, ['3.4.7', '3.4.14'], ['3.5.1', 'master']),
  fix([2247], 'a leader that cannot write its log stays leader', DISKS, ['3.4.9', '3.4.14'], ['3.5.3', 'master']),
  fix([2307], 'an epoch changes in memory though its file was not written', DISKS, ['3.5.8', '3.5.10'], ['3.6.3', 'master']),
  fix([2380], 'a deadlock between a leader that shuts down and an ACK', THREADS, ['3.5.2', 'master']),
  fix([2687], 'a deadlock in a leader that shuts down', THREADS, ['3.5.3', 'master']),
  fix([2872], 'the snapshot of a SNAP is not forced to disk', 'disk writes that a power cut undoes', ['3.5.10', 'master']),
  fix([3023], 'a follower serves before it has applied a DIFF', 'a property against lag: a serving follower may be behind its leader'),
  fix([3104], 'NEWLEADER is sent before a snapshot is complete', 'snapshots that are taken while writes are applied', ['3.5.5', 'master']),
  fix([3109], 'a leader waits out initLimit for a voter that has changed its mind', 'clocks: it is a long delay, and breaks no property', ['3.6.0', 'master']),
  fix([3320], 'the election port stays closed after a failed look-up', NAMES, ['3.5.6', 'master']),
  fix([3756], 'a slow dial holds up the election', 'clocks: a dial is one step', ['3.5.8', '3.5.10'], ['3.6.1', 'master']),
  fix([3829], 'a leader hands on its file even with reconfig disabled', 'rolling changes on the releases before it', ['3.5.9', '3.5.10'], ['3.6.2', 'master']),
  fix([4269], 'a start recovers from a temporary epoch file', 'a crash within one disk write', ['3.5.10', '3.5.10'], ['3.6.3', '3.6.4'], ['3.7.1', 'master']),
  fix([4409], 'a follower throws while it shuts down', 'an exception within a shutdown', ['3.9.3', 'master']),
  fix([4728], 'a server looks its own name up again when it binds', NAMES, ['3.8.4', '3.8.6'], ['3.9.2', 'master']),
  fix([4787], 'servers with different character sets cannot connect', BYTES, ['3.8.5', '3.8.6'], ['3.9.4', 'master']),
  fix([4882], 'a write is lost after a passing disk error', DISKS),
  fix([4886], 'an observer with a low id cannot join with SASL', 'SASL', ['3.8.5', '3.8.6'], ['3.9.4', 'master']),
];

/** The fixes that only one of two releases has, and which one. */
export function unmodelledBetween(
  left: string,
  right: string,
): { fix: UnmodelledFix; side: 'left' | 'right' }[] {
  return UNMODELLED_FIXES.flatMap((fix) => {
    const [ours, theirs] = [left, right].map((release) => isWithin(release, fix.spans));
    return ours === theirs ? [] : { fix, side: ours ? 'left' : 'right' };
  });
}
