// What the model is told of a project: at the start, and as it touches files further in.
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Definition, globList } from '../config/definitions/definition.ts';
import { inEffect } from '../config/definitions/load.ts';
import { layersSetting } from '../config/layers.ts';
import { oculusFolder } from '../config/places.ts';
import { InstructionReader, type Instructions, instructionFiles } from '../context/instructions.ts';
import { globMatcher } from '../context/path-globs.ts';
import { displayPath, isInside, withSlashes } from '../core/paths.ts';
import type { Policy } from '../core/policy.ts';
import { listFiles } from '../workspace/ripgrep.ts';
import type { Setup } from './setup.ts';

const GLOB_TIME_MS = 10_000;

const userFileOf = ({ env }: Setup): string => join(oculusFolder(env), 'OCULUS.md');

/** They need not exist. */
export const startingInstructionFiles = (setup: Setup): string[] => [
  userFileOf(setup),
  ...setup.folders.flatMap(instructionFiles),
];

/** The files that one entry of the `instructions` setting names. */
export async function filesOfEntry(entry: string, project: string): Promise<string[]> {
  const { base, glob } = picomatch.scan(withSlashes(entry.replace(/^~(?=[\\/])/, homedir)));
  const folder = resolve(project, base);
  if (!glob) return [folder];
  const matches = picomatch(glob, { dot: true });
  const files = await listFiles(folder, ['--hidden'], AbortSignal.timeout(GLOB_TIME_MS)).catch(
    () => [],
  );
  return files.filter((file) => matches(displayPath(folder, file))).sort();
}

export class Guidance {
  private readonly reader: InstructionReader;
  private readonly project: string;
  /** The user's own files, which may include what they like. */
  private readonly own = new Set<string>();
  private readonly visited: Set<string>;
  private waiting: { rule: Definition; matches(path: string): boolean }[] = [];

  /** `policy` should say what needs approval whatever the mode is. */
  constructor(
    private readonly setup: Setup,
    policy: Policy,
  ) {
    this.project = setup.folders[0] ?? '';
    this.visited = new Set(setup.folders);
    this.reader = new InstructionReader(this.project, ({ from, path, target, text }) => {
      const { verdict, cause } = policy.decideRead('read_file', { path: target, named: path });
      if (verdict === 'deny') return false;
      if (this.own.has(from)) return Boolean(this.own.add(path));
      if (isInside(this.project, target) && cause !== 'secret') return true;
      // A cloned repository could otherwise have a private file sent to the model.
      return setup.trust.admits(`${displayPath(this.project, from)} reads ${target}`, text);
    });
  }

  /** Hands over what there is to say since the last call. */
  takeNotices(): string[] {
    return this.reader.notices.splice(0);
  }

  private async listed(): Promise<string[]> {
    const { settings, layers } = this.setup;
    const files = (
      await Promise.all(
        (settings.instructions ?? []).map((entry) => filesOfEntry(entry, this.project)),
      )
    ).flat();
    if (layersSetting(layers, ['instructions'])[0]?.scope === 'user') {
      for (const file of files) if (!isInside(this.project, file)) this.own.add(file);
    }
    return files;
  }

  private told(rules: Definition[]): Instructions[] {
    return rules.flatMap(({ name, body, fields }) => {
      const text = body || fields.description || '';
      return this.reader.claim(text) ? { source: `the rule "${name}"`, text } : [];
    });
  }

  async initial(): Promise<Instructions[]> {
    const { setup } = this;
    this.own.add(userFileOf(setup));
    const files = await this.reader.read([
      ...startingInstructionFiles(setup),
      ...(await this.listed()),
    ]);
    const rules = inEffect(await setup.definitions('rule'));
    this.waiting = rules.flatMap((rule) => {
      const globs = globList(rule.fields.paths);
      if (globs.length === 0) return [];
      const matches = globMatcher(globs);
      return {
        rule,
        matches: (path: string) =>
          matches(displayPath(rule.file?.place.folder ?? this.project, path)),
      };
    });
    return [
      ...files,
      ...this.told(rules.filter(({ fields }) => globList(fields.paths).length === 0)),
    ];
  }

  /** The instruction files above a path, and the rules that name it, not given before. */
  async onTouch(path: string): Promise<Instructions[]> {
    const folders: string[] = [];
    for (
      let folder = dirname(path);
      isInside(this.project, folder) && !this.visited.has(folder);
      folder = dirname(folder)
    ) {
      this.visited.add(folder);
      // What a dependency tells its own maintainers' agents is not this project's wish.
      if (
        !/[\\/](node_modules|\.venv|site-packages)([\\/]|$)/.test(folder.slice(this.project.length))
      )
        folders.unshift(folder);
    }
    const due = this.waiting.filter(({ matches }) => matches(path));
    this.waiting = this.waiting.filter((entry) => !due.includes(entry));
    return [
      ...(await this.reader.read(folders.flatMap(instructionFiles))),
      ...this.told(due.map(({ rule }) => rule)),
    ];
  }
}
