/** Bad input or usage. The message is one line that names the file, line or flag, and the cause. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
