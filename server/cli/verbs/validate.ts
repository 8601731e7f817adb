import { placeOf } from '../../config/places.ts';
import { displayPath } from '../../core/paths.ts';
import { count, oneLine } from '../../core/text.ts';
import { Folders } from '../../language/subject.ts';
import { checkFiles, configurationFiles, validationOf } from '../../language/validate.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';

/** Resolves with the exit status: 1 if there is an error. */
export async function validate(args: Arguments, what: 'settings' | 'everything'): Promise<number> {
  const { root, env } = await commandHost(args);
  const folders = new Folders([root], env);
  const paths =
    what === 'settings'
      ? (await folders.project()).configuration.files.map(({ path }) => path)
      : await configurationFiles(folders, root);
  const isInScope = (path: string): boolean =>
    !args.scope || (placeOf(path, env)?.scope ?? 'project') === args.scope;
  const { files, problems } = validationOf(await checkFiles(folders, paths.filter(isInScope)));
  for (const problem of problems) problem.file = displayPath(root, problem.file);
  const total = (wanted: string): number =>
    problems.filter(({ severity }) => severity === wanted).length;

  if (args.json) printJson({ files, problems });
  else {
    printLines([
      ...problems.map(
        ({ file, line, column, severity, code, message }) =>
          `${file}:${line}:${column}: ${severity}: ${oneLine(message)} [${code}]`,
      ),
      `${count(files, 'file')} checked: ${count(total('error'), 'error')}, ${count(total('warning'), 'warning')}.`,
    ]);
  }
  return total('error') > 0 ? 1 : 0;
}

export const validateVerb: Verb = async (args) => {
  if (args.words.length > 0) throw usageFailure('Use: oxagen validate [--scope S] [--json]');
  return validate(args, 'everything');
};
