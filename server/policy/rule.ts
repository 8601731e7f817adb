import type { Dialect } from '../protocol/configuration.ts';
import { type Act, isFileAct } from './act.ts';
import { allowMatcher, restrictionMatcher } from './command-pattern.ts';
import { type Anchors, pathMatcher } from './path-pattern.ts';
import { namesTool } from './tool-names.ts';
import { best, type Match, matchesWildcard, worst } from './wildcard.ts';

export type Effect = 'allow' | 'ask' | 'deny';

export interface RuleOrigin {
  dialect: Dialect;
  anchors: Anchors;
  file?: string;
  line?: number;
  /** What a guard's rule says, quoted when it blocks. */
  explanation?: string;
  /** A steering policy's. Nothing lifts its question, not even bypass mode. */
  isBinding?: boolean;
}

export interface Rule extends RuleOrigin {
  effect: Effect;
  /** As it is written, such as `Bash(git push *)`. */
  text: string;
  tool: string;
  /** Absent when the rule covers every call of its tool. */
  pattern?: string;
  /** Whether it is about such acts at all. Only an act's kind and tool matter, and an MCP tool's name. */
  concerns(act: Act): boolean;
  /** For an act that it concerns. */
  match(act: Act): Match;
}

/** Undefined for text that is neither `Tool` nor `Tool(pattern)`. */
export function splitRule(text: string): { tool: string; pattern?: string } | undefined {
  const [, tool, inner] = /^\s*([^\s():]+)(?::\*|\s*\((.*)\))?\s*$/s.exec(text) ?? [];
  const pattern = inner?.trim();
  return tool === undefined
    ? undefined
    : { tool, pattern: /^(\*|:\*|)$/.test(pattern ?? '') ? undefined : pattern };
}

/** Rules for the file tools also bind what a command does to files. */
function toolBehind(act: Act): string {
  if (act.kind === 'mcp') return act.name;
  if (act.kind === 'write') return namesTool('Edit', act.tool) ? act.tool : 'write_file';
  return act.kind === 'read' && (act.implied || !namesTool('Read', act.tool))
    ? 'read_file'
    : act.tool;
}

function hostMatcher(pattern: string): (url: string) => boolean {
  const domain = /^domain:(.*)/.exec(pattern)?.[1]?.toLowerCase();
  if (domain === undefined) return (url) => matchesWildcard(pattern, url);
  return (url) =>
    URL.canParse(url) && matchesWildcard(domain, new URL(url).hostname.replace(/\.$/, ''));
}

/** Compiles at most once, and only if the rule is ever needed. */
function lazily<Subject, Result>(
  compile: () => (subject: Subject) => Result,
): (subject: Subject) => Result {
  let compiled: ((subject: Subject) => Result) | undefined;
  return (subject) => {
    compiled ??= compile();
    return compiled(subject);
  };
}

const squeeze = (text: string): string =>
  text
    .replace(/\s*([|&;<>])\s*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();

function patternMatcher(
  pattern: string,
  restricts: boolean,
  { dialect, anchors }: RuleOrigin,
): Rule['match'] {
  const matchPath = lazily(() => pathMatcher(pattern, dialect, restricts, anchors));
  const matchCommand = lazily(() =>
    restricts ? restrictionMatcher(pattern, anchors.home) : allowMatcher(pattern, anchors.home),
  );
  const matchHost = lazily(() => hostMatcher(pattern));
  const sure = (isMatch: boolean): Match => (isMatch ? 'yes' : 'no');
  return (act) => {
    switch (act.kind) {
      case 'read':
      case 'write': {
        if (act.named === undefined || act.named === act.path) return matchPath(act.path);
        return (restricts ? best : worst)([matchPath(act.path), matchPath(act.named)]);
      }
      case 'exec':
        return matchCommand(act);
      // A pattern such as `curl * | sh` is about a whole script. To allow one it must be exact.
      case 'run':
        return sure(
          restricts
            ? matchesWildcard(`*${squeeze(pattern)}*`, squeeze(act.command))
            : pattern === act.command.trim(),
        );
      case 'fetch':
        return sure(matchHost(act.url));
      case 'mcp':
      case 'subagent':
      case 'skill':
      case 'memory':
        return sure(matchesWildcard(pattern, act.name));
    }
  };
}

export function ruleOf(
  effect: Effect,
  text: string,
  origin: RuleOrigin,
  parts = splitRule(text),
): Rule | undefined {
  if (!parts) return undefined;
  const { tool, pattern } = parts;
  const restricts = effect !== 'allow';
  const matchPattern =
    pattern === undefined ? undefined : patternMatcher(pattern, restricts, origin);
  function concerns(act: Act): boolean {
    // "Ask before edits" is about the edit tools, not about each path that a command mentions.
    if (isFileAct(act) && act.implied && !matchPattern && effect === 'ask') return false;
    if (act.kind === 'run' && pattern !== undefined && !/[|&;<>]/.test(pattern)) return false;
    if (act.kind === 'mcp' && act.spellings?.some((name) => namesTool(tool, name))) return true;
    const coversRedirect = !matchPattern && !restricts && act.tool === 'bash';
    return namesTool(tool, toolBehind(act)) || (coversRedirect && namesTool(tool, 'bash'));
  }
  const match =
    matchPattern ?? ((act: Act): Match => (act.kind === 'run' && !restricts ? 'no' : 'yes'));
  return { ...origin, effect, text, tool, pattern, concerns, match };
}
