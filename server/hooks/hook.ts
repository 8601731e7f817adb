// One shape for the hooks of every dialect.

import { splitWords } from '../core/text.ts';
import { namesTool, TOOL_NAMES } from '../policy/tool-names.ts';
import { matchesWildcard } from '../policy/wildcard.ts';
import type { Dialect } from '../protocol/configuration.ts';

export type HookEvent =
  | 'SessionStart'
  | 'UserPromptSubmit'
  | 'PreToolUse'
  | 'PostToolUse'
  | 'Stop'
  | 'SubagentStop'
  | 'PreCompact'
  | 'Notification'
  | 'SessionEnd';

export interface Hook {
  event: string;
  dialect: Dialect;
  command: string;
  /** Present when no shell reads the command. */
  args?: string[];
  matcher: string;
  /** A permission rule that the call must match as well. */
  condition?: string;
  timeoutMs: number;
  /** It is started, but not waited for. */
  isAsync: boolean;
  /** Where it runs, and where it is written. */
  folder: string;
  origin: string;
  /** A script that it names is no longer what was approved. */
  hasChanged(): boolean;
}

interface Handler {
  type?: string;
  command?: string;
  args?: string[];
  if?: string;
  async?: boolean;
  timeout?: number;
  timeoutMs?: number;
  matcher?: string;
  hooks?: Handler[];
}

export interface HookSource {
  hooks: unknown;
  dialect: Dialect;
  folder: string;
  originOf(path: (string | number)[]): string;
  /** Called now; what it returns says later whether the command's scripts have changed. */
  watchScripts(command: string): () => boolean;
}

function timeoutOf({ timeout, timeoutMs }: Handler, dialect: Dialect, event: string): number {
  if (dialect !== 'claude')
    return timeoutMs ?? (dialect === 'oculus' ? timeout : undefined) ?? 60_000;
  return 1000 * (timeout ?? (event === 'UserPromptSubmit' ? 30 : 600));
}

/** The settings were checked against their schema. Handlers that aren't commands go to `skip`. */
export function hooksOf(
  { hooks, dialect, folder, originOf, watchScripts }: HookSource,
  skip: (origin: string, type: string) => void,
): Hook[] {
  return Object.entries((hooks ?? {}) as Record<string, Handler[]>).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, index) =>
      (dialect === 'oculus' ? [group] : (group?.hooks ?? [])).flatMap(
        (handler, position): Hook[] => {
          const origin = originOf([
            event,
            index,
            ...(dialect === 'oculus' ? [] : ['hooks', position]),
          ]);
          const { type = 'command', command: line } = handler ?? {};
          if (type !== 'command' || typeof line !== 'string') {
            skip(origin, type);
            return [];
          }
          const [command = '', ...words] = dialect === 'oculus' ? splitWords(line) : [line];
          const isRule = dialect === 'oculus' && group.matcher?.includes('(');
          return [
            {
              event,
              dialect,
              command,
              args: dialect === 'oculus' ? words : dialect === 'claude' ? handler.args : undefined,
              matcher: (!isRule && group.matcher) || '*',
              condition: isRule ? group.matcher : handler.if,
              timeoutMs: Math.min(timeoutOf(handler, dialect, event), 86_400_000),
              isAsync: dialect === 'claude' && handler.async === true,
              folder,
              origin,
              hasChanged: watchScripts([line, ...(handler.args ?? [])].join(' ')),
            },
          ];
        },
      ),
    ),
  );
}

/** The name by which Claude Code's and Oculus's hooks know a tool. */
export const hookNameOf = (id: string): string =>
  (Object.hasOwn(TOOL_NAMES, id) && TOOL_NAMES[id]?.[0]) || id;

/** `subject` is a tool's id, or for other events a word such as "startup". */
export function matchesSubject({ matcher, dialect }: Hook, subject: string): boolean {
  if (matcher === '*') return true;
  if (dialect !== 'claude')
    return matcher
      .split('|')
      .some((name) => namesTool(name.trim(), subject) || matchesWildcard(name, subject));
  const names = [subject, hookNameOf(subject)];
  if (/^[\w\s,|-]+$/.test(matcher))
    return matcher.split(/[|,]/).some((name) => names.includes(name.trim()));
  try {
    return names.some((name) => new RegExp(matcher).test(name));
  } catch {
    // A guard whose matcher is broken is safer run than skipped.
    return true;
  }
}
