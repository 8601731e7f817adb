import type { ListedDefinition } from '../../server/protocol/configuration-requests.ts';

const MOST_SHOWN = 100;

export interface SlashCommand
  extends Pick<
    ListedDefinition,
    'name' | 'description' | 'argumentHint' | 'source' | 'error' | 'hidden'
  > {
  /** The panel carries it out, and the server never hears of it. */
  isPanels?: boolean;
}

/** What a draft that is only the start of `/name` can become, the best first. */
export function matchingCommands(draft: string, commands: SlashCommand[]): SlashCommand[] {
  if (!/^\/\S*$/.test(draft)) return [];
  const comparable = (text: string): string => text.normalize().toLowerCase();
  const typed = comparable(draft.slice(1));
  const rankOf = ({ name }: SlashCommand): number =>
    comparable(name) === typed ? 0 : comparable(name).startsWith(typed) ? 1 : 2;
  return commands
    .filter(({ name, hidden }) => !hidden && comparable(name).includes(typed))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MOST_SHOWN);
}

/** The hint of a command whose name is complete, until its arguments are begun. */
export function pendingHint(draft: string, commands: SlashCommand[]): string | undefined {
  return commands.find(({ name }) => draft === `/${name} `)?.argumentHint;
}
