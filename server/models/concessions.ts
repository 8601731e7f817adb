// What a request can go without. No list says which account, server or model takes which, so a
// provider's refusal decides.
import type { Sheddable } from '../protocol/log.ts';
import type { Extra, Sending } from '../protocol/sending.ts';
import type { ModelFailure } from './errors.ts';
import type { Route } from './route.ts';

/** Refusals that every later request would meet too, unless that part of the history goes. */
const HISTORY: [Sheddable, RegExp][] = [
  [
    'reasoning',
    /(thought|thinking|reasoning).{0,60}signature|signature.{0,60}(thought|thinking|reasoning)|(invalid|corrupted)\W+signature|encrypted.content|thinking.{0,3}block|reasoning.{0,3}item|bound to a different/i,
  ],
  ['images', /image|\bvision|multi-?modal/i],
];

const EFFORT =
  /(?<!best.)effort(?![a-z])|reasoning value|think(ing)?.(value|level|budget)|support thinking|thinking is not/i;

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

/** A trouble with the account or the connection is cured by nothing that a request leaves out. */
const ABOUT_THE_REQUEST = ['rejected', 'unknown-model'];
const LARGE_IMAGE = /\bimages?\b[^.,()]{0,40}(exceeds?|too (large|big))/i;

/** What a refusal says of the request's parts. A model's name, such as `llava-vision`, says nothing. */
export function complaintIn({ problem, complaint }: ModelFailure, { id }: Route): string {
  // A long conversation is compacted, and keeps its images.
  if (problem.code === 'too-long') return LARGE_IMAGE.exec(complaint)?.[0] ?? '';
  return ABOUT_THE_REQUEST.includes(problem.code) ? complaint.replaceAll(id, '') : '';
}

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
