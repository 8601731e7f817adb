// Runs the `formatter` setting's programs on each file that the agent writes.
import {
  FORMATTERS,
  type ProgramSetting,
  programsFor,
  type Surroundings,
} from '../../config/file-programs.ts';
import { shorten } from '../../core/text.ts';
import type { EntryBody } from '../../protocol/log.ts';
import type { RecordingWorkspace } from '../checkpoints.ts';

const TIME_MS = 30_000;
const LONGEST_COMPLAINT = 1500;

function commandLine(argv: string[], shellName: string): string {
  if (shellName !== 'PowerShell')
    return argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
  return `& ${argv.map((word) => `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`).join(' ')}`;
}

/** A formatter runs as the agent's commands do: in the sandbox, and with its changes on record. */
export function formatting(
  workspace: RecordingWorkspace,
  setting: ProgramSetting,
  surroundings: Surroundings,
  signal: AbortSignal,
): RecordingWorkspace {
  const complaints: EntryBody[] = [];

  async function format(path: string): Promise<boolean> {
    const formatters = programsFor(path, setting, FORMATTERS, surroundings);
    for (const { name, argv } of formatters) {
      const words = argv.map((word) => word.replaceAll('$FILE', () => path));
      const options = { timeoutMs: TIME_MS, signal, background: false, onOutput() {} };
      const { end, output } = await workspace.run(commandLine(words, workspace.shellName), options);
      if (end.kind === 'stopped' || (end.kind === 'exit' && end.code === 0)) continue;
      const cause =
        end.kind === 'timeout' ? 'It took too long.' : shorten(output.trim(), LONGEST_COMPLAINT);
      const text = `The formatter ${name} failed on ${workspace.display(path)}. Your edit was made.\n${cause}`;
      complaints.push({ type: 'context', source: `the formatter ${name}`, text });
    }
    return formatters.length > 0;
  }

  return {
    ...workspace,
    async write(path, bytes, replaces) {
      const saved = await workspace.write(path, bytes, replaces);
      // The disk doesn't have the edit, and the person's typing must not be saved for them.
      if (workspace.isUnsaved?.(path) || !(await format(path))) return saved;
      const formatted = await workspace.read(path);
      return formatted?.equals(bytes) ? undefined : formatted;
    },
    news: async () => [...(await workspace.news()), ...complaints.splice(0)],
  };
}
