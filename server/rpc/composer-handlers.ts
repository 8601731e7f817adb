import { readConversation } from '../history/store.ts';
import { readsImages } from '../models/images.ts';
import type { ComposerRequests } from '../protocol/composer-requests.ts';
import { select } from '../runtime/definitions/selection.ts';
import { loadSetup } from '../runtime/setup.ts';
import { requireRoot } from './folders.ts';
import type { HandlersOf } from './handlers.ts';

export const COMPOSER_HANDLERS: HandlersOf<ComposerRequests> = {
  async 'oxagen/settingCommand'({ name, argument }, host) {
    const { runSettingCommand } = await import('../runtime/setting-commands.ts');
    return { answer: await runSettingCommand(host, name, argument) };
  },
  async 'oxagen/memoryStatus'({ id }, { root }) {
    const { memoriesIn } = await import('../runtime/memory/manage.ts');
    return { memoryStatus: memoriesIn([root, undefined]).find((each) => each.id === id)?.status };
  },
  async 'oxagen/imageSupport'({ text = '', model, agent: picked }, host) {
    const { classifyRequest, routeWorker } = await import('../runtime/models/routing.ts');
    const setup = await loadSetup(host, [{ workerModel: model }]);
    const selection = await select(setup, text, picked);
    const classification = await classifyRequest(setup, selection, text, []);
    const owners = [selection.command, selection.agent].filter((owner) => owner !== undefined);
    const { slug } = (await routeWorker(setup, { owners, classification, notify() {} })).route;
    return { imageSupport: { model: slug, readsImages: readsImages(slug, setup.access) } };
  },
  async 'oxagen/sentWith'({ conversationId, text }, host) {
    const { attachmentsOf } = await import('../history/attached.ts');
    const file = await readConversation(requireRoot(host), conversationId);
    const message = file.entries.findLast((entry) => entry.type === 'user' && entry.text === text);
    return { attachments: message ? attachmentsOf(file, message.id, 'now') : [] };
  },
};
