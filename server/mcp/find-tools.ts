// Stands in for a catalogue that is too large to send with every request.
import { count, oneLine, shorten } from '../core/text.ts';
import { type Tool, ToolError } from '../core/tool.ts';
import type { McpTool } from './tool.ts';

const MOST_LOADED = 8;
const MOST_NAMED = 40;
const LONGEST_SERVER_LIST = 600;
const NAME_WEIGHT = 3;

/** Enough for "archiving policies" to meet `archive_policy`. */
const stemOf = (word: string): string =>
  word
    .toLowerCase()
    .replace(/(?<=.{3})(ing|ies|e[sd]|(?<!s)s)$/, '')
    .replace(/(?<=.{3})[ey]$/, '');

function wordsOf(text: string): Set<string> {
  const words = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/\p{L}+|\p{N}+/gu) ?? [];
  return new Set(words.map(stemOf));
}

/** The best first. Rare words count most, and a tool that is asked for by name beats the rest. */
export function searchTools(tools: McpTool[], query: string): McpTool[] {
  const asked = new Set(query.toLowerCase().split(/[\s,]+/));
  const rows = tools.map((tool) => {
    const { server, tool: own } = tool.action.source;
    const isNamed = asked.has(tool.name.toLowerCase()) || query.trim() === own;
    const name = wordsOf(`${server} ${own}`);
    const text = wordsOf(tool.description);
    const bonus = asked.has(own.toLowerCase()) ? NAME_WEIGHT : 0;
    return { tool, name, text, score: isNamed ? Number.MAX_SAFE_INTEGER : bonus };
  });
  for (const word of wordsOf(query)) {
    const having = rows.filter(({ name, text }) => name.has(word) || text.has(word));
    const rarity = Math.log(1 + rows.length / having.length);
    for (const row of having) row.score += rarity * (row.name.has(word) ? NAME_WEIGHT : 1);
  }
  // Languages that put no spaces between words have no words to look up.
  const phrase = query.trim().toLowerCase();
  return rows
    .filter(({ tool, score }) => score > 0 || tool.description.toLowerCase().includes(phrase))
    .sort((a, b) => b.score - a.score || a.name.size - b.name.size)
    .map(({ tool }) => tool);
}

function serversOf(tools: McpTool[]): string {
  const sizes = new Map<string, number>();
  for (const { action } of tools)
    sizes.set(action.source.server, (sizes.get(action.source.server) ?? 0) + 1);
  const listed = [...sizes].map(([server, size]) => `${server} (${count(size, 'tool')})`);
  return shorten(listed.join(', '), LONGEST_SERVER_LIST);
}

function report(loaded: McpTool[], others: McpTool[]): string {
  const lines = loaded.map(({ name, description }) => `${name}: ${oneLine(description, 200)}`);
  const names = others.slice(0, MOST_NAMED).map(({ name }) => name);
  const more = `${others.length} more match. Search for one by name to load it: ${names.join(', ')}`;
  return ['You can now call these:', ...lines, ...(others.length > 0 ? [more] : [])].join('\n');
}

/** `load` puts tools on offer from the next request on. */
export function findTools(tools: McpTool[], load: (found: McpTool[]) => void): Tool {
  const servers = serversOf(tools);
  return {
    name: 'find_tools',
    description: `Search the tools of these MCP servers, and load the best matches so that you can call them: ${servers}.`,
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string', description: 'A few keywords, or a tool’s name.' } },
      required: ['query'],
    },
    readOnly: true,
    async plan(input) {
      const { query } = input;
      if (typeof query !== 'string' || query.trim() === '')
        throw new ToolError('find_tools takes a query: a few keywords.', 'invalid');
      const run = async () => {
        const matches = searchTools(tools, query);
        const loaded = matches.slice(0, MOST_LOADED);
        load(loaded);
        const text =
          loaded.length > 0
            ? report(loaded, matches.slice(MOST_LOADED))
            : `No tool matches. Try other words, or a server's name: ${servers}.`;
        return { status: 'ok' as const, text, summary: count(matches.length, 'match', 'matches') };
      };
      return {
        actions: [],
        prepare: async () => ({ preview: { kind: 'mcp', tool: 'find_tools', input }, run }),
      };
    },
  };
}
