import type * as vscode from 'vscode';
import { PROVIDER_IDS, type ProviderId, type ProviderKeys } from '../server/protocol/providers.ts';

const secretName = (provider: ProviderId): string => `apiKey.${provider}`;

/** The model keys in VS Code's secret storage. */
export class KeyStore {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async read(): Promise<ProviderKeys> {
    const keys: ProviderKeys = {};
    await Promise.all(
      PROVIDER_IDS.map(async (provider) => {
        const key = await this.secrets.get(secretName(provider));
        if (key) keys[provider] = key;
      }),
    );
    return keys;
  }

  async store(provider: ProviderId, key: string): Promise<void> {
    await this.secrets.store(secretName(provider), key);
  }

  async remove(provider: ProviderId): Promise<void> {
    await this.secrets.delete(secretName(provider));
  }

  /** Also fires for a change made in another window. */
  onDidChange(listener: () => void): vscode.Disposable {
    return this.secrets.onDidChange(listener);
  }
}
