// What a file's name says about it.

const ENDINGS = {
  javascript: 'js jsx mjs cjs',
  typescript: 'ts mts cts',
  tsx: 'tsx',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  'c-sharp': 'cs',
  cpp: 'c h cc cpp cxx hh hpp hxx',
  ruby: 'rb rake',
  php: 'php',
};

export type Grammar = keyof typeof ENDINGS;
export const GRAMMARS = Object.keys(ENDINGS) as Grammar[];

const BY_ENDING = new Map(
  GRAMMARS.flatMap((grammar) => ENDINGS[grammar].split(' ').map((ending) => [ending, grammar])),
);

export const grammarOf = (path: string): Grammar | undefined =>
  BY_ENDING.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase());

const OTHER_CODE =
  /\.(kts?|swift|scala|dart|exs?|erl|hs|ml|clj|lua|pl|r|jl|zig|mm?|pyx|vue|svelte|sh|ps1|sql|tf|s?css)$/i;
const TEST =
  /(^|\/)(tests|__tests__|specs?|testdata|fixtures|e2e)\/|^(src\/)?test(ing)?\/|\/src\/test\/|(^|\/)test_[^/]*$|[._](test|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const SAMPLE =
  /(^|\/)(examples?|samples?|demos?|docs?|tutorials?|benchmarks?|vendor|third_party|externa?l?s?)\//i;
/** Bytes, or text that no person wrote. */
const NOT_WORTH_READING =
  /\.(png|jpe?g|gif|ico|webp|svg|pdf|zip|gz|bz2|xz|jar|woff2?|ttf|otf|eot|mp[34]|wasm|so|dll|exe|class|pyc|mo|po|lock|map|snap|min\.js|min\.css)$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|(^|\/)(node_modules|\.venv|site-packages)\//i;

export type FileKind = 'source' | 'test' | 'sample' | 'text';

export function kindOfFile(path: string): FileKind {
  if (TEST.test(path)) return 'test';
  if (!grammarOf(path) && !OTHER_CODE.test(path)) return 'text';
  return SAMPLE.test(path) ? 'sample' : 'source';
}

export const isWorthIndexing = (path: string): boolean => !NOT_WORTH_READING.test(path);
