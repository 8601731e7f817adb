import type { LanguageModelV4 } from '@ai-sdk/provider';
import type { Route } from '../route.ts';

/** Each API is a module of its own, so that a run loads only the one that it uses. */
export type Connect = (route: Route, fetch: typeof globalThis.fetch) => LanguageModelV4;
