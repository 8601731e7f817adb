import { type Definition, summaryOf } from '../config/definitions/definition.ts';
import { inEffect } from '../config/definitions/load.ts';
import { gatherKeys } from '../config/keys.ts';
import { problemOf } from '../core/failure.ts';
import { reachableModels, routeTo } from '../models/route.ts';
import type { ListedDefinition } from '../protocol/configuration-requests.ts';
import type { Status } from '../protocol/rpc.ts';
import { slashCommands } from '../runtime/definitions/selection.ts';
import { type Host, loadSetup, type Setup, trustProblem } from '../runtime/setup.ts';
import { labelOf, NO_FOLDER, withShortPaths } from './folders.ts';
import { mcpCommands } from './mcp-handlers.ts';

/** With everything read that could need approval. */
export async function wholeSetup(host: Host): Promise<Setup> {
  const [setup, { readEverything }] = await Promise.all([
    loadSetup(host),
    import('../runtime/assemble.ts'),
  ]);
  await readEverything(setup);
  return setup;
}

export function summaryIn(root: string | undefined, definition: Definition): ListedDefinition {
  const summary = summaryOf(definition);
  return {
    ...summary,
    line: definition.lineOf([]),
    source: summary.file ? labelOf(root, summary.file) : 'built in',
    error: summary.error && withShortPaths(root, summary.error),
  };
}

async function isSandboxEnabled(setup: Setup): Promise<boolean | undefined> {
  const [{ RuleBook }, { sandboxSettings }] = await Promise.all([
    import('../runtime/access/rules.ts'),
    import('../runtime/run-workspace.ts'),
  ]);
  return sandboxSettings(setup, await RuleBook.open(setup)).enabled;
}

export async function statusOf(host: Host): Promise<Status> {
  const inEditor = gatherKeys({ editor: host.keys, env: host.env, config: {}, settings: {} }).found;
  const status: Status = {
    keys: inEditor,
    configuration: [],
    models: [],
    defaultMode: 'ask',
    agents: [],
    commands: [],
  };
  const summarise = (definition: Definition): ListedDefinition => summaryIn(host.root, definition);
  try {
    const setup = await wholeSetup(host);
    status.agents = inEffect(await setup.definitions('agent')).map(summarise);
    status.defaultAgent = setup.settings.defaultAgent;
    status.commands = [
      ...(await slashCommands(setup)).map(summarise),
      ...(await mcpCommands(setup)),
    ];
    status.keys = setup.found;
    const { foundConfiguration } = await import('./found-configuration.ts');
    status.configuration = await foundConfiguration(setup);
    status.models = reachableModels(setup.access);
    status.isVerbose = setup.settings.verbose;
    status.defaultMode = setup.defaultMode;
    status.sandboxEnabled = await isSandboxEnabled(setup);
    status.problem =
      host.root === undefined ? NO_FOLDER : host.isRestricted ? undefined : trustProblem(setup);
    const wanted = setup.settings.workerModel ?? setup.settings.model;
    status.defaultModel = routeTo(wanted, setup.access).slug;
  } catch (error) {
    const problem = problemOf(error);
    // Having no key at all is the first run, which is no problem.
    if (problem.code !== 'no-key' || status.keys.length > 0) status.problem ??= problem;
  }
  return status;
}
