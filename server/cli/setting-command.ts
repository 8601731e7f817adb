import { isSettingCommand } from '../protocol/setting-commands.ts';
import { slashCommands } from '../runtime/selection.ts';
import type { Host, Setup } from '../runtime/setup.ts';
import type { Arguments } from './arguments.ts';

/** The answer to `/budget` and its like. Undefined for any other message. */
export async function settingCommand(
  host: Host,
  setup: Setup,
  { words, scope }: Arguments,
): Promise<string | undefined> {
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(words.join(' ')) ?? [];
  if (!isSettingCommand(name)) return undefined;
  // A command that the project or the person defined wins, as it does in the panel.
  if ((await slashCommands(setup)).some((command) => command.name === name)) return undefined;
  const flag = name === 'remember' && scope ? `--scope ${scope} ` : '';
  const { runSettingCommand } = await import('../runtime/setting-commands.ts');
  return runSettingCommand(host, name, flag + argument);
}
