import type { Arguments } from './arguments.ts';
import type { Report } from './report.ts';

/** Resolves with the exit status. `args.words` is what follows the verb. */
export type Verb = (args: Arguments, name: string, report: Report) => Promise<number>;

const definitions = async (): Promise<Verb> =>
  (await import('./verbs/definitions.ts')).definitionsVerb;

/** Each is loaded only when it is called. Any other first word starts a prompt. */
export const VERBS = new Map<string, () => Promise<Verb>>([
  ['trust', async () => (await import('./verbs/trust.ts')).trustVerb],
  ['settings', async () => (await import('./verbs/settings.ts')).settingsVerb],
  ['config', async () => (await import('./verbs/config.ts')).configVerb],
  ['validate', async () => (await import('./verbs/validate.ts')).validateVerb],
  ['lsp', async () => (await import('./verbs/lsp.ts')).lspVerb],
  ['rewind', async () => (await import('./verbs/rewind.ts')).rewindVerb],
  ['replay', async () => (await import('./verbs/replay.ts')).replayVerb],
  ['cost', async () => (await import('./verbs/cost.ts')).costVerb],
  ['view', async () => (await import('./verbs/view.ts')).viewVerb],
  ['share', async () => (await import('./verbs/share.ts')).shareVerb],
  ['mcp', async () => (await import('./verbs/mcp.ts')).mcpVerb],
  ['models', async () => (await import('./verbs/models.ts')).modelsVerb],
  ['repo', async () => (await import('./verbs/import.ts')).repoVerb],
  ['steering', async () => (await import('./verbs/steering.ts')).steeringVerb],
  ['memory', async () => (await import('./verbs/memory.ts')).memoryVerb],
  ['graph', async () => (await import('./verbs/graph.ts')).graphVerb],
  ['daemon', async () => (await import('./verbs/daemon.ts')).daemonVerb],
  ['agents', async () => (await import('./verbs/agents.ts')).agentsVerb],
  ['fleet', async () => (await import('./verbs/fleet.ts')).fleetVerb],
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
