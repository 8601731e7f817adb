// What a request can go without. No list says which account, server or model takes which, so a
// provider's refusal decides.
import type { Sheddable } from '../protocol/log.ts';
import type { Extra, Sending } from '../protocol/sending.ts';

/** Refusals that every later request would meet too, unless that part of the history goes. */
const HISTORY: [Sheddable, RegExp][] = [
  [
    'reasoning',
    /signature|encrypted.content|thinking.{0,3}block|reasoning.{0,3}item|bound to a different/i,
  ],
  ['images', /image|\bvision|multi-?modal/i],
];

const EFFORT =
  /effort|reasoning value|think(ing)?.(value|level|budget)|support thinking|thinking is not/i;

export const isTopEffort = (effort?: string): boolean => effort === 'xhigh' || effort === 'max';

/** In the order in which they are given up, each with whether a request has it. */
const EXTRAS: [Extra, RegExp, (sending: Sending) => boolean][] = [
  ['summary', /reasoning.summar/i, ({ api }) => api === 'openai'],
  ['verbosity', /verbosity/i, ({ api }) => api === 'openai' || api === 'gateway'],
  [
    'past-reasoning',
    /reasoning_content\W+is unsupported|extra_forbidden.*reasoning_content/i,
    ({ api }) => api === 'compatible',
  ],
  ['caching', /cache_control/, ({ api }) => api === 'compatible'],
  ['top-effort', EFFORT, ({ effort }) => isTopEffort(effort)],
  ['effort', EFFORT, ({ effort }) => effort !== undefined],
];

/** `held` is what the history has that could be left out. */
export const refusedPart = (
  complaint: string,
  held: ReadonlySet<Sheddable>,
): Sheddable | undefined =>
  HISTORY.find(([part, words]) => held.has(part) && words.test(complaint))?.[0];

export const refusedExtra = (complaint: string, sending: Sending): Extra | undefined =>
  EXTRAS.find(
    ([extra, words, isSent]) =>
      isSent(sending) && !sending.without?.includes(extra) && words.test(complaint),
  )?.[0];

/** For the person, who may have asked for what is given up. */
export const CONCESSIONS: Record<Extra | Sheddable, string> = {
  reasoning: 'Its earlier reasoning is left out.',
  images: 'The images are left out.',
  summary: 'Its reasoning won’t be shown.',
  verbosity: 'The verbosity is left to the model.',
  'past-reasoning': 'Its reasoning won’t be sent back.',
  caching: 'The prompt won’t be cached.',
  'top-effort': 'The effort is lowered to high.',
  effort: 'The effort is left to the model.',
};
