// Which formatters and language servers the settings give a file.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from '../core/paths.ts';
import { findProgram, foldersUp } from '../workspace/processes/find-program.ts';
import type { FileProgram as Entry } from './generated/settings.js';

export type ProgramSetting = boolean | Record<string, Entry>;
type FileProgram = Exclude<Entry, boolean>;

interface BuiltIn extends FileProgram {
  /** A formatter is used only in a project that has chosen it. */
  isChosenIn?(folder: string): boolean;
}

const list = (text: string): [string, ...string[]] => text.split(' ') as [string, ...string[]];
const has = (names: string) => (folder: string) =>
  list(names).some((name) => existsSync(join(folder, name)));
const SCRIPTS = '.js .jsx .mjs .cjs .ts .tsx .mts .cts';
const C_FAMILY = '.c .cc .cpp .cxx .h .hh .hpp';

function usesRuff(folder: string): boolean {
  const hasSection =
    has('pyproject.toml')(folder) &&
    readFileSync(join(folder, 'pyproject.toml'), 'utf8').includes('[tool.ruff');
  return hasSection || has('ruff.toml .ruff.toml')(folder);
}

export const FORMATTERS: Record<string, BuiltIn> = {
  biome: {
    command: list('biome format --write --no-errors-on-unmatched $FILE'),
    extensions: list(`${SCRIPTS} .json .jsonc .css`),
    isChosenIn: has('biome.json biome.jsonc'),
  },
  prettier: {
    command: list('prettier --write $FILE'),
    extensions: list(`${SCRIPTS} .json .jsonc .css .scss .less .html .vue .md .yaml .yml`),
    isChosenIn: has('node_modules/.bin/prettier .prettierrc .prettierrc.json'),
  },
  ruff: {
    command: list('ruff format --force-exclude $FILE'),
    extensions: list('.py .pyi'),
    isChosenIn: usesRuff,
  },
  'clang-format': {
    command: list('clang-format -i $FILE'),
    extensions: list(C_FAMILY),
    isChosenIn: has('.clang-format'),
  },
  gofmt: { command: list('gofmt -w $FILE'), extensions: ['.go'] },
  rustfmt: { command: list('rustfmt --edition 2021 $FILE'), extensions: ['.rs'] },
  zig: { command: list('zig fmt $FILE'), extensions: list('.zig .zon') },
};

export const LANGUAGE_SERVERS: Record<string, BuiltIn> = {
  typescript: {
    command: list('typescript-language-server --stdio'),
    extensions: list(SCRIPTS),
    markers: list('tsconfig.json package.json'),
  },
  pyright: {
    command: list('pyright-langserver --stdio'),
    extensions: list('.py .pyi'),
    markers: list('pyrightconfig.json pyproject.toml'),
  },
  gopls: { command: ['gopls'], extensions: ['.go'], markers: ['go.mod'] },
  'rust-analyzer': { command: ['rust-analyzer'], extensions: ['.rs'], markers: ['Cargo.lock'] },
  clangd: { command: ['clangd'], extensions: list(C_FAMILY), markers: ['compile_commands.json'] },
};

/** What the person should hear of entries that can never run. */
export function incompleteEntries(key: 'formatter' | 'lsp', setting?: ProgramSetting): string[] {
  const builtIns = key === 'lsp' ? LANGUAGE_SERVERS : FORMATTERS;
  return Object.entries(typeof setting === 'object' ? setting : {}).flatMap(([name, entry]) => {
    if (typeof entry !== 'object' || entry.disabled || entry.enabled === false) return [];
    const { command, extensions } = { ...builtIns[name], ...entry };
    return command && extensions
      ? []
      : `${key}.${name} needs "command" and "extensions", so it does not run.`;
  });
}

export interface ChosenProgram extends FileProgram {
  name: string;
  argv: string[];
  /** The nearest folder with one of its markers, or else the project's root. */
  root: string;
}

export interface Surroundings {
  project: string;
  env: Environment;
  /** A built-in program runs the project's own code, such as its plugins and build scripts. */
  isFolderTrusted: boolean;
}

/** Those with a command of their own, or else the first built-in one that fits and is installed. */
export function programsFor(
  path: string,
  setting: ProgramSetting,
  builtIns: Record<string, BuiltIn>,
  { project, env, isFolderTrusted }: Surroundings,
): ChosenProgram[] {
  const given = typeof setting === 'object' ? setting : {};
  const folders = foldersUp(dirname(path), project);
  if (!setting || given.disabled === true || folders.length === 0) return [];
  const [own, found]: [ChosenProgram[], ChosenProgram[]] = [[], []];
  for (const name of new Set([...Object.keys(builtIns), ...Object.keys(given)])) {
    const entry = given[name];
    const written = typeof entry === 'object' ? entry : {};
    const { isChosenIn, ...program } = { ...builtIns[name], ...written };
    const fits = program.extensions?.some((ending) =>
      path.endsWith(ending.replace(/^\*?\.?/, '.')),
    );
    const [first, ...args] = program.command ?? [];
    if (entry === false || program.disabled || program.enabled === false || !fits || !first)
      continue;
    const root =
      folders.find((folder) =>
        program.markers?.some((marker) => existsSync(join(folder, marker))),
      ) ?? project;
    const located = /[\\/]/.test(first)
      ? resolve(project, first)
      : findProgram(first, isFolderTrusted ? folders : [], env);
    const chosen = { ...program, name, root, argv: [located ?? first, ...args] };
    if (written.command) own.push(chosen);
    else if (located && isFolderTrusted && (!isChosenIn || folders.some(isChosenIn)))
      found.push(chosen);
  }
  return own.length > 0 ? own : found.slice(0, 1);
}
