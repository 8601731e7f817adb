// One MCP server, from any tool's spelling of it.
import type { Harness } from '../../config/steering/harness-files.ts';
import { isRecord, splitWords } from '../../core/text.ts';

export interface ServerEntry {
  /** Empty for a remote server. */
  argv: string[];
  cwd?: string;
  env: Record<string, string>;
  url?: string;
  transport: 'http' | 'sse' | 'other';
  headers: Record<string, string>;
  wantsOAuth: boolean;
  hasClientSecret: boolean;
  isOff: boolean;
  include?: string[];
  exclude?: string[];
  /** Its keys that none of the above came from. */
  unread: string[];
}

const variable = (name: unknown): string => `\${${name}}`;

/** Every tool's placeholders, as `${NAME}`. What VS Code would ask for becomes a variable. */
function withPlaceholders(text: string, harness: Harness): string {
  const bare = harness === 'gemini' ? text.replace(/\$([A-Z_]\w*)/g, variable('$1')) : text;
  return bare
    .replace(/\$?\{env:(\w+)\}/g, variable('$1'))
    .replace(/\$\{userHome\}/g, variable('HOME'))
    .replace(/\$\{input:([^}]{1,200})\}/g, (_whole, id: string) => variable(variableName(id)));
}

const variableName = (text: string): string => text.replace(/\W/g, '_').toUpperCase();

export function serverEntry(raw: Record<string, unknown>, harness: Harness): ServerEntry {
  const unread = new Set(Object.keys(raw));
  const read = (...keys: string[]): unknown => {
    const key = keys.find((each) => raw[each] !== undefined) ?? '';
    unread.delete(key);
    return raw[key] ?? undefined;
  };
  const text = (value: unknown): string => withPlaceholders(String(value), harness);
  const list = (value: unknown): string[] | undefined =>
    value === undefined ? undefined : [value].flat().map(text);
  const record = (value: unknown, convert = text): Record<string, string> =>
    Object.fromEntries(
      Object.entries(isRecord(value) ? value : {}).map(([name, each]) => [name, convert(each)]),
    );

  const command = read('command');
  const args = list(read('args')) ?? [];
  // With arguments of its own, a command with spaces is most likely the path of a program.
  const isLine = typeof command === 'string' && !(args.length > 0 && /^[^ ]*[\\/]/.test(command));
  const url = read('httpUrl', 'serverUrl', 'url');
  const stated = String(read('type', 'transport') ?? '').toLowerCase();
  const isSseByDefault =
    harness === 'cline' || (harness === 'gemini' && !raw.httpUrl) || /\/sse\/?$/.test(String(url));
  const isSse = stated === 'sse' || (/^(remote|)$/.test(stated) && isSseByDefault);
  const token = read('bearer_token_env_var', 'envToken');
  const literalToken = read('bearer_token');
  const auth = read('auth');
  const bearer = literalToken ?? (token && variable(token));
  const cwd = read('cwd');
  const passed = (list(read('env_vars')) ?? []).map((name) => [name, variable(name)]);
  return {
    argv: command ? [...(isLine ? splitWords(text(command)) : (list(command) ?? [])), ...args] : [],
    cwd: cwd === undefined ? undefined : text(cwd),
    env: { ...Object.fromEntries(passed), ...record(read('env', 'environment')) },
    url: url === undefined ? undefined : text(url),
    transport: isSse ? 'sse' : /^(ws|websocket)$/.test(stated) ? 'other' : 'http',
    headers: {
      ...record(read('headers', 'http_headers')),
      ...record(read('env_http_headers'), variable),
      ...(bearer ? { Authorization: `${auth === 'header' ? '' : 'Bearer '}${bearer}` } : {}),
    },
    wantsOAuth: Boolean(raw.oauth) || auth === 'oauth',
    hasClientSecret: /secret|privateKey/i.test(JSON.stringify([raw.oauth, auth])),
    isOff: [read('disabled') === true, read('enabled') === false].includes(true),
    include: list(read('enabled_tools', 'includeTools')),
    exclude: list(read('disabled_tools', 'excludeTools', 'disabledTools')),
    unread: [...unread],
  };
}
