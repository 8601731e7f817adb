import * as z from 'zod/v4';
import { formatBytes, startOf } from '../core/text.ts';
import { type CallContext, type Tool, ToolError } from '../core/tool.ts';
import type { ToolResult } from '../protocol/log.ts';
import { defineTool, wholeNumber } from './define.ts';
import type { ToolContext } from './tool-context.ts';

const MOST_REDIRECTS = 5;
const MOST_CHARACTERS = 30_000;
const TIME_LIMIT_MS = 30_000;

function webAddress(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new ToolError(`${text} is not an http or https address.`);
}

async function fetchPage(
  first: URL,
  offset: number,
  { proxyAgentFor }: ToolContext,
  { signal, permit }: CallContext,
): Promise<ToolResult> {
  const { addressesOf, download, isPrivateAddress, looksPrivate } = await import(
    './web/download.ts'
  );
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const judge = (isPrivate: boolean): Promise<void> =>
      permit([{ kind: 'fetch', url: url.href, isPrivate }], { kind: 'fetch', url: url.href });
    if (redirects > 0) await judge(looksPrivate(url));
    const agent = await proxyAgentFor(url);
    // Behind a proxy, this machine may not be able to look a name up at all.
    const addresses = await addressesOf(url).catch((error) => (agent ? [] : Promise.reject(error)));
    if (!looksPrivate(url) && addresses.some(({ address }) => isPrivateAddress(address)))
      await judge(true);

    const page = await download(
      url,
      addresses,
      agent,
      AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]),
    );
    if (page.status >= 300 && page.status < 400 && page.location) {
      url = webAddress(page.location, url);
      continue;
    }
    const text = await (await import('./web/page-text.ts')).textOf(page, url);
    if (text === undefined)
      throw new ToolError(`${url} is not text (${page.contentType}). Use bash to download it.`);
    const part = startOf(text.slice(offset), MOST_CHARACTERS);
    const end = offset + part.length;
    const more =
      end < text.length
        ? `\n[Characters ${offset}-${end} of ${text.length}. Use offset ${end} for more.]`
        : '';
    const isOk = page.status < 300;
    return {
      status: isOk ? 'ok' : 'error',
      text: `${url} (${page.status})\n\n${part}${more}`,
      summary: isOk ? formatBytes(page.body.length) : `status ${page.status}`,
    };
  }
  throw new ToolError(`${first} redirects more than ${MOST_REDIRECTS} times.`);
}

export function webFetchTool(context: ToolContext): Tool {
  return defineTool({
    name: 'web_fetch',
    description: 'Get a web page as text.',
    parameters: { url: z.string(), offset: wholeNumber.min(0).optional() },
    readOnly: true,
    async plan({ url: text, offset = 0 }) {
      const url = webAddress(text);
      const { looksPrivate } = await import('./web/download.ts');
      return {
        actions: [{ kind: 'fetch', url: url.href, isPrivate: looksPrivate(url) }],
        prepare: async () => ({
          preview: { kind: 'fetch', url: url.href },
          run: (call) => fetchPage(url, offset, context, call),
        }),
      };
    },
  });
}
