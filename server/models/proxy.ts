import { BlockList, isIP } from 'node:net';
import type { Environment } from '../core/paths.ts';
import { bareHost } from '../core/text.ts';
import type { ProxySettings } from '../protocol/rpc.ts';

const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|::1)$/.test(bareHost(url));

function inSubnet(host: string, subnet: string): boolean {
  const [network = '', bits] = subnet.split('/');
  const family = isIP(host) === 6 ? 'ipv6' : 'ipv4';
  if (!isIP(host) || isIP(host) !== isIP(network)) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(host, family);
}

/** An entry is `*`, a host or domain with an optional port, or a subnet. */
function isExempt(url: URL, entry: string): boolean {
  const host = bareHost(url);
  if (entry === '*' || entry === host) return true;
  if (/\/\d+$/.test(entry)) return inSubnet(host, entry);
  const [, domain, port] = /^(?:\*?\.)?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  const ownPort = url.port || (url.protocol === 'https:' ? '443' : '80');
  return (host === domain || host.endsWith(`.${domain}`)) && (!port || port === ownPort);
}

/** The editor's proxy if it has one, else the environment's. */
export function proxyFor(url: URL, env: Environment, editor: ProxySettings): URL | undefined {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const address =
    editor.url || variable(`${url.protocol.slice(0, -1)}_proxy`) || variable('all_proxy');
  if (!address) return undefined;
  const exempt = [...(editor.noProxy ?? []), ...(variable('no_proxy') ?? '').split(/[,\s]+/)];
  if (exempt.some((entry) => isExempt(url, entry.toLowerCase()))) return undefined;
  const proxy = new URL(address.includes('://') ? address : `http://${address}`);
  // A proxy on another machine can't reach a model that runs on this one.
  return isLoopback(url) && !isLoopback(proxy) ? undefined : proxy;
}
