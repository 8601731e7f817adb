// The secrets in a server's entry, wherever its kind of server wants them written.
import { isRecord, splitWords } from '../core/text.ts';
import type { McpServer } from './generated/settings.js';
import { isSecretName, looksRandom } from './keys.ts';

type Named = [name: string, value: unknown];

/** `--token=x`, Docker's `API_KEY=x`, and the `Authorization: x` of a proxy's `--header`. */
const ASSIGNMENT = /^([\w-]+)(?:=|:\s*)(.+)$/;
const PASSWORD_IN_ADDRESS = /:\/\/[^/:@\s]{0,200}:([^/@\s]{1,200})@/;
/** A path to a key file, a placeholder, another option or a phrase. */
const NOT_A_SECRET = /^([-/~.]|\w:\\)|\$\{|\{env:|\s/;
/** A `--sort-key` holds a word that must stay readable everywhere else. */
const ANY_KIND_OF_KEY = /(?<!(api|access|secret|private)[-_]?)key$/i;

function inArguments({ command = [], args }: McpServer): Named[] {
  const words = [typeof command === 'string' ? splitWords(command) : command, args ?? []]
    .flat()
    .map(String);
  return words.flatMap((word, index): Named[] => {
    const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
    const before = words[index - 1] ?? '';
    // An option such as `--no-token` takes no value, so what follows has to look like one.
    const option = /^--[\w-]+$/.test(before) && /\d/.test(word) && !/^@/.test(word) ? before : '';
    return [
      [option, word],
      [name, value],
    ];
  });
}

function inAddress([, value]: Named): Named[] {
  if (typeof value !== 'string' || !value.includes('://')) return [];
  const query = URL.canParse(value) ? [...new URL(value).searchParams] : [];
  return [...query, ['password', PASSWORD_IN_ADDRESS.exec(value)?.[1]]];
}

export function secretsOfServer(entry: McpServer): string[] {
  const { env, environment, headers, oauth, url } = entry;
  const client = isRecord(oauth) ? oauth : {};
  const records = [env, environment, headers, client, client.identityProvider, { url }];
  const named = [
    ...records.flatMap((record): Named[] => Object.entries(record ?? {})),
    ...inArguments(entry),
  ];
  return [...named, ...named.flatMap(inAddress)].flatMap(([name, written]) => {
    if (typeof written !== 'string' || !isSecretName(name)) return [];
    const value = written.replace(/^(Bearer|Basic|Token) /i, '');
    const isWord = ANY_KIND_OF_KEY.test(name) && !looksRandom(value);
    return value === '' || isWord || NOT_A_SECRET.test(value) ? [] : value;
  });
}
