// Loaded when a command first uses the network. The package's index would load far more.
import type { Server } from 'node:http';
import { isLoopbackAddress } from '@anthropic-ai/sandbox-runtime/dist/sandbox/address.js';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import type { NetworkRules } from './gateway.ts';

export function createProxy(
  { allowed, upstream }: NetworkRules,
  isClosedPort: (port: number) => boolean,
  onRefusal: (host: string) => void,
): Server {
  return createHttpProxyServer({
    parentProxy: resolveParentProxy(upstream),
    filter(port, spelling) {
      const host = isValidHost(spelling) && canonicalizeHost(spelling);
      if (!host) return false;
      const isLocal = host === 'localhost' || isLoopbackAddress(host);
      const isListed = allowed.some((pattern) => matchesDomainPatternWithPort(host, port, pattern));
      if (isListed || (isLocal && !isClosedPort(port))) return true;
      onRefusal(port === 80 || port === 443 ? host : `${host}:${port}`);
      return false;
    },
  });
}
