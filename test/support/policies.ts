// Steering repositories that hold only policies and servers.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { harnessFileOf } from '../../server/config/steering/harness-files.ts';
import { convertSettings } from '../../server/importer/settings/convert.ts';
import { cleanEnvironment, writeFiles } from './project.ts';

export function converted(path, content, repository) {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  const result = convertSettings({ ...harnessFileOf(path), path, text, repository });
  const { outputs, keys } = result.write(result.items.filter(({ selected }) => selected));
  const files = Object.fromEntries(outputs.map((output) => [output.path, output.content]));
  return { ...result, text, files, keys };
}

/** Commits files to the default branch of a home's steering repository, and returns its folder. */
export function publishAt(home, files) {
  const folder = join(home, '.oxagen/steering/local');
  mkdirSync(folder, { recursive: true });
  writeFiles(folder, files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: folder,
      env: cleanEnvironment(home),
      stdio: 'pipe',
    });
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '-m', 'Publish');
  return folder;
}
