// The platform's graph calls on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const TOKEN = 'oxk-test-0123456789abcdef';

export async function startPlatform() {
  let clock = 0;
  const platform = {
    /** In the order in which they last changed. */
    nodes: [],
    edges: [],
    requests: [],
    /** Answers in the service's place when it returns something. */
    intercept: (_body, _response) => {},
    /** The nodes of one call change at the same moment. */
    put(...nodes) {
      const updatedAt = new Date(++clock * 1000).toISOString();
      const ids = new Set(nodes.map(({ id }) => id));
      platform.nodes = [
        ...platform.nodes.filter(({ id }) => !ids.has(id)),
        ...nodes.map(({ id, name = id, label = 'Decision', ...properties }) => ({
          id,
          labels: ['KnowledgeNode', label],
          displayName: name,
          properties,
          updatedAt,
        })),
      ];
    },
    link(sourceId, type, targetId) {
      platform.edges.push({
        id: `${sourceId}-${targetId}`,
        sourceId,
        targetId,
        type,
        properties: {},
      });
    },
  };
  const answers = {
    '/v1/acme/shop/graph/export'({ updatedAfter = '', offset, limit }) {
      const all = platform.nodes.filter(({ updatedAt }) => updatedAt > updatedAfter);
      const nodes = all.slice(offset, offset + limit);
      const ids = new Set(nodes.map(({ id }) => id));
      return {
        nodes,
        edges: platform.edges.filter(({ sourceId }) => ids.has(sourceId)),
        total: all.length,
        hasMore: offset + nodes.length < all.length,
        cursor: nodes.at(-1)?.updatedAt ?? null,
      };
    },
    '/v1/acme/shop/graph/search': ({ query, limit }) => ({
      results: platform.nodes
        .filter(({ displayName }) => displayName.includes(query))
        .slice(0, limit)
        .map(({ id, labels, displayName }) => ({
          nodeId: id,
          label: labels[1],
          displayName,
          kind: 'entity',
          snippet: displayName,
          score: 0.9,
          isSystem: false,
        })),
    }),
  };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const { authorization } = request.headers;
    platform.requests.push(body);
    if (authorization !== `Bearer ${TOKEN}`)
      response.writeHead(401).end(JSON.stringify({ error: `Unknown: ${authorization}` }));
    else if (!answers[request.url]) response.writeHead(404).end();
    else if (!platform.intercept(body, response))
      response.end(JSON.stringify(answers[request.url](body)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const apiUrl = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(platform, {
    config: { apiUrl, token: TOKEN, orgSlug: 'acme', workspaceSlug: 'shop' },
    close: () => server.close().closeAllConnections(),
  });
}
