// The panel's own `/` commands, as the terminal runs them.
import { isSettingCommand } from '../protocol/setting-commands.ts';
import { slashCommands } from '../runtime/definitions/selection.ts';
import type { Host, Setup } from '../runtime/setup.ts';
import { type Arguments, parseArguments } from './arguments.ts';
import { dispatch } from './dispatch.ts';
import type { Report } from './report.ts';
import { COMMAND_LINES } from './verbs.ts';

/** Resolves with the exit status, or with undefined for any other message. */
export async function runBuiltInCommand(
  host: Host,
  setup: Setup,
  args: Arguments,
  report: Report,
): Promise<number | undefined> {
  const [, typed = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(args.words.join(' ')) ?? [];
  const name = typed === 'model' ? 'worker-model' : typed;
  const line = COMMAND_LINES.get(name);
  if (!line && !isSettingCommand(name)) return undefined;
  // A command that the project or the person defined wins, as it does in the panel.
  if ((await slashCommands(setup)).some((command) => command.name === typed)) return undefined;
  if (!isSettingCommand(name)) {
    const own = parseArguments(`${line} ${argument}`.trim().split(/\s+/));
    const [mode, scope] = [own.mode ?? args.mode, own.scope ?? args.scope];
    return dispatch({ ...args, ...own, mode, scope }, report);
  }
  const flag = name === 'remember' && args.scope ? `--scope ${args.scope} ` : '';
  const { runSettingCommand } = await import('../runtime/setting-commands.ts');
  report.finish({ status: 'complete' }, await runSettingCommand(host, name, flag + argument));
  return 0;
}
