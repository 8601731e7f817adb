import { loadConfiguration } from '../../config/configuration.ts';
import { summaryOf } from '../../config/definitions/definition.ts';
import { inEffect, loadDefinitions } from '../../config/definitions/load.ts';
import { openSteering } from '../../config/steering/open.ts';
import { createDefinition } from '../../config/templates.ts';
import { displayPath } from '../../core/paths.ts';
import { oneLine } from '../../core/text.ts';
import type { DefinitionKind } from '../../protocol/configuration.ts';
import { loadSetup } from '../../runtime/setup.ts';
import { projectFolders } from '../../workspace/places.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

async function list(kind: DefinitionKind, args: Arguments): Promise<void> {
  const host = await commandHost(args);
  const configuration = await loadConfiguration(host);
  const urls = configuration.settings.skills?.urls ?? [];
  if (kind === 'skill' && urls.length > 0) {
    const { fetchSkills } = await import('../../runtime/definitions/fetched-skills.ts');
    for (const notice of await fetchSkills(urls, (await loadSetup(host)).network)) tell(notice);
  }
  const steering = await openSteering(configuration);
  for (const { message } of steering?.problems ?? []) tell(message);
  const summaries = inEffect(await loadDefinitions(kind, configuration, steering))
    .filter(({ scope }) => !args.scope || scope === args.scope)
    .map(summaryOf)
    .map((summary) => ({
      ...summary,
      file: summary.file ? displayPath(host.root, summary.file) : null,
    }));
  if (args.json) return printJson(summaries);
  if (summaries.length === 0) tell(`There are no ${kind}s here.`);
  printTable(
    summaries.map(({ name, file, description, error }) => [
      name,
      file ?? 'built in',
      error ? `Broken: ${error}` : oneLine(description, 100),
    ]),
  );
}

async function check(args: Arguments): Promise<void> {
  const [, kind = '', ...subject] = args.words;
  const [{ loadSetup }, { checkCall }] = await Promise.all([
    import('../../runtime/setup.ts'),
    import('../../runtime/access/check.ts'),
  ]);
  const host = await commandHost(args);
  const setup = await loadSetup(host);
  const {
    verdict: decision,
    reason,
    rule,
    file,
    line,
  } = await checkCall(setup, kind, subject.join(' '), args.mode, args.agent);
  if (!args.json) return printLines([`${decision}: ${reason}`]);
  printJson({
    decision,
    rule: rule ?? null,
    file: file ? displayPath(host.root, file) : null,
    line: line ?? null,
    reason,
  });
}

export const definitionsVerb: Verb = async (args, verb) => {
  const kind = (verb === 'rules' ? 'rule' : verb) as DefinitionKind;
  const [action = 'list', name, ...rest] = args.words;
  if (action === 'list' && name === undefined) await list(kind, args);
  else if (action === 'check' && kind === 'rule') await check(args);
  else if (action === 'new' && name !== undefined && rest.length === 0) {
    if (args.scope === 'local') throw usageFailure(`A ${kind} belongs to the user or the project.`);
    const { root } = await commandHost(args);
    const file = displayPath(
      root,
      await createDefinition(kind, name, args.scope ?? 'project', projectFolders(root)[0] ?? root),
    );
    if (args.json) printJson({ name, file });
    else printLines([`Wrote ${file}`]);
  } else {
    throw usageFailure(
      `Use: oxagen ${verb} list | new NAME${kind === 'rule' ? ' | check bash|read|edit|write SUBJECT' : ''}`,
    );
  }
  return 0;
};
