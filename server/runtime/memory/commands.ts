// `/remember`, `/memories` and `/forget`, and the words in which the command answers too.

import { misuse } from '../../core/failure.ts';
import { count, oneLine, shorten } from '../../core/text.ts';
import { MEMORY_COMMANDS, type MemoryCommand } from '../../protocol/memory.ts';
import type { ListedMemory } from '../../protocol/steering-requests.ts';
import { type Host, loadSetup } from '../setup.ts';
import { accept, forget, memoriesIn, remember } from './manage.ts';

const MOST_LISTED = 10;

export function describeMemory({ id, text, status, project, skill, kind }: ListedMemory): string {
  const tags = [
    status === 'waiting' && status,
    skill ? `skill ${skill.name}` : kind,
    project === undefined && 'every project',
  ].filter(Boolean);
  return `${id}${tags.length > 0 ? ` (${tags.join(', ')})` : ''}: ${oneLine(text)}`;
}

function listing(folder: string | undefined, words: string[]): string {
  const lines = memoriesIn([folder, undefined])
    .map(describeMemory)
    .filter((line) => words.every((word) => line.toLowerCase().includes(word.toLowerCase())));
  if (lines.length === 0)
    return words.length > 0 ? 'No memory has those words.' : 'Nothing is remembered here yet.';
  const more = lines.length - MOST_LISTED;
  return [
    ...lines.slice(0, MOST_LISTED).map((line) => shorten(line, 200)),
    ...(more > 0 ? [`And ${count(more, 'other')}. Add words to narrow the list.`] : []),
  ].join('\n');
}

export async function runMemoryCommand(
  host: Host,
  name: MemoryCommand,
  argument: string,
): Promise<string> {
  const { root } = host;
  const wrongWords = (): Error =>
    misuse(
      argument ? `/${name} doesn’t take “${shorten(argument, 80)}”.` : `/${name} needs more.`,
      `Write it as /${name} ${MEMORY_COMMANDS[name].argumentHint}`,
    );
  if (name === 'remember') {
    const [flag = '', scope = 'project'] = /^--scope[\s=]+(\S+)/.exec(argument) ?? [];
    if (scope !== 'project' && scope !== 'user') throw wrongWords();
    const { secrets } = await loadSetup(host);
    const project = scope === 'user' ? undefined : root;
    return `Remembered ${describeMemory(await remember(project, argument.slice(flag.length), secrets))}`;
  }
  const words = argument.split(/\s+/).filter(Boolean);
  const [first = '', second = ''] = words;
  if (name === 'forget') {
    if (words.length !== 1) throw wrongWords();
    return `Forgot ${describeMemory(await forget(root, first))}`;
  }
  if (first !== 'accept') return listing(root, words);
  if (words.length !== 2) throw wrongWords();
  return `Accepted ${describeMemory(await accept(root, second))}`;
}
