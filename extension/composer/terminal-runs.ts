import * as vscode from 'vscode';
import { type Chip, chipOf } from './chips.ts';
import { plainText } from './terminal-text.ts';

const MOST_RUNS = 10;
const LONGEST_OUTPUT = 50_000;
/** Newer versions of VS Code have this tool, which reads the active terminal's screen. */
const LAST_COMMAND_TOOL = 'terminal_last_command';

interface Run {
  id: number;
  terminal: vscode.Terminal;
  execution: vscode.TerminalShellExecution;
  output: string;
  exitCode?: number;
}

/** The last commands of the person's terminals. VS Code gives output only while it is written. */
export class TerminalRuns {
  private runs: Run[] = [];
  private nextId = 1;

  /** Newest first. */
  get recent(): { id: number; command: string }[] {
    return this.runs.map(({ id, execution }) => ({ id, command: execution.commandLine.value }));
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.window.onDidStartTerminalShellExecution((start) => this.record(start)),
      vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
        const run = this.runs.find((each) => each.execution === execution);
        if (run) run.exitCode = exitCode;
      }),
    );
  }

  async chip(runId: number): Promise<Chip> {
    const run = this.runs.find(({ id }) => id === runId);
    if (!run) throw new Error('The output of that command is no longer kept.');
    const command = run.execution.commandLine.value;
    // The tool may be refused, and what was recorded is nearly as good.
    const shown = await this.fromScreen(run).catch(() => undefined);
    const lines = [
      `$ ${command}`,
      (shown ?? run.output).length >= LONGEST_OUTPUT && '[Earlier output is left out.]',
      shown?.slice(-LONGEST_OUTPUT).trimEnd() ?? plainText(run.output),
      shown === undefined && '[What the command wrote just before it ended may be missing.]',
      run.exitCode !== undefined && `[Exit code ${run.exitCode}.]`,
    ];
    const text = lines.filter(Boolean).join('\n');
    return chipOf({ kind: 'text', label: `Terminal: ${command.slice(0, 60)}`, text }, 'terminal');
  }

  /** Shell integration drops output that arrives along with the command's end. The screen has it. */
  private async fromScreen(run: Run): Promise<string | undefined> {
    const isLast =
      run === this.runs.find(({ terminal }) => terminal === vscode.window.activeTerminal);
    const hasTool = vscode.lm.tools.some(({ name }) => name === LAST_COMMAND_TOOL);
    if (!isLast || !hasTool || run.exitCode === undefined) return undefined;
    const options = { input: {}, toolInvocationToken: undefined };
    const { content } = await vscode.lm.invokeTool(LAST_COMMAND_TOOL, options);
    const [part] = content;
    const text = part instanceof vscode.LanguageModelTextPart ? part.value : '';
    return /^It has the following output:\n(.*)/ms.exec(text)?.[1];
  }

  private async record({
    terminal,
    execution,
  }: vscode.TerminalShellExecutionStartEvent): Promise<void> {
    const run: Run = { id: this.nextId++, terminal, execution, output: '' };
    this.runs = [run, ...this.runs].slice(0, MOST_RUNS);
    for await (const written of execution.read()) {
      run.output = (run.output + written).slice(-LONGEST_OUTPUT);
    }
  }
}
