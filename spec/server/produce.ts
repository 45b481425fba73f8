import { Immer } from 'immer';

/**
 * immer's `produce`, for updating a part of a nested value. What the recipe leaves alone stays the same object,
 * which the search relies on. The result is not frozen, because that would walk the whole value at every step.
 */
export const { produce } = new Immer({ autoFreeze: false });
