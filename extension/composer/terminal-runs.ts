import * as vscode from 'vscode';
import { type Chip, chipOf } from './chips.ts';
import { plainText } from './terminal-text.ts';

const MOST_RUNS = 10;
const LONGEST_OUTPUT = 50_000;

interface Run {
  id: number;
  execution: vscode.TerminalShellExecution;
  output: string;
  isCut: boolean;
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
      vscode.window.onDidStartTerminalShellExecution(({ execution }) => this.record(execution)),
      vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
        const run = this.runs.find((each) => each.execution === execution);
        if (run) run.exitCode = exitCode;
      }),
    );
  }

  chip(runId: number): Chip {
    const run = this.runs.find(({ id }) => id === runId);
    if (!run) throw new Error('The output of that command is no longer kept.');
    const command = run.execution.commandLine.value;
    const lines = [
      `$ ${command}`,
      run.isCut && '[Earlier output is left out.]',
      plainText(run.output),
      run.exitCode !== undefined && `[Exit code ${run.exitCode}.]`,
    ];
    const text = lines.filter(Boolean).join('\n');
    return chipOf({ kind: 'text', label: `Terminal: ${command.slice(0, 60)}`, text }, 'terminal');
  }

  private async record(execution: vscode.TerminalShellExecution): Promise<void> {
    const run: Run = { id: this.nextId++, execution, output: '', isCut: false };
    this.runs = [run, ...this.runs].slice(0, MOST_RUNS);
    for await (const written of execution.read()) {
      run.isCut ||= run.output.length + written.length > LONGEST_OUTPUT;
      run.output = (run.output + written).slice(-LONGEST_OUTPUT);
    }
  }
}
