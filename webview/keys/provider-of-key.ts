import { PROVIDER_IDS, PROVIDERS, type ProviderId } from '../../server/protocol/providers.ts';

/** The longest prefix wins, because one provider's can begin with another's. */
export function providerOfKey(key: string): ProviderId | undefined {
  return PROVIDER_IDS.filter((id) => key.startsWith(PROVIDERS[id].prefix))
    .sort((a, b) => PROVIDERS[b].prefix.length - PROVIDERS[a].prefix.length)
    .at(0);
}
