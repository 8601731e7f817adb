import type { AgentRequests } from '../../protocol/agents.ts';
import type { Host } from '../../runtime/setup.ts';
import { hostIn, requireRoot } from '../folders.ts';
import type { HandlersOf } from '../handlers.ts';
import type { Roster } from './roster.ts';

export const agentHandlers = (window: Host, roster: Roster): HandlersOf<AgentRequests> => ({
  async 'oxagen/agents/watch'({ folders }) {
    const roots = folders?.flatMap((folder) => hostIn(window, { folder }).root ?? []);
    roster.watch(roots && [...new Set(roots)]);
  },
  async 'oxagen/agents/message'({ id, text }) {
    roster.message(id, text);
  },
  async 'oxagen/agents/stop'({ id }) {
    roster.stop(id);
  },
  async 'oxagen/activity'(_params, host) {
    const [{ activityOf }, { activityMarkdown }] = await Promise.all([
      import('../../workflows/activity/activity.ts'),
      import('../../workflows/activity/text.ts'),
    ]);
    return { markdown: activityMarkdown(await activityOf(host, requireRoot(host))) };
  },
});
