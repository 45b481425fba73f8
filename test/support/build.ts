import { execSync } from 'node:child_process';

/** Every test runs the build, so it must never be older than the source. */
export function setup() {
  execSync('npm run --silent build', { stdio: 'inherit' });
}
