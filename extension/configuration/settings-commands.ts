import * as vscode from 'vscode';
import type { Scope } from '../../server/protocol/configuration.ts';
import type {
  OwnFormat,
  SettingKey,
  SettingsFile,
  Written,
} from '../../server/protocol/configuration-requests.ts';
import { counted, input, notify, pick, pickFolder, succeeded, withoutIcons } from '../dialogs.ts';
import { openFile } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { pickScope } from './scopes.ts';
import type { ConfigurationWatch } from './watch.ts';

function stateOf({ exists, errors, warnings }: SettingsFile): { icon: string; text: string } {
  if (!exists) return { icon: 'add', text: 'not created yet' };
  if (errors > 0) return { icon: 'error', text: counted(errors, 'error') };
  if (warnings > 0) return { icon: 'warning', text: counted(warnings, 'warning') };
  return { icon: 'check', text: 'in use' };
}

export class SettingsCommands {
  constructor(
    private readonly server: ServerLink,
    private readonly watch: ConfigurationWatch,
  ) {}

  async initialise(): Promise<void> {
    const folder = await pickFolder();
    await this.create(folder, await pickScope(folder, ['project', 'local', 'user']));
  }

  async open(): Promise<void> {
    const folder = await pickFolder();
    const { files = [] } = succeeded(await this.server.request('oxagen/settingsFiles', { folder }));
    const items = files.reverse().map((file) => {
      const { icon, text } = stateOf(file);
      const label = `$(${icon}) ${withoutIcons(file.label)}`;
      return { file, label, description: `${file.scope} · ${text}` };
    });
    const { file } = await pick('Open a settings file. Each wins over those below it', items);
    if (file.exists) await openFile(file.path);
    else if (file.isUserConfig) await this.setConfig();
    else await this.create(folder, file.scope);
  }

  async set(): Promise<void> {
    const folder = await pickFolder();
    const { key, isSecret, text } = await this.askAssignment('settings');
    const scope = await pickScope(
      folder,
      isSecret ? ['local', 'user'] : ['project', 'local', 'user'],
    );
    this.confirm(key, await this.server.request('oxagen/setSetting', { folder, key, text, scope }));
  }

  async setConfig(): Promise<void> {
    const { key, text } = await this.askAssignment('config');
    this.confirm(key, await this.server.request('oxagen/setConfig', { key, text }));
  }

  async validate(): Promise<void> {
    const folder = await pickFolder();
    const outcome = await this.server.request('oxagen/validate', { folder });
    const { files = 0, problems = [] } = succeeded(outcome);
    const found = problems.length > 0 ? counted(problems.length, 'problem') : 'No problems';
    notify('info', `${found} in ${counted(files, 'configuration file')}.`);
    if (problems.length > 0)
      await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }

  private async create(folder: string | undefined, scope: Scope): Promise<void> {
    const { file } = succeeded(await this.server.request('oxagen/initSettings', { folder, scope }));
    if (!file) return;
    this.watch.report(vscode.Uri.file(file), 'created');
    await openFile(file);
  }

  private async askAssignment(format: OwnFormat): Promise<SettingKey & { text: string }> {
    const setting = await this.askKey(format);
    const { key, description, choices, shape, isSecret } = setting;
    if (choices) {
      const items = choices.map((label) => ({ label }));
      return { ...setting, text: (await pick(`${key}: ${description}`, items)).label };
    }
    const placeHolder = { value: 'The value', list: 'One item to add', map: 'A JSON object' }[
      shape
    ];
    const text = await input({ title: key, prompt: description, placeHolder, password: isSecret });
    return { ...setting, text };
  }

  private async askKey(format: OwnFormat): Promise<SettingKey> {
    const keysOf = async (key?: string): Promise<SettingKey[]> =>
      succeeded(await this.server.request('oxagen/settingKeys', { format, key })).keys ?? [];
    const items = (await keysOf()).map((setting) => ({
      setting,
      label: setting.key,
      description: withoutIcons(setting.description),
    }));
    const { setting } = await pick('Which setting?', items);
    if (setting.shape !== 'map') return setting;

    const value = `${setting.key}.`;
    const prompt = `Complete the key. ${setting.description}`;
    const key = await input({ prompt, value, valueSelection: [value.length, value.length] });
    const [named = setting] = await keysOf(key.replace(/\.$/, ''));
    return named;
  }

  private confirm(key: string, outcome: Written): void {
    const { file, overriddenBy } = succeeded(outcome);
    if (!file) return;
    this.watch.report(vscode.Uri.file(file));
    const button = { label: 'Open the File', path: file };
    if (overriddenBy) notify('warning', `Saved ${key}, but ${overriddenBy} overrides it.`, button);
    else notify('info', `Saved ${key}.`, button);
  }
}
