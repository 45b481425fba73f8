import { test } from 'vitest';
import { jarOf, withJars } from '../../features/live/jars.js';
import { expectSameBytes } from './real-jar.js';

for (const release of ['3.4.14', '3.8.0', '3.9.4']) {
  withJars(release)(`the real ${release}`, () => {
    test('writes and reads the bytes that the spec does', () => expectSameBytes(release, jarOf(release)));
  });
}
