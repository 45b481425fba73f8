import { z } from 'zod';
import type { Event } from '../../../spec/cluster/action.js';
import { RESERVED_NAMES } from '../../../spec/properties/built-in.js';
import type { Change, Property, World } from '../../../spec/properties/property.js';
import { InputError } from '../../text/input-error.js';
import { BOOLEAN } from './answers.js';
import type { CustomProperty, ObservedEvent, ObservedState, ObservedStep } from './define-rules.js';
import { guard } from './guard.js';

export const aFunction = <T>() => z.custom<T>((value) => typeof value === 'function', 'expected a function');

/** The name becomes that of a trace's file. */
export const propertyName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'expected up to 64 of a-z, 0-9 and hyphens');
export const oneLine = z.string().regex(/^\P{Cc}+$/u, 'expected one line of text');

const propertiesSchema = z.array(
  z.strictObject({
    name: propertyName,
    kind: z.enum(['always', 'sometimes']),
    claim: oneLine.optional(),
    when: aFunction<NonNullable<CustomProperty['when']>>().optional(),
    test: aFunction<CustomProperty['test']>(),
  }),
);

/** Validates a file's `properties`. They see only those parts of a state that every reduction preserves. */
export function customProperties(file: string, given: unknown, taken: readonly Property[]): Property[] {
  const parsed = propertiesSchema.safeParse(given);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new InputError(`${file}: ${z.core.toDotPath(['properties', ...path])}: ${message}`);
  }
  const names = [...RESERVED_NAMES, ...taken.map(({ name }) => name)];
  return parsed.data.map((property) => {
    if (names.includes(property.name)) {
      throw new InputError(`${file}: there is already a property called ${property.name}`);
    }
    names.push(property.name);
    return guarded(file, property);
  });
}

function guarded(file: string, { name, kind, claim = name, ...custom }: CustomProperty): Property {
  const test = guard({ file, name: `the test of ${name}`, answer: BOOLEAN }, custom.test);
  const when = custom.when && guard({ file, name: `the when of ${name}`, answer: BOOLEAN }, custom.when);
  return {
    name,
    kind,
    claim,
    ...(when && { when: (change) => when(observeStep(change)) }),
    test: (world, change) =>
      change ? test(observeState(world), observeStep(change)) : test(observeState(world)),
  };
}

function observeState({ servers, history, setup }: World): ObservedState {
  return { servers: [...servers], history, quorum: setup.quorum, committed: setup.committed };
}

function observeStep({ event, before, after }: Change): ObservedStep {
  return { event: observeEvent(event), before: [...before], after: [...after] };
}

/** Drops the fields that come from a tally. The `quorum` of these two events comes from the leader's view. */
function observeEvent(event: Event): ObservedEvent {
  if (event.kind === 'established' || event.kind === 'committed') return event;
  const { quorum, supporters, how, interrupted, ...rest } = event as Event & Record<string, unknown>;
  return rest as ObservedEvent;
}
