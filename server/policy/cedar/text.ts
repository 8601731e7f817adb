// Cedar as text: what can be read and written without loading its engine.

const STRING = String.raw`"(?:[^"\\]|\\[^])*"`;
const STRING_OR_COMMENT = new RegExp(String.raw`${STRING}|//[^\r\n]*`, 'g');
const ANNOTATION = new RegExp(String.raw`\s*@\s*(\w+)\s*(?:\(\s*(${STRING})\s*\))?`, 'gy');
const SKILL_CLAUSE = new RegExp(
  String.raw`\bwhen\s*\{\s*context has skill\s*&&\s*context\.skill\s*==\s*(${STRING})\s*\}`,
);
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

export const quote = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, (unseen) => `\\u{${unseen.charCodeAt(0).toString(16)}}`)}"`;

const unquote = (literal: string): string =>
  literal
    .slice(1, -1)
    .replace(/\\(?:u\{([\da-f]{1,5})\}|(.))/gis, (_whole, code?: string, letter: string = '') =>
      code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
    );

export const stringsIn = (text: string): string[] =>
  (text.match(new RegExp(STRING, 'g')) ?? []).map(unquote);

/** The test that one of the context's sets has any of these rules. */
export function setTest(set: string, rules: string[]): string {
  const list = rules.map(quote).join(', ');
  return `context.${set}.${rules.length === 1 ? `contains(${list})` : `containsAny([${list}])`}`;
}

export interface Statement {
  /** With its comments blanked, so that offsets stay true. */
  text: string;
  start: number;
  line: number;
  annotations: Map<string, string>;
  /** The only skill that it can apply to. */
  skill?: string;
}

/** Cuts a file into its policies. Whether they parse is for Cedar to say. */
export function statementsIn(file: string): Statement[] {
  const blank = (text: string): string => ' '.repeat(text.length);
  const bare = file
    .replace(/^\uFEFF/, ' ')
    .replace(STRING_OR_COMMENT, (token) => (token.startsWith('"') ? token : blank(token)));
  const outline = bare.replace(STRING_OR_COMMENT, (token) => '"'.repeat(token.length));
  let line = 1;
  let counted = 0;
  return [...outline.matchAll(/\S[^;]*;?/g)].map(({ index: start, 0: { length } }) => {
    line += bare.slice(counted, start).split('\n').length - 1;
    counted = start;
    const text = bare.slice(start, start + length);
    const annotations = [...text.matchAll(ANNOTATION)].map(
      ([, name = '', value = '""']): [string, string] => [name, unquote(value)],
    );
    const skill = SKILL_CLAUSE.exec(text)?.[1];
    return { text, start, line, annotations: new Map(annotations), skill: skill && unquote(skill) };
  });
}

export interface PolicyParts {
  annotations: Record<string, string | undefined>;
  /** Absent for every action. */
  actions?: string[];
  clauses: string[];
}

export function forbidText({ annotations, actions, clauses }: PolicyParts): string {
  const names = actions?.map((name) => `Action::${quote(name)}`);
  const scope = !names ? '' : names.length === 1 ? ` == ${names[0]}` : ` in [${names.join(', ')}]`;
  const notes = Object.entries(annotations).flatMap(([name, value]) =>
    value ? `@${name}(${quote(value)})` : [],
  );
  return `${[...notes, `forbid (principal, action${scope}, resource)`, ...clauses].join('\n')};\n`;
}
