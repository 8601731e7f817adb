// The parsers that we wrote, each with the pieces of its syntax and the longest text that reaches it.
// `troublesome` lists a start, what is repeated, an end, and how often if not up to that length.
import { parseMarkdownDocument } from '../../../server/config/frontmatter.ts';
import { schemaOf } from '../../../server/config/schema.ts';
import { expandTemplate } from '../../../server/context/command-template.ts';
import { expandForeign } from '../../../server/context/foreign-template.ts';
import { findIncludes } from '../../../server/context/includes.ts';
import { ruleOf } from '../../../server/policy/rule.ts';
import { onlyReads } from '../../../server/policy/shell/script.ts';
import { scratchFolder } from '../../support/project.ts';

const KB = 1024;
const root = scratchFolder({ 'a/b.txt': '' });
const bounds = {
  workspace: root,
  project: root,
  home: root,
  additional: [],
  skills: [],
  temps: [],
};
const anchors = { relative: [root], slash: root, home: root, ignoresCase: true, isWindows: false };
const ACTS = [
  { kind: 'read', tool: 'read_file', path: `${root}/${'a'.repeat(60)}/${'a/'.repeat(20)}b.txt` },
  { kind: 'exec', tool: 'bash', argv: ['a', ...'a'.repeat(30)], assignments: [] },
  { kind: 'run', tool: 'bash', command: 'a | a' },
];

/** `␣` is a space, `⏎` a line feed and `␍` a carriage return. */
const pieces = (text) =>
  text
    .split(/\s+/)
    .map((piece) => piece.replaceAll('␣', ' ').replaceAll('⏎', '\n').replaceAll('␍', '\r'));

function matchAsRules(text) {
  for (const written of [text, `Read(${text})`, `Bash(${text})`]) {
    const rules = [
      ruleOf('deny', written, { dialect: 'oxagen', anchors }),
      ruleOf('allow', written, { dialect: 'claude', anchors }),
    ];
    for (const rule of rules) for (const act of ACTS) if (rule?.concerns(act)) rule.match(act);
  }
}

function fillIn(template, typed) {
  for (const dialect of ['claude', 'neoism'])
    expandTemplate({ template, dialect, typed, argumentNames: ['a'], variables: {} });
  for (const syntax of ['gemini', 'copilot']) expandForeign(syntax, template, typed, root);
}

export const PARSERS = {
  rules: {
    longest: 4 * KB,
    pieces: pieces(
      `a a* *? * **/ / .. ? [ ] [a-z] { } {a,b} {1..9} , ( ) ! + @ \\ " ' ␣ | : ~ $ - é \0`,
    ),
    troublesome: [
      ['', '*?', 'z', 30],
      ['', '\\', ''],
      ['', 'a', '', 70_000],
    ],
    read: matchAsRules,
  },
  frontmatter: {
    longest: 60 * KB,
    pieces: pieces(
      `a a:␣ ⏎a:␣ ⏎description:␣ ⏎tools: ⏎-␣ -␣ ⏎ ␍ ␣ : # ⏎# [ ] { } " ' * & ! | > ? , %`,
    ),
    troublesome: [
      ['a', '\n', 'a'],
      ['a', ' ', 'a'],
      ['a', '\n# ', '\n  a'],
      ['a', '\n', 'a', 1000 * KB],
    ],
    read(text) {
      for (const start of ['', 'description: a: b\ntools: '])
        parseMarkdownDocument(`---\n${start}${text}\n---\n`, schemaOf('agent'));
    },
  },
  templates: {
    longest: 1000 * KB,
    pieces: pieces(
      `a $ $1 $a $ARGUMENTS \${ \${input: ␣!\` \` ⏎\`\`\`!⏎ ⏎\`\`\`⏎ !{ @{ { } {{args}} " ' \\ ␣ ⏎ ␣@ a=`,
    ),
    troublesome: [
      ['', `\${input:`, ''],
      ['', '\n```!\n', ''],
      ['!`', '$1', '`'],
      ['!{', '{{args}}', '}'],
    ],
    read(text) {
      fillIn(text, 'one "two"');
      fillIn(`$1 \${input:a}`, text);
    },
  },
  includes: {
    longest: 1000 * KB,
    pieces: pieces(`a ␣@ @ ⏎@include␣ \` \`\` \`\`\` ⏎\`\`\` ~ ⏎~~~ . ./ \\␣ " ( ␣ ⏎ ␍`),
    troublesome: [['@', '.', 'a']],
    read: findIncludes,
  },
  shell: {
    longest: 128 * KB,
    pieces: pieces(
      `a ␣a ␣* */ ␣a/b ; ⏎ | && & $( ) ( \` " ' \\ $a \${a:- } { {a,b} {1..9} [ $(( <<a⏎ >a ␣-r ␣
       a=$a$a; a=a; eval␣ sh␣-c␣ env␣ cd␣a; cat␣ git␣ find␣ python␣-c␣ sed␣ f(){␣f;f;};f; ./a;
       for␣a␣in␣1␣2␣3;do␣ while␣a;do␣ ;done if␣a;then␣ ;fi`,
    ),
    troublesome: [
      ['a=a;', 'a=$a$a;', ''],
      ['', '{a,b}', ''],
      ['', 'for a in 1 2 3;do ', `a=1${';done'.repeat(30)}`, 30],
      ['a', '[', ''],
    ],
    read: (text) => onlyReads(text, bounds, { HOME: root }),
  },
};
