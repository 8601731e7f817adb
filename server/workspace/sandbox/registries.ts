// The package registries that this machine is set to use, and the proxy that it reaches them by.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { programsNamed } from './confinement.ts';

const PUBLIC_REGISTRIES = [
  ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'jsr.io', 'npm.jsr.io'],
  ['pypi.org', 'files.pythonhosted.org', 'conda.anaconda.org', 'repo.anaconda.com'],
  ['crates.io', 'index.crates.io', 'static.crates.io'],
  ['proxy.golang.org', 'sum.golang.org'],
  ['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'services.gradle.org'],
  ['rubygems.org', 'index.rubygems.org', 'api.nuget.org', 'repo.packagist.org'],
  ['pub.dev', 'repo.hex.pm'],
].flat();

const REGISTRY_VARIABLE =
  /^(npm_config_.*registry|(YARN|BUN_CONFIG|COREPACK)_.*REGISTRY(_SERVER)?|(PIP|UV)_.*(INDEX|INDEX_URL|FIND_LINKS)|CARGO_REGISTRIES_.*_INDEX|GOPROXY|GOSUMDB|CONDA_CHANNEL(S|_ALIAS)|BUNDLE_MIRROR__.*|PUB_HOSTED_URL|HEX_MIRROR)$/i;

/** Read in the home folder, and in a trusted project. */
const CONFIG_NAMES = [
  ['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', 'bunfig.toml'],
  ['.pip/pip.conf', 'uv.toml', '.condarc', '.mambarc'],
  ['.cargo/config.toml', '.cargo/config', '.gemrc', '.bundle/config'],
  ['.m2/settings.xml', '.nuget/NuGet/NuGet.Config'],
].flat();

const PROXY_LINE = /^(?:https?[-_]?)?proxy["\s:=]+([^\s"']+)/i;

/** Without comments. A file that can't be read configures nothing. */
export function configLines(file: string): string[] {
  try {
    return readFileSync(file, 'utf8')
      .replace(/<!--.*?-->|\b(xmlns(:\w+)?|xsi:schemaLocation)="[^"]*"/gs, '')
      .split('\n')
      .map((line) => line.replace(/(^|\s)[#;].*/, '').trim());
  } catch {
    return [];
  }
}

function configFiles(home: string, projects: string[], env: Environment): string[] {
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const macConfig = join(home, 'Library/Application Support');
  const besideNode = programsNamed('node', env).map((node) => join(dirname(node), '../etc/npmrc'));
  return [
    ...[home, ...projects].flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))),
    ...[config, macConfig, '/etc', '/etc/xdg'].flatMap((folder) =>
      ['pip/pip.conf', 'uv/uv.toml', 'go/env', 'pnpm/rc'].map((name) => join(folder, name)),
    ),
    ...['/etc/npmrc', '/etc/pip.conf', '/etc/conda/.condarc', '/etc/gemrc', ...besideNode],
    ...Object.entries(env).flatMap(([name, file = '']) =>
      /^(npm_config_(user|global)config|(PIP|UV)_CONFIG_FILE|GOENV|CONDARC)$/i.test(name)
        ? file
        : [],
    ),
    ...(env.CARGO_HOME ? [join(env.CARGO_HOME, 'config.toml')] : []),
  ];
}

function hostsIn(text: string): string[] {
  const addresses = text.match(/https?:\/\/[^\s"'<>,|]+/gi) ?? [];
  const hosts = addresses.filter((url) => URL.canParse(url)).map((url) => new URL(url).host);
  return hosts.filter((host) => !host.includes('*'));
}

export function registriesOf(
  home: string,
  projects: string[],
  env: Environment,
): { hosts: string[]; proxy?: string } {
  const linesOf = (folders: string[]): string[] =>
    configFiles(home, folders, env).flatMap(configLines);
  const settings = [
    ...linesOf(projects).filter((line) => !PROXY_LINE.test(line)),
    ...Object.entries(env).flatMap(([name, value = '']) =>
      REGISTRY_VARIABLE.test(name) ? value : [],
    ),
  ];
  return {
    hosts: [...new Set([...PUBLIC_REGISTRIES, ...settings.flatMap(hostsIn)])],
    proxy: linesOf([])
      .map((line) => PROXY_LINE.exec(line)?.[1])
      .find((address) => address?.includes(':')),
  };
}
