import * as vscode from 'vscode';
import type { DefinitionKind } from '../server/protocol/configuration.ts';
import { PROVIDER_IDS, PROVIDERS } from '../server/protocol/providers.ts';
import type { Chat } from './chat.ts';
import type { ChatView } from './chat-view.ts';
import { checkCommandOrPath } from './configuration/check-command.ts';
import { DefinitionCommands } from './configuration/definition-commands.ts';
import type { EffectiveSettings } from './configuration/effective-settings.ts';
import { SettingsCommands } from './configuration/settings-commands.ts';
import type { ConfigurationWatch } from './configuration/watch.ts';
import { manageModels } from './device-models.ts';
import { notify, pick, runSteps } from './dialogs.ts';
import { pullKnowledge } from './graph/entities.ts';
import { searchGraph } from './graph/search.ts';
import type { KeyStore } from './key-store.ts';
import { planByConsensus, startRalph } from './loops.ts';
import { openPastConversation, type RuleCalls, showRuleCalls } from './past-conversations.ts';
import type { ServerLink } from './server-link.ts';

interface Parts {
  chat: Chat;
  view: ChatView;
  server: ServerLink;
  keys: KeyStore;
  watch: ConfigurationWatch;
  effectiveSettings: EffectiveSettings;
}

export function registerCommands(parts: Parts): vscode.Disposable {
  const { chat, view, server, keys, watch, effectiveSettings } = parts;
  const settings = new SettingsCommands(server, watch);
  const definitions = (kind: DefinitionKind): DefinitionCommands =>
    new DefinitionCommands(kind, server, watch);
  const commands: Record<string, (argument: never) => Promise<unknown>> = {
    'oxagen.openChat': () => view.reveal('chat'),
    'oxagen.newConversation': () => chat.startNew(),
    'oxagen.openConversation': () => openPastConversation(server, chat),
    'oxagen.startRalph': () => startRalph(chat, view),
    'oxagen.planByConsensus': () => planByConsensus(chat, view),
    'oxagen.showHistory': () => view.reveal('history'),
    'oxagen.replayTurn': () => view.reveal('replay'),
    'oxagen.showCost': () => view.reveal('cost'),
    'oxagen.openSettings': () => view.reveal('settings'),
    'oxagen.stop': () => chat.handle({ type: 'stop' }),
    'oxagen.setKey': () => view.reveal('keys'),
    'oxagen.removeKey': () => removeKey(keys),
    'oxagen.manageModels': () => manageModels(server, (slug) => chat.noteModels(slug)),
    'oxagen.searchGraph': async () => searchGraph(server),
    'oxagen.pullGraph': () => pullKnowledge(server),
    'oxagen.restartServer': () => server.restart(),
    'oxagen.initSettings': () => settings.initialise(),
    'oxagen.openSettingsFile': () => settings.open(),
    'oxagen.setSetting': () => settings.set(),
    'oxagen.setConfig': () => settings.setConfig(),
    'oxagen.showEffectiveSettings': () => effectiveSettings.show(),
    'oxagen.validate': () => settings.validate(),
    'oxagen.newAgent': () => definitions('agent').create(),
    'oxagen.newCommand': () => definitions('command').create(),
    'oxagen.newRule': () => definitions('rule').create(),
    'oxagen.newSkill': () => definitions('skill').create(),
    'oxagen.listAgents': () => definitions('agent').list(),
    'oxagen.listCommands': () => definitions('command').list(),
    'oxagen.listRules': () => definitions('rule').list(),
    'oxagen.listSkills': () => definitions('skill').list(),
    'oxagen.check': () => checkCommandOrPath(server),
    'oxagen.showRuleCalls': (calls: RuleCalls) => showRuleCalls(server, chat, calls),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (argument: never) => runSteps(() => run(argument))),
    ),
  );
}

async function removeKey(keys: KeyStore): Promise<void> {
  const stored = await keys.read();
  const items = PROVIDER_IDS.filter((provider) => stored[provider]).map((provider) => ({
    provider,
    label: PROVIDERS[provider].label,
  }));
  if (items.length === 0) return notify('info', "Oxagen has no key in VS Code's secret storage.");
  await keys.remove((await pick("Remove a key from VS Code's secret storage", items)).provider);
}
