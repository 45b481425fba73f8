import { isWithin } from './versions.js';

export function hasReconfig(release: string): boolean {
  return isWithin(release, [['3.5.0', 'master']]);
}
