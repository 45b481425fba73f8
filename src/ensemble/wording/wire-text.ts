import type { Misreading } from '../../../spec/wire/arrival.js';
import type { NotificationFormat } from '../../../spec/wire/rules.js';

/** As in "a 36-byte notification". */
export function formatText(format: NotificationFormat): string {
  return format.replace(/s$/, '');
}

/** `sent in the 40-byte format with version 1, and read with version 0`. */
export function misreadingText({ format, fields }: Misreading): string {
  const at = (end: 'sent' | 'read'): string =>
    fields.map((one) => (one[end] === null ? `no ${one.field}` : `${one.field} ${one[end]}`)).join(' and ');
  return `sent in the ${formatText(format)} format with ${at('sent')}, and read with ${at('read')}`;
}
