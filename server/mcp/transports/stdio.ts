// A server that is our child. The SDK's own transport ends only the process that it started, which
// is often just a launcher, and nothing if we are killed.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { spawn } from 'cross-spawn';
import { codeOf, messageOf } from '../../core/failure.ts';
import { formatBytes } from '../../core/text.ts';
import { endProcessTree } from '../../workspace/processes/process-tree.ts';
import { releaseGroupWhenEmpty, watched } from '../../workspace/processes/reaper.ts';
import { DRAIN_MS, within } from '../../workspace/waiting.ts';
import type { Program } from '../spec.ts';
import type { Link } from './link.ts';

const LARGEST_MESSAGE = 64 * 1024 * 1024;
const LAST_WORDS = 1000;
/** How long a server has to leave by itself, once its input has ended. */
const LEAVE_MS = 250;

export function stdioLink(program: Program, log: (text: string) => void): Link {
  const { cwd, env } = program;
  const [command = '', ...args] = program.argv;
  const incoming = new ReadBuffer({ maxBufferSize: LARGEST_MESSAGE });
  let child: ChildProcessWithoutNullStreams | undefined;
  let exited: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;
  let ending: string | undefined;
  let printed = '';

  function lastWords(): string {
    const words = stripVTControlCharacters(printed).trim();
    return words && ` It printed: ${words}`;
  }

  function receive(chunk: Buffer): void {
    try {
      incoming.append(chunk);
    } catch {
      ending ??= `It sent a message of over ${formatBytes(LARGEST_MESSAGE)}.`;
      void transport.close();
    }
    for (;;) {
      try {
        const message = incoming.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        log('It wrote JSON to stdout that is not an MCP message.\n');
      }
    }
  }

  function cannotStart(error: unknown): string {
    if (codeOf(error) !== 'ENOENT') return `"${command}" could not start: ${messageOf(error)}`;
    return existsSync(cwd) ? `There is no program "${command}".` : `There is no folder ${cwd}.`;
  }

  async function end(): Promise<void> {
    const pid = child?.pid;
    if (child && pid !== undefined) {
      await endProcessTree(pid);
      releaseGroupWhenEmpty(pid, () => {});
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    }
    transport.onclose?.();
  }

  const transport: Transport = {
    async start() {
      if (program.hasChanged())
        throw new Error('Its script has changed since it was approved, so it was not started.');
      // On Windows, cross-spawn finds `npx.cmd` and quotes the arguments for it.
      const started = watched(
        env,
        (options) => spawn(command, args, { cwd, ...options }) as NonNullable<typeof child>,
      );
      child = started;
      started.stdin.on('error', () => {});
      started.stdout.on('data', receive);
      started.stderr.setEncoding('utf8').on('data', (text: string) => {
        printed = (printed + text).slice(-LAST_WORDS);
        log(text);
      });
      const drained = Promise.allSettled([once(started, 'close')]);
      exited = once(started, 'exit').then(
        async ([code, signal]) => {
          await within<unknown>(DRAIN_MS, drained, undefined);
          const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
          if (!closing) ending ??= `It ${how}.${lastWords()}`;
        },
        (error) => {
          ending ??= cannotStart(error);
        },
      );
      void exited.then(transport.close);
    },
    async send(message) {
      child?.stdin.write(serializeMessage(message));
    },
    close() {
      closing ??= end();
      return closing;
    },
  };

  return {
    transport,
    lastWords,
    ending: () => ending,
    explain: async () => (ending ? new Error(ending) : undefined),
    takeLeave() {
      child?.stdin.end();
      return within(LEAVE_MS, exited, undefined);
    },
  };
}
