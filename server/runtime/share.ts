// Sharing makes a file. Nothing is uploaded.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { Failure } from '../core/failure.ts';
import { maskLikelySecrets } from '../core/likely-secrets.ts';
import { pagePath, titleOf } from '../history/store.ts';
import { type Block, blocksOf } from '../history/transcript.ts';
import { toWebPage } from '../history/web-page.ts';
import type { Entry } from '../protocol/log.ts';
import { safeWrite } from '../workspace/safe-write.ts';
import type { Setup } from './setup.ts';

export interface Conversation {
  root: string;
  id: string;
  entries: readonly Entry[];
}

export async function sharedPage(
  { settings, secrets }: Setup,
  { root, id, entries }: Conversation,
): Promise<string> {
  if (settings.share === 'disabled') {
    const hint = 'See where it is set with "oxagen settings show".';
    throw new Failure({ code: 'settings', message: 'The share setting is "disabled" here.', hint });
  }
  if (entries.length === 0)
    throw new Failure({
      code: 'usage',
      message: 'There is no conversation to share.',
      hint: 'Send a message first.',
    });
  const mask = (_key: string, value: unknown): unknown =>
    typeof value === 'string'
      ? maskLikelySecrets(secrets.mask(value))
          .replaceAll(root + sep, '')
          .replaceAll(homedir() + sep, `~${sep}`)
      : value;
  const content = { title: titleOf(root, id), blocks: blocksOf(entries) };
  const { title, blocks }: { title: string; blocks: Block[] } = JSON.parse(
    JSON.stringify(content, mask),
  );
  return toWebPage(title, settings.username || 'User', blocks);
}

/** Writes the page beside the conversation's log, and gives its path. */
export async function storePage(setup: Setup, conversation: Conversation): Promise<string> {
  const path = pagePath(conversation.root, conversation.id);
  await safeWrite(path, await sharedPage(setup, conversation), 0o600);
  return path;
}
