// Where package managers and compilers keep what they can fetch or build again.
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { programsNamed } from './confinement.ts';
import { configLines } from './registries.ts';

const CACHE_VARIABLE =
  /^(npm_config_(cache|store_dir)|YARN_CACHE_FOLDER|(PIP|UV|POETRY|COMPOSER|BUN_INSTALL)_CACHE_DIR|GO(MOD)?CACHE|CARGO_TARGET_DIR|NUGET_PACKAGES|DENO_DIR|COREPACK_HOME|S?CCACHE_DIR)$/i;

function cachesByProgram(home: string, env: Environment): Record<string, string[]> {
  const isMac = process.platform === 'darwin';
  const cache = env.XDG_CACHE_HOME || join(home, isMac ? 'Library/Caches' : '.cache');
  const data = env.XDG_DATA_HOME || join(home, isMac ? 'Library' : '.local/share');
  const under = (folder: string, ...names: string[]): string[] =>
    names.map((name) => join(folder, name));
  const gradle = env.GRADLE_USER_HOME || join(home, '.gradle');
  return {
    npm: [join(home, '.npm'), ...under(cache, 'node-gyp', 'node/corepack')],
    pnpm: [join(data, 'pnpm/store'), join(cache, 'pnpm')],
    yarn: [join(home, '.yarn/berry'), join(cache, isMac ? 'Yarn' : 'yarn')],
    bun: under(home, '.bun/install/cache'),
    deno: under(cache, 'deno'),
    python3: under(cache, 'pip'),
    uv: under(env.XDG_CACHE_HOME || join(home, '.cache'), 'uv'),
    poetry: under(cache, 'pypoetry'),
    cargo: under(env.CARGO_HOME || join(home, '.cargo'), 'registry', 'git'),
    go: [join(env.GOPATH?.split(delimiter)[0] || join(home, 'go'), 'pkg'), join(cache, 'go-build')],
    mvn: under(home, '.m2/repository', '.m2/wrapper'),
    gradle: under(gradle, 'caches', 'wrapper', 'daemon', 'native', '.tmp'),
    dotnet: under(home, '.nuget/packages'),
    composer: under(cache, 'composer'),
    bundle: under(home, '.bundle/cache'),
    ccache: under(cache, 'ccache'),
  };
}

/** An installed program's caches are created, since it couldn't do that from inside. */
export function packageCaches(home: string, env: Environment): string[] {
  const usual = Object.entries(cachesByProgram(home, env)).flatMap(([program, folders]) =>
    programsNamed(program, env).length > 0 ? folders : folders.filter(existsSync),
  );
  const chosen = [
    ...Object.entries(env).map(([name, value]) => (CACHE_VARIABLE.test(name) ? value : undefined)),
    ...configLines(join(home, '.npmrc')).map(
      (line) => /^(?:cache|store-dir)\s*=\s*"?([^"]+)/.exec(line)?.[1],
    ),
  ].flatMap((path) => path?.replace(/^~(?=\/)/, () => home) ?? []);
  return [...usual, ...chosen].filter(isAbsolute).filter((folder) => {
    try {
      mkdirSync(folder, { recursive: true });
      return true;
    } catch {
      // The program couldn't write there outside the sandbox either.
      return false;
    }
  });
}
