import type { Arguments } from './arguments.ts';
import type { Report } from './report.ts';

/** Resolves with the exit status. `args.words` is what follows the verb. */
export type Verb = (args: Arguments, name: string, report: Report) => Promise<number>;

const definitions = async (): Promise<Verb> => (await import('./definitions.ts')).definitionsVerb;

/** Each is loaded only when it is called. Any other first word starts a prompt. */
export const VERBS = new Map<string, () => Promise<Verb>>([
  ['trust', async () => (await import('./trust.ts')).trustVerb],
  ['settings', async () => (await import('./settings.ts')).settingsVerb],
  ['config', async () => (await import('./config.ts')).configVerb],
  ['validate', async () => (await import('./validate.ts')).validateVerb],
  ['lsp', async () => (await import('./lsp.ts')).lspVerb],
  ['rewind', async () => (await import('./rewind.ts')).rewindVerb],
  ['replay', async () => (await import('./replay.ts')).replayVerb],
  ['cost', async () => (await import('./cost.ts')).costVerb],
  ['view', async () => (await import('./view.ts')).viewVerb],
  ['share', async () => (await import('./share.ts')).shareVerb],
  ['mcp', async () => (await import('./mcp.ts')).mcpVerb],
  ['models', async () => (await import('./models.ts')).modelsVerb],
  ['repo', async () => (await import('./import.ts')).repoVerb],
  ['steering', async () => (await import('./steering.ts')).steeringVerb],
  ['memory', async () => (await import('./memory.ts')).memoryVerb],
  ['graph', async () => (await import('./graph.ts')).graphVerb],
  ['daemon', async () => (await import('./daemon.ts')).daemonVerb],
  ['agents', async () => (await import('./agents.ts')).agentsVerb],
  ['fleet', async () => (await import('./fleet.ts')).fleetVerb],
  ['agent', definitions],
  ['command', definitions],
  ['rules', definitions],
  ['skill', definitions],
]);

/** For each of these commands of the panel, the command line that does the same. */
export const COMMAND_LINES = new Map([
  ['help', '--help'],
  ['replay', 'replay'],
  ['rewind', 'rewind'],
  ['traces', 'replay --list'],
  ['cost', 'cost'],
  ['share', 'share'],
  ['config', 'settings'],
  ['hud', 'view'],
  ['mcp', 'mcp'],
  ['import', 'steering import'],
]);
