import { toMarkdown } from '../history/export.ts';
import { forkConversation } from '../history/fork.ts';
import { searchConversations } from '../history/search.ts';
import {
  deleteConversation,
  readConversation,
  renameConversation,
  titleOf,
} from '../history/store.ts';
import type { ConversationRequests } from '../protocol/conversation-requests.ts';
import { loadSetup } from '../runtime/setup.ts';
import type { EditorBridge } from './editor/bridge.ts';
import { requireRoot } from './folders.ts';
import type { HandlersOf } from './handlers.ts';
import type { Session } from './session.ts';

export function conversationHandlers(
  sessions: Map<string, Session>,
  bridge: EditorBridge,
): HandlersOf<ConversationRequests> {
  return {
    async 'oxagen/conversations'({ query }, host) {
      return { conversations: await searchConversations(requireRoot(host), query) };
    },
    async 'oxagen/renameConversation'({ conversationId, title }, host) {
      await renameConversation(requireRoot(host), conversationId, title);
    },
    async 'oxagen/deleteConversation'({ conversationId }, host) {
      const session = sessions.get(conversationId);
      await session?.close();
      // Nothing would be left to stop them from.
      for (const stop of session?.commands.values() ?? []) stop();
      sessions.delete(conversationId);
      const root = requireRoot(host);
      const { crewOf } = await import('../history/turn-index.ts');
      for (const id of [conversationId, ...crewOf(root, conversationId)])
        await deleteConversation(root, id);
    },
    async 'oxagen/exportConversation'({ conversationId }, host) {
      const root = requireRoot(host);
      const { entries } = await readConversation(root, conversationId);
      return { markdown: toMarkdown(titleOf(root, conversationId), entries) };
    },
    async 'oxagen/sharePage'({ conversationId: id }, host) {
      const root = requireRoot(host);
      const [{ sharedPage }, { entries }] = await Promise.all([
        import('../runtime/share.ts'),
        readConversation(root, id),
      ]);
      return { html: await sharedPage(await loadSetup(host), { root, id, entries }) };
    },
    async 'oxagen/fork'({ conversationId, messageId, forkId }, host) {
      await forkConversation(requireRoot(host), conversationId, messageId, forkId);
      const { attachmentsOf } = await import('../history/attached.ts');
      const file = await readConversation(requireRoot(host), conversationId);
      return { attachments: attachmentsOf(file, messageId) };
    },
    async 'oxagen/planRewind'({ conversationId, goal }, host) {
      const { planFor } = await import('./conversation-rewind.ts');
      const file = await readConversation(requireRoot(host), conversationId);
      return { plan: await planFor(file, goal, await bridge.workspaceIn(requireRoot(host))) };
    },
    async 'oxagen/rewind'({ conversationId, goal, overwrite }, host) {
      const { rewindTo } = await import('./conversation-rewind.ts');
      const file = await readConversation(requireRoot(host), conversationId);
      try {
        return await rewindTo(file, goal, await bridge.workspaceIn(requireRoot(host)), overwrite);
      } finally {
        // One that failed halfway is on record too, and can be undone.
        await sessions.get(conversationId)?.load();
      }
    },
  };
}
