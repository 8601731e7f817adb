// Reads a server's lists. One odd item or cursor costs none of the other items.
import { type Client, ProtocolError, type RequestOptions } from '@modelcontextprotocol/client';
import * as z from 'zod/v4';
import { messageOf } from '../core/failure.ts';
import type { McpResource } from '../protocol/mcp-requests.ts';
import type { Catalog } from './catalog.ts';
import { type ServerSpec, SignInNeeded } from './spec.ts';

const MOST_PAGES = 1000;

const optional = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);
const PAGE = z.looseObject({ nextCursor: optional(z.string()) });
const NAMED = { name: z.string().min(1), description: optional(z.string()) };
const TOOL = z.object({
  ...NAMED,
  inputSchema: z.unknown().optional(),
  annotations: optional(z.object({ readOnlyHint: z.boolean() })),
});
const PROMPT = z.object({
  ...NAMED,
  arguments: optional(z.array(z.object({ name: z.string(), required: optional(z.boolean()) }))),
});
const RESOURCE = z.object({ uri: z.string(), name: optional(z.string()) });
const TEMPLATE = z.object({ uriTemplate: z.string(), name: optional(z.string()) });

async function everyItem<Item>(
  client: Client,
  list: 'tools' | 'prompts' | 'resources' | 'resourceTemplates',
  shape: z.ZodType<Item>,
  options: RequestOptions,
): Promise<Item[]> {
  const isTemplates = list === 'resourceTemplates';
  if (!client.getServerCapabilities()?.[isTemplates ? 'resources' : list]) return [];
  const method = isTemplates ? 'resources/templates/list' : `${list}/list`;
  const pages = new Map<string, unknown>();
  let cursor: string | undefined;
  do {
    const request = { method, params: cursor === undefined ? {} : { cursor } };
    const page = await client.request(request, PAGE, options).catch((error) => {
      // An empty cursor is one like any other, but older servers send it to mean the end.
      if (cursor !== '' || !(error instanceof ProtocolError)) throw error;
    });
    const identity = JSON.stringify([page?.[list], page?.nextCursor]);
    if (!page || pages.has(identity)) break;
    pages.set(identity, page[list]);
    cursor = page.nextCursor;
  } while (cursor !== undefined && pages.size < MOST_PAGES);
  return [...pages.values()].flat().flatMap((item) => shape.safeParse(item).data ?? []);
}

const onceEach = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

/** As the log will hold it, so that what is sent and what is recorded are the same. */
const cleaned = <Value>(value: Value, { secrets }: ServerSpec): Value =>
  JSON.parse(JSON.stringify(value), (_key, field: unknown) =>
    typeof field === 'string' ? secrets.mask(field).toWellFormed() : field,
  );

export async function readCatalog(
  client: Client,
  spec: ServerSpec,
  options: RequestOptions,
  log: (text: string) => void,
): Promise<Catalog> {
  const [tools, prompts] = await Promise.all([
    everyItem(client, 'tools', TOOL, options),
    // Some servers announce prompts, and then fail to list them.
    everyItem(client, 'prompts', PROMPT, options).catch((error) => {
      if (error instanceof SignInNeeded) throw error;
      log(`Its prompts could not be listed: ${messageOf(error)}\n`);
      return [];
    }),
  ]);
  const catalog = {
    tools: onceEach(tools, ({ name }) => name).map(({ annotations, ...tool }) => ({
      name: tool.name,
      description: tool.description ?? '',
      inputSchema: tool.inputSchema,
      claimsToOnlyRead: annotations?.readOnlyHint ?? false,
    })),
    prompts: onceEach(prompts, ({ name }) => name),
  };
  return cleaned(catalog, spec);
}

export async function readResources(
  client: Client,
  { name: server }: ServerSpec,
  options: RequestOptions,
): Promise<McpResource[]> {
  const [resources, templates] = await Promise.all([
    everyItem(client, 'resources', RESOURCE, options),
    // Having resources doesn't oblige a server to know this request.
    everyItem(client, 'resourceTemplates', TEMPLATE, options).catch(() => []),
  ]);
  const all = [
    ...resources.map(({ uri, name = uri }) => ({ server, uri, name })),
    ...templates.map(({ uriTemplate: uri, name = uri }) => ({
      server,
      uri,
      name,
      isTemplate: true,
    })),
  ];
  return onceEach(all, ({ uri }) => uri);
}
