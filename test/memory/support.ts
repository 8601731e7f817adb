import assert from 'node:assert/strict';
import { replayWorld } from '../support/replay.ts';

/** Adds `memory`, which runs that verb, and `recalled`, the notes that a new turn is sent. */
export async function memoryWorld(options) {
  const place = await replayWorld(options);
  async function succeed(args, more) {
    const result = await place.run(args, more);
    assert.equal(result.code, 0, result.stderr);
    return result;
  }
  async function recalled(args, more) {
    place.model.play([{ text: 'Done.' }]);
    await succeed([args].flat(), more);
    return notesIn(place.model.requests.at(-1));
  }
  const memory = async (...args) =>
    JSON.parse((await succeed(['memory', '--json', ...args])).stdout);
  return { ...place, succeed, recalled, memory };
}

export const notesIn = ({ body }) =>
  body.messages
    .flatMap(({ content }) => content)
    .filter(({ text }) => text?.startsWith('The user keeps these notes'))
    .flatMap(({ text }) => text.split('\n- ').slice(1));

export const ROUNDING = 'Invoices are rounded half to even.';
