// The tools that the model is offered are on record, so that each request can be rebuilt.
import type { Log } from '../core/log.ts';
import type { Tool } from '../core/tool.ts';
import type { ToolSpec } from '../protocol/log.ts';

/** Tools that come and go while a turn runs. They keep the run's `tools` up to date, in place. */
export interface ChangingTools {
  /** Offers what is known now. `earlier` is what the conversation was last offered. */
  offer(earlier?: ToolSpec[]): void;
  /** Call before each request. Resolves with whether `tools` may have changed. */
  refresh(notify: (text: string) => void, signal: AbortSignal): Promise<boolean>;
  /** Of all that the run may use, offered or not. */
  names(): string[];
  /** One that isn't offered, but that the model called all the same. */
  find(name: string, signal: AbortSignal): Promise<Tool | undefined>;
}

/** Undefined when the log already ends with these. */
export function unrecordedTools(tools: Tool[], recorded?: ToolSpec[]): ToolSpec[] | undefined {
  const specs = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  return JSON.stringify(specs) === JSON.stringify(recorded) ? undefined : specs;
}

export function recordTools(log: Log, offered: Tool[], recorded?: ToolSpec[]): void {
  const tools = unrecordedTools(offered, recorded);
  if (tools) log.append({ type: 'tools', tools });
}
