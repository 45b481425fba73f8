// The bytes that real servers send, against those that spec/wire writes for the same message.
import { type Cluster, serverOf } from '../../../../spec/cluster/cluster.js';
import type { Setup } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Server } from '../../../../spec/server/server.js';
import { decodeLearnerInfo, encodeLearnerInfo } from '../../../../spec/wire/learner-info.js';
import { encodeNotification } from '../../../../spec/wire/notification.js';
import { encodeOpening } from '../../../../spec/wire/opening.js';
import type { WireRules } from '../../../../spec/wire/rules.js';
import { HOST } from '../../java/member-settings.js';
import type { RealEnsemble } from '../servers/real-ensemble.js';
import type { Difference } from './departure.js';

/** Enough for every fixed field of a message. What follows those is a configuration or an address. */
const BYTES_SHOWN = 44;

/**
 * For all that was sent since the last comparison. The model's configuration has no addresses, so a configuration's
 * text and version are taken from the real message. Whether a vote's fields are the right ones is compared elsewhere.
 */
export function wireDifferences(real: RealEnsemble, cluster: Cluster, setup: Setup): Difference[] {
  const rulesOf = (id: ServerId): WireRules => setup.contextOf((serverOf(cluster, id) as Server).view).rules;
  const votes = real.votes.fresh.flatMap(({ message, config, bytes }) => {
    const format = rulesOf(message.from).notificationFormat();
    return differences(message.from, 'a vote', encodeNotification(format, message, config), bytes);
  });
  const openings = real.votes.freshOpenings.flatMap(({ from: id, bytes }) => {
    const opening = { id, addresses: [`${HOST}:${real.portsOf(id).election}`] };
    return differences(id, 'an opening message', encodeOpening(rulesOf(id).openingFormat(), opening), bytes);
  });
  const infos = real.freshPackets.flatMap(({ from, type, learnerInfo }) => {
    if (!learnerInfo) return [];
    const { configVersion } = decodeLearnerInfo(learnerInfo, 'config-version');
    const expected = encodeLearnerInfo(rulesOf(from).learnerInfoFormat(), from, configVersion);
    return differences(from, type, expected, learnerInfo);
  });
  // A broadcast is the same bytes several times.
  const all = [...votes, ...openings, ...infos];
  return [...new Map(all.map((one) => [`${one.server} ${one.what}`, one])).values()];
}

function differences(server: ServerId, message: string, spec: Uint8Array, real: Uint8Array): Difference[] {
  if (Buffer.compare(spec, real) === 0) return [];
  const isShown = Buffer.compare(spec.subarray(0, BYTES_SHOWN), real.subarray(0, BYTES_SHOWN)) !== 0;
  const textOf = (bytes: Uint8Array): string => {
    const shown = isShown ? bytes.subarray(0, BYTES_SHOWN) : bytes;
    const words =
      Buffer.from(shown)
        .toString('hex')
        .match(/.{1,8}/g) ?? [];
    return `${bytes.length} bytes: ${words.join(' ')}${shown.length < bytes.length ? ' …' : ''}`;
  };
  return [{ server, what: `bytes of ${message}`, spec: textOf(spec), jar: textOf(real) }];
}
