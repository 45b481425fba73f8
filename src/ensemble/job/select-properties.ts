import { areMeantToServe } from '../../../spec/calm/restarts.js';
import type { Conditions, Setup } from '../../../spec/cluster/setup.js';
import { flips } from '../../../spec/oracle/policy.js';
import { propertiesDuring, withOwnProperties } from '../../../spec/properties/built-in.js';
import { ELECTION_PROPERTIES, QUORUMS_INTERSECT } from '../../../spec/properties/election.js';
import { HANDSHAKE_PROPERTIES, RECOVERS, WRITE_COMMITS } from '../../../spec/properties/handshake.js';
import { MEMBERSHIP_PROPERTIES } from '../../../spec/properties/membership.js';
import {
  NO_LOST_WRITE,
  NO_SPLIT_BRAIN,
  ORACLE_PROPERTIES,
  SERVES_ALONE,
} from '../../../spec/properties/oracle.js';
import type { Property } from '../../../spec/properties/property.js';
import { REPLICATION_PROPERTIES } from '../../../spec/properties/replication.js';
import { NEXT_RELEASE_BOOTS } from '../../../spec/properties/upgrade.js';
import type { View } from '../../../spec/server/server.js';
import { InputError } from '../../text/input-error.js';
import type { Job } from './job.js';

/** The properties that apply and that the job asks for. */
export function selectProperties(
  { properties: only = [], skip = [], writes = 0 }: Job,
  setup: Setup,
  views: readonly View[],
  added: readonly Property[],
): { properties: Property[]; checksRecovery: boolean } {
  const { until, change, upgrade, ids, down, oraclePolicy } = setup;
  const hasHandshake = until !== 'elected';
  const finer = until === 'replicated' ? REPLICATION_PROPERTIES : [];
  const usual = [...ELECTION_PROPERTIES, ...(hasHandshake ? HANDSHAKE_PROPERTIES : [])].filter(
    (property) => property !== WRITE_COMMITS || (writes > 0 && until === 'established'),
  );
  const ofOracle = hasHandshake && !upgrade ? oracleProperties(setup) : [];
  const applicable = withOwnProperties(
    [...(propertiesDuring({ change, upgrade }) ?? usual), ...finer, ...ofOracle],
    added,
  );
  // A server that refuses to boot is no reason to leave `recovers` out: that is a way to violate it.
  const meantToRun = ids.filter((id) => !down.includes(id));
  const mayRecover = hasHandshake && !change && areMeantToServe(meantToRun, views, setup);
  const names = [...applicable, ...(mayRecover ? [RECOVERS] : [])].map(({ name }) => name);
  const known = [
    ...ELECTION_PROPERTIES,
    ...HANDSHAKE_PROPERTIES,
    ...MEMBERSHIP_PROPERTIES,
    ...REPLICATION_PROPERTIES,
    ...ORACLE_PROPERTIES,
    NEXT_RELEASE_BOOTS,
    RECOVERS,
  ].map(({ name }) => name);

  for (const [flag, given] of [
    ['--property', only],
    ['--skip', skip],
  ] as const) {
    const stranger = given.find((name) => !names.includes(name) && !known.includes(name));
    if (stranger !== undefined)
      throw new InputError(`${flag}: there is no "${stranger}"; the properties are ${names.join(', ')}`);
  }
  const inapplicable = only.find((name) => !names.includes(name));
  if (inapplicable)
    throw new InputError(`--property: ${inapplicable} ${whyNot(inapplicable, { until, change, upgrade })}`);
  // At the finest depth `recovers` takes many times as long as all the rest, so it has to be asked for.
  const usually = names.filter((name) => name !== RECOVERS.name || until !== 'replicated');
  const wanted = (only.length > 0 ? only : usually).filter((name) => !skip.includes(name));
  if (wanted.length === 0) throw new InputError('--skip: no property is left to check');
  return {
    properties: applicable
      .filter(({ name }) => wanted.includes(name))
      .map((property) =>
        property === QUORUMS_INTERSECT && !flips(oraclePolicy) ? oncePerSetup(property) : property,
      ),
    checksRecovery: wanted.includes(RECOVERS.name),
  };
}

/** With more than two voters, or an oracle that never grants, the usual properties already say as much as the first two. */
function oracleProperties({ ensemble, oraclePolicy }: Conditions): readonly Property[] {
  if (!ensemble.oracle || ensemble.voters.length !== 2) return [];
  return oraclePolicy ? ORACLE_PROPERTIES : [SERVES_ALONE];
}

/** For a property that is slow to test, and that no step can change. */
function oncePerSetup(property: Property): Property {
  const answers = new WeakMap<Setup, boolean>();
  const test: Property['test'] = (world) => {
    if (!answers.has(world.setup)) answers.set(world.setup, property.test(world));
    return answers.get(world.setup) === true;
  };
  return { ...property, test };
}

function whyNot(
  name: string,
  { until, change, upgrade }: Pick<Conditions, 'until' | 'change' | 'upgrade'>,
): string {
  if (REPLICATION_PROPERTIES.some((property) => property.name === name)) return 'needs --until replicated';
  if (name === NEXT_RELEASE_BOOTS.name) return 'needs --next-rules';
  if (change) return 'is not checked during a change of membership';
  if (upgrade) return 'is not checked during an upgrade';
  if (name === SERVES_ALONE.name || name === NO_LOST_WRITE.name)
    return 'needs two voters, the handshake, and an --oracle that can grant';
  if (name === NO_SPLIT_BRAIN.name)
    return 'needs --next-servers, --next-config or --next-rules, or else two voters, the handshake, and an --oracle that can grant';
  if (name === WRITE_COMMITS.name) return 'needs --writes 1 and --until established';
  if (![...HANDSHAKE_PROPERTIES, RECOVERS].some((property) => property.name === name))
    return 'needs --next-servers, --next-config or --next-rules';
  return until === 'elected'
    ? 'needs the handshake, which --until elected leaves out'
    : 'needs a quorum that is up';
}
