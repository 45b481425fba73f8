import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';

export const HOST = '127.0.0.1';

export interface PeerPorts {
  readonly quorum: number;
  readonly election: number;
}

/** The lines of a `zoo.cfg` that say who takes part. */
export function memberSettings(
  { voters, observers, groups = [], oracle }: Ensemble,
  portsOf: (id: ServerId) => PeerPorts,
  oraclePath = 'oracle',
): string[] {
  const lineOf = (id: ServerId): string =>
    `server.${id}=${HOST}:${portsOf(id).quorum}:${portsOf(id).election}`;
  return [
    ...voters.map(lineOf),
    ...observers.map((id) => `${lineOf(id)}:observer`),
    ...groups.flatMap(({ id, members }) => [
      `group.${id}=${members.map((member) => member.id).join(':')}`,
      ...members.map((member) => `weight.${member.id}=${member.weight}`),
    ]),
    ...(oracle ? [`oraclePath=${oraclePath}`] : []),
  ];
}
