// What a reconfig and the `tcp` network add to the branches of the election.
import { isDecided } from '../../spec/election/server.js';
import type { SpecStep } from './script.js';

type Test = (taken: SpecStep) => boolean;

export const RECONFIG_CASES: Readonly<Record<string, Test>> = {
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

export const TCP_CASES: Readonly<Record<string, Test>> = {
  'put-back': ({ step }) => step.event.kind === 'put-back',
  'connect-all': ({ step }) => step.event.kind === 'reconnecting',
};
