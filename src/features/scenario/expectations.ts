import { RECOVERS } from '../../../spec/properties/handshake.js';
import { type Property, worldOf } from '../../../spec/properties/property.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { describeZxid } from '../../../spec/server/zxid.js';
import { isWitness } from '../../checker/verdicts.js';
import { encodeHost, encodeServer } from '../../documents/encode.js';
import type { TraceHost } from '../../documents/trace-schema.js';
import { witnessedBy } from '../../ensemble/model/witnessed-by.js';
import { linkFacts } from './read/connection-facts.js';
import { differingFacts, factList, serverFacts } from './read/facts.js';
import { unknownWord } from './read/line.js';
import type { Expectation } from './read/scenario.js';
import { Impossible, type ScenarioWalk } from './scenario-walk.js';

type About<Subject> = Extract<Expectation, { about: Subject }>;

/** Tests `expect` lines against a scenario as it is run. */
export class Expectations {
  /** For each property, how many steps are known not to witness it. */
  private readonly cleared = new Map<Property, number>();

  constructor(
    private readonly walk: ScenarioWalk,
    private readonly properties: readonly Property[],
  ) {}

  /** Says what is true instead of the expectation. Undefined if the expectation is met. */
  failureOf(expectation: Expectation): string | undefined {
    switch (expectation.about) {
      case 'server':
        return this.aboutServer(expectation);
      case 'leader':
        return this.aboutLeader(expectation) ?? this.aboutServer(expectation);
      case 'link':
        return this.aboutLink(expectation);
      case 'committed': {
        const zxids = factList(this.walk.cluster.history.committed.map(({ zxid }) => describeZxid(zxid)));
        return zxids === expectation.zxids ? undefined : `the committed writes are ${zxids}`;
      }
      case 'end': {
        const { calm } = this.walk;
        if (!calm) throw new Impossible(`"expect ${expectation.end}" must follow "settle"`);
        return calm.end === expectation.end ? undefined : `settle ended as ${calm.end}`;
      }
      case 'property':
        return this.aboutProperty(expectation);
    }
  }

  private aboutServer({ server: id, facts }: About<'server' | 'leader'>): string | undefined {
    if (id === null) return undefined;
    const actual = differingFacts(serverFacts(encodeServer(this.walk.serverOf(id)), this.hostOf(id)), facts);
    return actual ? `${id} ${/^[A-Z]/.test(actual) ? 'is' : 'has'} ${actual}` : undefined;
  }

  private aboutLink({ from, to, facts }: About<'link'>): string | undefined {
    const actual = differingFacts(linkFacts(this.hostOf(from), to), facts);
    return actual ? `${from} -> ${to} has ${actual}` : undefined;
  }

  private hostOf(id: number): TraceHost | undefined {
    return this.walk.cluster.connections?.map(encodeHost).find((host) => host.id === id);
  }

  private aboutLeader({ server }: About<'leader'>): string | undefined {
    const { cluster, setup } = this.walk;
    const leading = cluster.servers.map(({ view }) => view).filter(({ state }) => state === 'LEADING');
    const leaders = leading
      .filter((view) => setup.until === 'elected' || isEstablished(view))
      .map(({ id }) => id);
    if (leaders.join() === String(server ?? '')) return undefined;
    if (leaders.length > 0) return `${leaders.join(' and ')} ${leaders.length > 1 ? 'lead' : 'leads'}`;
    return leading.some(({ id }) => id === server)
      ? `${server} is LEADING, but not established`
      : 'no server leads';
  }

  private aboutProperty({ property: name, verdict }: About<'property'>): string | undefined {
    if (name === RECOVERS.name) throw new Impossible('for recovers, use "settle" and then "expect settled"');
    const names = this.properties.map((property) => property.name.toLowerCase());
    const property = this.properties[names.indexOf(name)];
    if (!property) throw new Impossible(unknownWord('property', name, names));
    if ((property.kind === 'sometimes') !== (verdict === 'possible'))
      throw new Impossible(
        `${name} takes ${verdict === 'possible' ? '"holds" or "violated"' : '"possible"'}`,
      );
    if (this.isWitnessed(property)) return verdict === 'holds' ? `${name} has been violated` : undefined;
    return verdict === 'holds'
      ? undefined
      : `no step so far ${verdict === 'possible' ? 'shows' : 'violates'} ${name}`;
  }

  private isWitnessed(property: Property): boolean {
    const { transitions, cluster, setup } = this.walk;
    let at = this.cleared.get(property) ?? 0;
    while (at < transitions.length && !witnessedBy(property, transitions[at], setup)) at++;
    this.cleared.set(property, at);
    return at < transitions.length || isWitness(property, worldOf(cluster, setup));
  }
}
