// Turns `/name arguments` into a prompt. Its commands and files go through the gate like any call.
import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Gate } from '../../agent/executor.ts';
import { type Definition, toolList } from '../../config/definitions/definition.ts';
import { expandTemplate } from '../../context/command-template.ts';
import { expandForeign } from '../../context/foreign-template.ts';
import { Failure } from '../../core/failure.ts';
import type { ToolCall, ToolResult } from '../../protocol/log.ts';
import { ownCall } from '../own-call.ts';

export interface CommandContext {
  gate: Gate;
  root: string;
  conversationId: string;
  signal: AbortSignal;
}

export async function expandCommand(
  command: Definition,
  typed: string,
  { gate, root, conversationId, signal }: CommandContext,
): Promise<string> {
  const { name, body: template, dialect, fields, file } = command;
  const variables = {
    CLAUDE_PROJECT_DIR: file?.place.folder ?? root,
    CLAUDE_SKILL_DIR: dirname(file?.path ?? root),
    CLAUDE_SESSION_ID: conversationId,
  };
  const { pieces, mentions } = command.syntax
    ? expandForeign(command.syntax, template, typed, root)
    : expandTemplate({
        template,
        dialect,
        typed,
        argumentNames: toolList(fields.arguments),
        variables,
      });

  async function call(
    tool: string,
    input: ToolCall['input'],
    mayFail: boolean,
  ): Promise<ToolResult> {
    const result = await ownCall(gate, tool, input, signal);
    if (result.status === 'ok' || (result.status === 'error' && mayFail)) return result;
    throw new Failure({
      code: 'command',
      message: `/${name} could not use \`${input.command ?? input.path}\`. ${result.text}`,
      hint: 'Nothing was sent to the model.',
      remedy: file && { kind: 'open-file', path: file.path, line: command.lineOf([]) },
    });
  }

  const parts: string[] = [];
  for (const piece of pieces) {
    if (typeof piece === 'string') parts.push(piece);
    else
      parts.push(
        (await call('bash', piece, dialect !== 'claude')).text.replace(/\n?\[Exit code 0\.\]$/, ''),
      );
  }
  for (const mention of mentions) {
    const path = [root, variables.CLAUDE_PROJECT_DIR]
      .map((folder) => resolve(folder, mention))
      .find(existsSync);
    if (!path) continue;
    const { text } = await call(
      statSync(path).isDirectory() ? 'list_dir' : 'read_file',
      { path },
      false,
    );
    parts.push(`\n\nContents of ${mention}:\n${text}`);
  }
  if (command.kind === 'skill')
    parts.push(`\n\nThis skill's files are in ${variables.CLAUDE_SKILL_DIR}.`);
  return parts.join('').trim() || `/${name}`;
}
