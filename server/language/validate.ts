// Checks every configuration file of a workspace, for the command and the palette.
import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { type Finding, positionFinder } from '../config/document.ts';
import { DEFINITION_KINDS, prdPlaces } from '../config/places.ts';
import { steeringFormatOf, WORKSPACE_FILE } from '../config/steering/layout.ts';
import { instructionFiles } from '../context/instructions.ts';
import { displayPath } from '../core/paths.ts';
import { listFiles } from '../workspace/ripgrep.ts';
import { diagnose } from './diagnostics.ts';
import { warning } from './finding.ts';
import type { Folders } from './subject.ts';

const SEARCH_TIME_MS = 120_000;
const FILES_PER_PAUSE = 100;
const MARKS = [
  '**/.{oxagen,claude,neoism,oculus}',
  '**/.{oxagen,claude,neoism,oculus}/**',
  '{.mcp.json,neoism.json,AGENTS.md,CLAUDE.md,OCULUS.md}',
  '!node_modules/',
  '!**/.*/worktrees/',
];
const TOOL_FOLDER = /^(.*?)[\\/]\.(?:oxagen|claude|neoism|oculus)[\\/]/;

/** Some releases of Oxagen's CLI write their definitions so. */
const TOML_DEFINITIONS = '.oxagen/{agents,commands,rules,skills}/*.toml';
const NOT_READ = warning(
  'no-effect',
  { start: 0, end: 0 },
  'A definition in TOML is not read. Write it as Markdown, with its keys as frontmatter.',
);

export interface CheckedFile {
  path: string;
  text: string;
  findings: Finding[];
}

export interface Validation {
  files: number;
  problems: {
    file: string;
    line: number;
    column: number;
    severity: Finding['severity'];
    code: string;
    message: string;
  }[];
}

/**
 * The workspace, and the folders in it that have configuration. A name that is asked for is listed
 * even if git ignores it, as it does local files, but ignored folders are not entered.
 */
async function foldersUnder(root: string): Promise<string[]> {
  const filters = ['--hidden', '--no-require-git', ...MARKS.map((glob) => `--glob=${glob}`)];
  const files = await listFiles(root, filters, AbortSignal.timeout(SEARCH_TIME_MS));
  const owners = files.map((file) => {
    const owner = TOOL_FOLDER.exec(file.slice(root.length))?.[1];
    return owner === undefined ? dirname(file) : root + owner;
  });
  return [...new Set([root, ...owners])];
}

/** The files that lie where a steering repository has its own. Not all of them are ours. */
async function steeringFiles(top: string): Promise<string[]> {
  const homes = ['steering', 'policy', 'tools/servers'].map((name) => join(top, name));
  const signal = AbortSignal.timeout(SEARCH_TIME_MS);
  const lists = await Promise.all(
    homes.filter(existsSync).map((home) => listFiles(home, [], signal)),
  );
  return [join(top, WORKSPACE_FILE), ...lists.flat()].filter((file) =>
    steeringFormatOf(displayPath(top, file)),
  );
}

/** With the user's own files and those of the folders above, since a run reads them too. */
export async function configurationFiles(folders: Folders, root: string): Promise<string[]> {
  const paths = new Set<string>();
  const { configuration } = await folders.project(root);
  for (const folder of [...configuration.folders.slice(0, -1), ...(await foldersUnder(root))]) {
    for (const path of instructionFiles(folder).filter(existsSync)) paths.add(path);
    for (const { path } of prdPlaces(folder)) if (existsSync(path)) paths.add(path);
    for (const name of globSync(TOML_DEFINITIONS, { cwd: folder })) paths.add(join(folder, name));
    const project = await folders.project(folder);
    const catalogs = await Promise.all(DEFINITION_KINDS.map((kind) => project.catalog(kind)));
    const definitions = catalogs.flatMap(({ all }) => all.flatMap(({ file }) => file ?? []));
    // A project knows its files by their real folder, which an editor may have opened by a link.
    const real = project.configuration.folders.at(-1) ?? folder;
    for (const { path, place } of [...project.configuration.files, ...definitions]) {
      if (place.folder === real) paths.add(folder + path.slice(real.length));
      else if (folder === root) paths.add(path);
    }
  }
  for (const top of [...configuration.folders.slice(0, -1), root])
    for (const path of await steeringFiles(top)) paths.add(path);
  return [...paths].sort();
}

/** `textOf` gives the text of a file that is open in an editor. */
export async function checkFiles(
  folders: Folders,
  paths: string[],
  textOf: (path: string) => string | undefined = () => undefined,
): Promise<CheckedFile[]> {
  const checked: CheckedFile[] = [];
  const seen = new Set<string>();
  for (const path of paths) {
    const subject = await folders.subject(path, textOf(path));
    if (!subject) {
      if (/\.oxagen[\\/]\w+[\\/][^\\/]+\.toml$/.test(path))
        checked.push({ path, text: '', findings: [NOT_READ] });
      continue;
    }
    // CLAUDE.md is often a link to AGENTS.md.
    const target = subject.kind === 'instructions' ? subject.path : path;
    if (seen.has(target)) continue;
    seen.add(target);
    const file = { path, text: subject.text, findings: await diagnose(subject) };
    if (checked.push(file) % FILES_PER_PAUSE === 0) await setImmediate();
  }
  return checked;
}

export function validationOf(checked: CheckedFile[]): Validation {
  const problems = checked.flatMap(({ path: file, text, findings }) => {
    const positionAt = positionFinder(text);
    return findings.map(({ range, severity, code, message }) => ({
      file,
      ...positionAt(range.start),
      severity,
      code,
      message,
    }));
  });
  return { files: checked.length, problems };
}
