// What a reconfig and the `tcp` network add to the branches of the election.

import { hasReconfig } from '../../../spec/releases/changes-of-members.js';
import { adoptsConfigWhenDecided } from '../../../spec/releases/old-election.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { isDecided } from '../../../spec/server/server.js';
import type { SpecStep } from './script.js';

type Test = (taken: SpecStep) => boolean;

const RECONFIG_CASES: Readonly<Record<string, Test>> = {
  'adopt-new-members': ({ step }) => step.event.kind === 'config-adopted',
  'adopt-new-version': ({ step }) => 'newVersion' in step.event,
  'keep-config-when-decided': ({ action: { message }, step: { server } }) =>
    isDecided(server.view) && (message?.config?.version ?? 0n) > (server.view.disk.config?.version ?? 0n),
  'count-with-pending': ({ step }) =>
    step.event.kind === 'counted' && step.server.view.disk.pending !== undefined,
  'decide-with-pending': ({ step }) =>
    step.event.kind === 'decided' && step.server.view.disk.pending !== undefined,
  'activate-and-stay': ({ step }) => step.event.kind === 'config-activated' && step.event.turnsTo === null,
  'activate-and-turn': ({ step }) => step.event.kind === 'config-activated' && step.event.turnsTo !== null,
  'hand-over': ({ step }) => step.event.kind === 'handed-over',
};

const TCP_CASES: Readonly<Record<string, Test>> = {
  'put-back': ({ step }) => step.event.kind === 'put-back',
  'connect-all': ({ step }) => step.event.kind === 'reconnecting',
};

/** The added branches, without those that the release has no code for. */
export function casesIn({ release, rules }: RuleSet): [name: string, test: Test][] {
  const alwaysAdopts = rules.adoptsConfig === adoptsConfigWhenDecided.adoptsConfig;
  return Object.entries({ ...(hasReconfig(release) && RECONFIG_CASES), ...TCP_CASES }).filter(
    ([name]) => !(alwaysAdopts && name === 'keep-config-when-decided'),
  );
}
