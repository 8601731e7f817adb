import type { Outcome } from '../../server/protocol/rpc.ts';
import type { ListedConversation } from '../../webview/history/messages.ts';
import { workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';

/** Those of every folder, newest first. */
export async function listConversations(
  server: ServerLink,
  query?: string,
): Promise<Outcome & { conversations: ListedConversation[] }> {
  const lists = await Promise.all(
    workspaceFolders().map(async (folder) => ({
      folder,
      ...(await server.request('oxagen/conversations', { folder: folder.path, query })),
    })),
  );
  return {
    problem: lists.find(({ problem }) => problem)?.problem,
    conversations: lists
      .flatMap(({ folder, conversations = [] }) =>
        conversations.map((summary) => ({ ...summary, folder })),
      )
      .sort((a, b) => b.time - a.time),
  };
}
