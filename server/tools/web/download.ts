// One GET, to the very address that was judged. Redirects are the caller's to follow.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { Agent, IncomingMessage } from 'node:http';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { bareHost, formatBytes } from '../../core/text.ts';
import { ToolError } from '../../core/tool.ts';

export const LARGEST_PAGE = 5 * 1024 * 1024;

const PRIVATE = new BlockList();
for (const subnet of [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12'],
  ...['192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
  ...['::/96', '64:ff9b::/96', 'fc00::/7', 'fe80::/10', 'ff00::/8'],
]) {
  const [network = '', bits] = subnet.split('/');
  PRIVATE.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
}

export const isPrivateAddress = (address: string): boolean =>
  PRIVATE.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** What can be told without a lookup, which would itself send the name out. */
export const looksPrivate = (url: URL): boolean =>
  isIP(bareHost(url))
    ? isPrivateAddress(bareHost(url))
    : /^[^.]*\.?$|\.(localhost|local|internal)\.?$/.test(url.hostname);

export const addressesOf = (url: URL): Promise<{ address: string; family: number }[]> =>
  lookup(bareHost(url), { all: true });

export interface Page {
  status: number;
  location?: string;
  contentType: string;
  body: Buffer;
}

/** Connects through `agent` if there is one, and otherwise only to `addresses`. */
export async function download(
  url: URL,
  addresses: { address: string; family: number }[],
  agent: Agent | undefined,
  signal: AbortSignal,
): Promise<Page> {
  const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const pinned: LookupFunction = (_host, { all }, done) =>
    all ? done(null, addresses) : done(null, addresses[0]?.address ?? '', addresses[0]?.family);
  const headers = {
    accept: 'text/markdown, text/html, text/*;q=0.9, */*;q=0.5',
    'user-agent': 'Oxagen',
  };
  const request = get(url, {
    headers,
    signal,
    agent: agent ?? false,
    lookup: agent ? undefined : pinned,
  });
  const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
  request.on('error', () => {});
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > LARGEST_PAGE)
      throw new ToolError(
        `${url} is over the limit of ${formatBytes(LARGEST_PAGE)}. Use bash to download it.`,
      );
    chunks.push(chunk);
  }
  const { statusCode: status = 0, headers: given } = response;
  return {
    status,
    location: given.location,
    contentType: given['content-type'] ?? '',
    body: Buffer.concat(chunks),
  };
}
