// What `WorkerReceiver.run` does with the configuration in a notification, before anything else.

import type { ElectionRules } from '../election/rules.js';
import { sameValue } from '../server/canonical-key.js';
import { type Configuration, versionOf, withConfigs } from '../server/configuration.js';
import type { View } from '../server/server.js';
import type { Notification } from '../server/vote.js';

/** The configuration that the server takes from this notification, if any. */
export function offeredConfig(
  self: View,
  { config }: Notification,
  rules: ElectionRules,
): Configuration | undefined {
  const isNewer = config !== undefined && config.version > versionOf(self.disk.config);
  return isNewer && rules.adoptsConfig(self) ? config : undefined;
}

export function changesMembers({ disk }: View, { ensemble }: Configuration): boolean {
  return !sameValue(disk.config?.ensemble, ensemble);
}

/** `QuorumPeer.processReconfig`. New members mean a new `FastLeaderElection`, whose round is 0. */
export function withActive<T extends View>(view: T, config: Configuration): T {
  if (config.version <= versionOf(view.disk.config)) return view;
  const disk = withConfigs(view.disk, config, view.disk.pending);
  return { ...view, disk, round: changesMembers(view, config) ? 0 : view.round };
}

/** `setLastSeenQuorumVerifier`, which also takes one that is older than the last. */
export function withPending<T extends View>(view: T, pending: Configuration | undefined): T {
  return pending ? { ...view, disk: withConfigs(view.disk, view.disk.config, pending) } : view;
}
