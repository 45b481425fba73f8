// The flags that `sweep` and `worker` share.
import type { Capacity } from '../features/sweep/checkers.js';
import { singleNumber, valued } from './flags.js';

export const CAPACITY_FLAGS = {
  workers: valued('Jobs to run at once', 'one for each core'),
  'max-memory': valued('MB for all the jobs together', 'most of what is free'),
};

export const QUEUE_FLAG = valued('A name that keeps one set of workers apart from another', 'default');

export function capacityOf(flags: { workers?: string; 'max-memory'?: string }): Capacity {
  return {
    workers: singleNumber('workers', flags.workers),
    maxMemory: singleNumber('max-memory', flags['max-memory']),
  };
}
