// What a folder's files are judged against. It only reads, so it serves untrusted folders too.

import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { type Configuration, loadConfiguration } from '../config/configuration.ts';
import type { Definition } from '../config/definitions/definition.ts';
import { loadDefinitions } from '../config/definitions/load.ts';
import { openSteering } from '../config/steering/open.ts';
import { settingVariables } from '../config/variables.ts';
import type { Environment } from '../core/paths.ts';
import type { DefinitionKind } from '../protocol/configuration.ts';
import { gitProgram } from '../workspace/processes/system-programs.ts';

export interface Catalog {
  /** Lowest first. */
  all: Definition[];
  /** The definition that each name selects. */
  winners: Map<string, Definition>;
  /** The index in `all` of each Markdown file. */
  ranks: Map<string, number>;
}

export function remembered<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** A variable with a wrong value stops a run, but must not stop the checks. */
function configurationOf(
  root: string | undefined,
  env: Environment,
  trustAll: boolean,
): Promise<Configuration> {
  return loadConfiguration({ root, env, trustAll }).catch(() => {
    const blanks = Object.fromEntries(settingVariables().map(({ variable }) => [variable, '']));
    return loadConfiguration({ root, env: { ...env, ...blanks }, trustAll });
  });
}

function askGit(folder: string, path: string, env: Environment): Promise<boolean | undefined> {
  // Reading the index can start a program that the repository's own configuration names.
  const args = ['-C', folder, '-c', 'core.fsmonitor=false', 'check-ignore', '--no-index', '-q'];
  const options = { env, cwd: dirname(process.execPath), timeout: 5000, windowsHide: true };
  return new Promise((resolve) => {
    execFile(gitProgram(), [...args, '--', path], options, (error) => {
      resolve(!error || (error.code === 1 ? false : undefined));
    });
  });
}

/** A snapshot: it is replaced, not updated, when a file changes. */
export class Project {
  private readonly known = new Map<string, unknown>();

  private constructor(
    private readonly root: string | undefined,
    private readonly env: Environment,
    /** As it is written, whether or not it was approved. */
    readonly configuration: Configuration,
  ) {}

  static async open(root: string | undefined, env: Environment): Promise<Project> {
    return new Project(root, env, await configurationOf(root, env, true));
  }

  /** The project's root, where `instructions` entries start from. */
  get top(): string {
    return this.configuration.folders[0] ?? homedir();
  }

  /** For what is too slow to find out again at each keystroke. */
  remember<Value>(key: string, make: () => Value): Value {
    return remembered(this.known, key, make) as Value;
  }

  /** As a run would have it, without what waits for approval. */
  inEffect(): Promise<Configuration> {
    return this.remember('in effect', () => configurationOf(this.root, this.env, false));
  }

  catalog(kind: DefinitionKind): Promise<Catalog> {
    return this.remember(kind, async () => {
      // Other files name only its agents and skills, and only approved settings say where it is.
      const steering = await this.remember('steering', async () =>
        openSteering(await this.inEffect(), { isOffline: true }),
      );
      const all = await loadDefinitions(kind, this.configuration, steering);
      return {
        all,
        winners: new Map(all.map((definition) => [definition.name.normalize(), definition])),
        ranks: new Map(all.map(({ file }, index) => [file?.path ?? '', index])),
      };
    });
  }

  /** Undefined outside a repository, or without git. */
  isIgnored(path: string): Promise<boolean | undefined> {
    return this.remember(`ignored ${path}`, () => askGit(this.root ?? this.top, path, this.env));
  }
}
