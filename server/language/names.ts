// The names that a file may use: what completion offers is what the checks accept.
import { memberAt } from '../config/schema.ts';
import { RULE_NAMES } from '../policy/tool-names.ts';
import { SUGGESTED } from '../protocol/model-names.ts';
import type { Member } from './members.ts';
import type { ConfigSubject } from './subject.ts';

/** "sonnet", "opus" and the like. */
export const MODEL_FAMILIES = SUGGESTED.anthropic.map((name) => name.split('-')[1] ?? '');

/** The entries that the file itself has of a kind, which may not be saved yet. */
export const entriesOf = ({ members }: ConfigSubject, title: string): Member[] =>
  members.filter(({ schema }) => schema.title === title);

/** A list that is being typed may hold anything. */
export const textsIn = (list: unknown): string[] =>
  [list].flat().filter((item) => typeof item === 'string');

/** Each custom provider with its models. */
export function providersOf(subject: ConfigSubject): Map<string, string[]> {
  const own = entriesOf(subject, 'ProviderSettings').map(
    ({ path, value }) => [String(path.at(-1)), value] as const,
  );
  const all = [...Object.entries(subject.project.configuration.settings.providers ?? {}), ...own];
  return new Map(all.map(([name, entry]) => [name, textsIn(memberAt(entry, ['models']))]));
}

export function modelSlugs(subject: ConfigSubject): string[] {
  return [...Object.entries(SUGGESTED), ...providersOf(subject)].flatMap(([vendor, models]) =>
    models.map((name) => `${vendor}/${name}`),
  );
}

export function toolNames(subject: ConfigSubject): string[] {
  const servers = [
    ...Object.keys(subject.project.configuration.settings.mcpServers ?? {}),
    ...entriesOf(subject, 'McpServer').map(({ path }) => path.at(-1)),
  ];
  return [...RULE_NAMES, ...new Set(servers.map((server) => `mcp__${server}`))];
}

/** Each agent that can be chosen, with its description. */
export async function agentNames(subject: ConfigSubject): Promise<Map<string, string | undefined>> {
  const { winners } = await subject.project.catalog('agent');
  const names = new Map<string, string | undefined>();
  for (const [name, { fields }] of winners)
    if (!fields.disable) names.set(name, fields.description);
  for (const { path } of entriesOf(subject, 'AgentSettings')) {
    const name = String(path.at(-1)).normalize();
    names.set(name, names.get(name));
  }
  return names;
}
