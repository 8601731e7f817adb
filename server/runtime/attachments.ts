// What the composer's chips give the model. Each is held to the same rules as a read.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Gate } from '../agent/executor.ts';
import { Failure } from '../core/failure.ts';
import { displayPath } from '../core/paths.ts';
import { formatBytes, startOf } from '../core/text.ts';
import type { Workspace } from '../core/workspace.ts';
import type { Attachment } from '../protocol/attachments.ts';
import type { EntryBody } from '../protocol/log.ts';
import { git, recordsOf } from '../workspace/git/git.ts';
import { withRulesOf } from './access/other-root.ts';
import type { RunParts } from './assemble.ts';
import { ownCall } from './own-call.ts';
import type { Setup } from './setup.ts';

const LONGEST_DIFF = 100_000;

/** The working tree against the last commit, without files that may not be read unasked. */
async function gitDiff({ policy }: Gate, workspace: Workspace): Promise<string> {
  const diff = (...args: string[]): Promise<Buffer> =>
    git(
      [
        '--literal-pathspecs',
        'diff',
        '--no-ext-diff',
        '--no-textconv',
        '--no-color',
        '--no-renames',
        '--relative',
        'HEAD',
        ...args,
      ],
      { cwd: workspace.root },
    );
  const names = await diff('--name-only', '-z').then(recordsOf, () => {
    throw new Failure({
      code: 'attachment',
      message: 'There is no git diff here.',
      hint: 'This folder has no commit to compare with.',
    });
  });
  const readable: string[] = [];
  for (const name of names.slice(0, 300)) {
    if (policy.decideRead('read_file', await workspace.resolve(name)).verdict === 'allow')
      readable.push(name);
  }
  const text = readable.length > 0 ? (await diff('--', ...readable)).toString() : 'No changes.';
  const isCut = text.length > LONGEST_DIFF || names.length > 300;
  return isCut
    ? `${startOf(text, LONGEST_DIFF)}\n[Cut at ${formatBytes(LONGEST_DIFF)} or 300 files. Run git diff for the rest.]`
    : text;
}

export async function attachmentEntry(
  attachment: Attachment,
  ownGate: Gate,
  { setup, parts, signal }: { setup: Setup; parts: RunParts; signal: AbortSignal },
): Promise<EntryBody> {
  const { label: source, folder } = attachment;
  const { workspace, mode } = parts;
  const gate = folder
    ? { ...ownGate, policy: await withRulesOf(folder, ownGate.policy, setup, mode) }
    : ownGate;
  const told = (text: string): EntryBody & { type: 'context' } => ({
    type: 'context',
    source,
    text: `The user attached ${source}:\n${text}`,
  });
  // Even the label of a file that may not be read stays from the model.
  const leftOut = (why: string): EntryBody => ({
    type: 'notice',
    text: `${source} was not attached. ${why}`,
  });
  switch (attachment.kind) {
    case 'image':
      return {
        ...told('(an image)'),
        image: { mediaType: attachment.mediaType, data: attachment.data },
      };
    case 'resource': {
      const { resourceEntry } = await import('./mcp/resources.ts');
      return resourceEntry(attachment, { setup, policy: gate.policy, workspace }, signal);
    }
    case 'diff':
      return { ...told(await gitDiff(gate, workspace)), origin: attachment };
    case 'text': {
      const decision =
        attachment.path &&
        gate.policy.decideRead('read_file', await workspace.resolve(attachment.path));
      const isBarred =
        decision &&
        (decision.verdict === 'deny' ||
          (decision.verdict === 'ask' && decision.cause !== 'outside'));
      return isBarred ? leftOut(decision.reason) : told(attachment.text);
    }
    case 'file': {
      const { lines } = attachment;
      const path = displayPath(workspace.root, resolve(workspace.root, attachment.path));
      const isFolder = statSync((await workspace.resolve(path)).path, {
        throwIfNoEntry: false,
      })?.isDirectory();
      const window = lines && { offset: lines.first, limit: lines.last - lines.first + 1 };
      const { status, text, image } = await ownCall(
        gate,
        isFolder ? 'list_dir' : 'read_file',
        { path, ...window },
        signal,
      );
      return status === 'ok'
        ? { ...told(text), image, origin: attachment }
        : leftOut(text.replace(/ Do not work around.*/, ''));
    }
  }
}
