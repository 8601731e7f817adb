// What the daemon does for callers. It has no settings, keys or trust of its own.
import { runDetached } from './fleet.ts';
import { searchGraph, updateGraph } from './graph.ts';
import type { Caller } from './serve.ts';
import type { Workload } from './workload.ts';

/** Only this build calls a service, so its input is as its type says. */
export type Service<Input = never> = (
  input: Input,
  caller: Caller,
  workload: Workload,
) => Promise<unknown>;

export const SERVICES = new Map<string, Service>([
  ['graph/update', updateGraph],
  ['graph/search', searchGraph],
  ['fleet/run', runDetached],
]);
