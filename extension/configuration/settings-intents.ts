import type { IntentOutcome } from '../../webview/messages.ts';
import type { SettingsIntent } from '../../webview/settings/messages.ts';
import type { ServerLink } from '../server-link.ts';

export async function performOnSettings(
  intent: SettingsIntent,
  server: ServerLink,
  folder: string | undefined,
  onWritten: () => Promise<void>,
): Promise<IntentOutcome> {
  if (intent.type === 'list-settings')
    return server.request('oxagen/pageSettings', { folder, keys: intent.keys });
  if (intent.type === 'memory-status')
    return server.request('oxagen/memoryStatus', { folder, id: intent.id });
  if (intent.type === 'setting-command') {
    const { name, argument } = intent;
    return server.request('oxagen/settingCommand', { folder, name, argument }).finally(onWritten);
  }
  const { key, scope, text } = intent;
  const outcome = await server.request('oxagen/setSetting', { folder, key, scope, text });
  await onWritten();
  if (!outcome.overriddenBy) return outcome;
  const message = `Your choice is saved, but ${outcome.overriddenBy} overrides it here.`;
  return { problem: { code: 'overridden', message, hint: `Change ${key} there.` } };
}
