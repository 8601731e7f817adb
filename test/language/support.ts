import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readConfigText } from '../../server/config/config-file.ts';
import { applyEdits } from '../../server/config/document.ts';
import { diagnose } from '../../server/language/diagnostics.ts';
import { Folders } from '../../server/language/subject.ts';
import { afterTest } from '../support/oxagen.ts';
import { cleanEnvironment, scratchFolder, writeFiles } from '../support/project.ts';

export const SETTINGS = '.oxagen/settings.json';
export const LOCAL = '.oxagen/settings.local.json';

export const markdown = (...lines) => `---\n${lines.join('\n')}\n---\nBody.\n`;

/** A scratch project and home for the language features, with no server. */
export function workspace(files, { home: homeFiles, env: extra, git = false } = {}) {
  const home = scratchFolder(homeFiles);
  const root = scratchFolder(files);
  const env = cleanEnvironment(home, extra);
  const { HOME } = process.env;
  process.env.HOME = home;
  afterTest(() => Object.assign(process.env, { HOME }));
  if (git) execFileSync('git', ['init', '-q'], { cwd: root, env });
  const subject = (name, text) => new Folders([root], env).subject(join(root, name), text);

  return {
    root,
    env,
    subject,
    read: (name) => readFileSync(join(root, name), 'utf8'),
    /** Each as its severity, its code and the text that it underlines. */
    async problems(name) {
      const file = await subject(name);
      return (await diagnose(file)).map(
        ({ severity, code, range }) =>
          `${severity} ${code} ${file.text.slice(range.start, range.end)}`,
      );
    },
    messages: async (name) => (await diagnose(await subject(name))).map(({ message }) => message),
    /** Applies the fix of the first finding with that code. */
    async fix(name, code) {
      const file = await subject(name);
      const { fix, repair } = (await diagnose(file)).find((finding) => finding.code === code);
      const { changes } = fix
        ? { changes: [{ path: join(root, name), before: file.text, edits: fix.edits }] }
        : await repair(async (path) => (await readConfigText(path))?.text);
      for (const { path, before = '', edits, isDeleted } of changes) {
        if (isDeleted) rmSync(path);
        else
          writeFiles(dirname(path), {
            [path.slice(dirname(path).length)]: applyEdits(before, edits),
          });
      }
    },
    /** The subject and offset of a text whose cursor is at "¦". */
    at: async (name, marked) => [await subject(name, marked.replace('¦', '')), marked.indexOf('¦')],
  };
}
