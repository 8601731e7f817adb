import * as vscode from 'vscode';
import {
  DEFINITION_NAME,
  DEFINITION_NAME_HINT,
  type DefinitionKind,
} from '../../server/protocol/configuration.ts';
import { input, notify, pick, pickFolder, succeeded, withoutIcons } from '../dialogs.ts';
import { openFile } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { pickScope } from './scopes.ts';
import type { ConfigurationWatch } from './watch.ts';

/** "New" and "List" for one kind of definition. */
export class DefinitionCommands {
  constructor(
    private readonly kind: DefinitionKind,
    private readonly server: ServerLink,
    private readonly watch: ConfigurationWatch,
  ) {}

  async create(): Promise<void> {
    await this.createIn(await pickFolder());
  }

  async list(): Promise<void> {
    const { kind } = this;
    const folder = await pickFolder();
    const outcome = await this.server.request('oxagen/definitions', { folder, kind });
    const items = (succeeded(outcome).definitions ?? []).map((definition) => {
      const { name, source, description, error } = definition;
      return {
        definition,
        label: withoutIcons(name),
        description: withoutIcons(source),
        detail: error ? `$(error) ${withoutIcons(error)}` : withoutIcons(description),
      };
    });
    const { definition } = await pick(
      items.length > 0 ? `Open one of the ${kind}s` : `There are no ${kind}s yet`,
      [...items, { definition: undefined, label: `$(add) New ${kind}...` }],
    );
    if (!definition) await this.createIn(folder);
    else if (definition.file) await openFile(definition.file, definition.line);
    else
      notify('info', `"${definition.name}" is built in. A new ${kind} of that name replaces it.`);
  }

  private async createIn(folder: string | undefined): Promise<void> {
    const { kind } = this;
    const name = await input({
      title: `New ${kind}`,
      placeHolder: 'Its name',
      validateInput: (text) =>
        !text || DEFINITION_NAME.test(text.trim()) ? undefined : DEFINITION_NAME_HINT,
    });
    const scope = await pickScope(folder, ['project', 'user']);
    const outcome = await this.server.request('oxagen/newDefinition', {
      folder,
      kind,
      name,
      scope,
    });
    const { file } = succeeded(outcome);
    if (!file) return;
    this.watch.report(vscode.Uri.file(file), 'created');
    await openFile(file);
  }
}
