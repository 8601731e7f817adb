export interface Include {
  /** As it is written. */
  path: string;
  start: number;
  end: number;
  /** It can only be meant as a file, so that its absence is worth a word. "@types/node" isn't. */
  isExplicit: boolean;
}

const CODE = /^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|(`{1,2})[^`\n]*\2/gm;
const LAST_PUNCTUATION = /(?<![.,;:!?。、])[.,;:!?。、]+$/;
const MENTION = /^@include[ \t]+(\S.*)|(?<=^|[\s(])@((?:\\ |[^\s`"'<>()])+)/dgm;

/** Oculus's `@include path` lines and Claude Code's `@path`, outside code. */
export function findIncludes(text: string): Include[] {
  const prose = text.replace(CODE, (code) => code.replace(/[^\n]/g, ' '));
  return [...prose.matchAll(MENTION)].flatMap((match) => {
    const isDirective = match[1] !== undefined;
    const written = match[1]?.trimEnd() ?? match[2]?.replace(LAST_PUNCTUATION, '') ?? '';
    const [start = 0] = match.indices?.[isDirective ? 1 : 2] ?? [];
    const isExplicit = isDirective || /^(\.{1,2}|~)\/|\.md$/i.test(written);
    const path = written.replaceAll('\\ ', ' ').replace(/^(["'])(.*)\1$/, '$2');
    return path ? { path, start, end: start + written.length, isExplicit } : [];
  });
}
