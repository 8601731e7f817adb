import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf } from '../../core/failure.ts';
import type { Environment } from '../../core/paths.ts';
import { ToolError } from '../../core/tool.ts';
import type { CommandOptions, CommandResult } from '../../core/workspace.ts';
import { DRAIN_MS, within } from '../waiting.ts';
import { CommandOutput } from './command-output.ts';
import { openPipe } from './pipe.ts';
import { endProcessTree } from './process-tree.ts';
import { ownerMark, releaseGroupWhenEmpty, watched } from './reaper.ts';
import { POWERSHELL, pathFolders, systemProgram } from './system-programs.ts';

const BACKGROUND_START_MS = 1000;
const LIVE_OUTPUT_MS = 100;

/** Nobody is there to page, edit a message or type a password. */
const NO_KEYBOARD = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  // Our own command then refuses what only a person may do.
  OXAGEN_AGENT_SHELL: '1',
  TERM: 'dumb',
  NO_COLOR: '1',
};

export interface Shell {
  name: string;
  program: string;
  argumentsFor(command: string): string[];
}

// Given a socket for input, bash would take itself for a remote shell and read ~/.bashrc.
const bashArguments = (command: string): string[] => ['--norc', '-c', command];

export function findShell(env: Environment): Shell {
  const folders = pathFolders(env);
  // The bash.exe on Windows's own PATH starts WSL, so look beside git instead.
  const candidates =
    process.platform === 'win32'
      ? folders
          .filter((folder) => existsSync(join(folder, 'git.exe')))
          .flatMap((folder) => ['..', '../..'].map((up) => join(folder, up, 'bin', 'bash.exe')))
      : [...folders, '/bin'].map((folder) => join(folder, 'bash'));
  const bash = candidates.find(existsSync);
  if (bash) return { name: 'bash', program: bash, argumentsFor: bashArguments };
  if (process.platform !== 'win32') {
    return { name: 'sh', program: '/bin/sh', argumentsFor: (command) => ['-c', command] };
  }
  return {
    name: 'PowerShell',
    program: systemProgram(POWERSHELL),
    argumentsFor: (command) => ['-NoProfile', '-NonInteractive', '-Command', command],
  };
}

interface Surroundings {
  cwd: string;
  env: Environment;
  /** The sandbox's program and arguments, which start the shell. */
  prefix?: string[];
}

async function start(
  shell: Shell,
  command: string,
  { cwd, env, prefix = [] }: Surroundings,
): Promise<{ child: ChildProcess; pid: number; pipes: Socket[] }> {
  const pipe = await openPipe();
  const output = pipe?.writer ?? 'pipe';
  // One pipe for both streams keeps their lines in order.
  const script = pipe || shell.name === 'PowerShell' ? command : `exec 2>&1; ${command}`;
  const [program = '', ...args] = [...prefix, shell.program, ...shell.argumentsFor(script)];
  try {
    const child = watched({ ...env, ...NO_KEYBOARD, ...ownerMark(), PWD: cwd }, (options) =>
      spawn(program, args, { cwd, stdio: ['ignore', output, output], ...options }),
    );
    if (child.pid === undefined) throw (await once(child, 'error'))[0];
    const pipes = pipe ? [pipe.reader] : ([child.stdout, child.stderr] as Socket[]);
    return { child, pid: child.pid, pipes };
  } catch (error) {
    pipe?.reader.destroy();
    if (codeOf(error) !== 'E2BIG' && codeOf(error) !== 'ENAMETOOLONG') throw error;
    throw new ToolError('The command is too long to run. Put its text in a file with write_file.');
  } finally {
    if (pipe) closeSync(pipe.writer);
  }
}

export async function runCommand(
  shell: Shell,
  command: string,
  surroundings: Surroundings,
  { timeoutMs, signal, background, onOutput, onBackground }: CommandOptions,
): Promise<CommandResult> {
  const { child, pid, pipes } = await start(shell, command, surroundings);
  const output = new CommandOutput();
  if (background) output.keepInFile();
  let show: ((tail: string) => void) | undefined = onOutput;
  let isShowDue = false;
  const collect = (chunk: Buffer): void => {
    output.add(chunk);
    if (!show || isShowDue) return;
    isShowDue = true;
    setTimeout(() => {
      isShowDue = false;
      show?.(output.liveTail());
    }, LIVE_OUTPUT_MS).unref();
  };
  for (const pipe of pipes) pipe.on('data', collect);
  const closed = Promise.all(pipes.map((pipe) => once(pipe, 'close'))).then(() => output.close());

  // Stopping the turn also ends what this command left running.
  let ending: Promise<void> | undefined;
  const stop = (): void => {
    ending ??= endProcessTree(pid);
  };
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  const exited = once(child, 'exit').then(([code, killedBy]): CommandResult['end'] => {
    releaseGroupWhenEmpty(pid, () => signal.removeEventListener('abort', stop));
    return { kind: 'exit', code: code ?? killedBy };
  });

  let end = background
    ? await within(BACKGROUND_START_MS, exited, { kind: 'running', pid })
    : await within(timeoutMs, exited, { kind: 'timeout' });
  if (end.kind === 'timeout') stop();
  else if (ending) end = { kind: 'stopped' };
  await ending;
  // A child left in the background holds the pipes open, so their end may never come.
  if (end.kind !== 'running') await within(DRAIN_MS, closed, undefined);

  show = undefined;
  if (end.kind === 'running' && onBackground) {
    show = (tail) => onBackground({ tail, stop });
    show(output.liveTail());
    void exited.then(async () => {
      await within(DRAIN_MS, closed, undefined);
      show = undefined;
      onBackground({ tail: output.liveTail() });
    });
  }
  child.unref();
  for (const pipe of pipes) if (!pipe.destroyed) pipe.unref();
  return { end, output: output.text(), outputFile: output.file };
}
