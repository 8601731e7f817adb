import type { LocalServerRequests } from '../protocol/local-servers.ts';
import type { HandlersOf } from './handlers.ts';

export const LOCAL_SERVER_HANDLERS: HandlersOf<LocalServerRequests> = {
  // The process's own variables, so that no folder's settings can aim the search.
  async 'oxagen/localServers'(_params, { env }) {
    const { findLocalServers } = await import('../models/local-servers.ts');
    return { servers: await findLocalServers(env) };
  },
  async 'oxagen/useLocalModel'(choice, host) {
    const { adoptLocalModel } = await import('../runtime/models/local-model.ts');
    return { slug: await adoptLocalModel(host, choice) };
  },
};
