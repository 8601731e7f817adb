// A first draft of a skill, from what a past turn did. No model is asked.

import { codeSpan, fenceFor } from '../core/markdown.ts';
import { displayPath } from '../core/paths.ts';
import { oneLine } from '../core/text.ts';
import { readTurn } from '../history/recorded-turn.ts';
import type { Entry, Preview } from '../protocol/log.ts';
import type { SkillDraft } from '../protocol/steering-requests.ts';

const MOST_STEPS = 50;
const NAME_WORDS = 5;
const LONGEST_QUOTE = 300;

const brief = (text: string): string => oneLine(text.trim(), LONGEST_QUOTE);

function code(text: string): string {
  if (!text.includes('\n')) return codeSpan(text);
  const fence = fenceFor(text, 3);
  return `this:\n${fence}\n${text}\n${fence}\n`.replaceAll('\n', '\n    ');
}

function stepOf(root: string, preview: Preview): string | undefined {
  switch (preview.kind) {
    case 'command':
      return `Run ${code(preview.command)}`.trimEnd();
    case 'diff':
      return `${preview.isNew ? 'Create' : 'Edit'} ${code(displayPath(root, preview.path))}`;
    case 'read':
      return `Read ${code(displayPath(root, preview.path))}`;
    case 'fetch':
      return `Fetch ${preview.url}`;
    case 'mcp':
      return preview.server && `Call ${code(preview.tool)} on the MCP server ${preview.server}`;
    case 'task':
      return `Ask the ${preview.agent} subagent: ${brief(preview.prompt)}`;
    case 'skill':
      return `Use the skill ${preview.name}`;
    default:
      return undefined;
  }
}

/** What worked, in order, with repeats in a row told once. */
function stepsOf(root: string, entries: Entry[]): string[] {
  const previews = new Map<string, Preview>();
  const steps: string[] = [];
  for (const entry of entries) {
    if (entry.type === 'tool-start') previews.set(entry.callId, entry.preview);
    if (entry.type !== 'tool-result' || entry.status !== 'ok' || entry.exitCode) continue;
    const preview = previews.get(entry.callId);
    const step = preview && stepOf(root, preview);
    if (step && step !== steps.at(-1)) steps.push(step);
  }
  return steps;
}

export async function draftFromRun(root: string, turn: string): Promise<SkillDraft> {
  const { listed, entries, message } = await readTurn(root, turn);
  const prompt = message?.text.trim() ?? '';
  const steps = stepsOf(root, entries);
  const numbered = steps.slice(0, MOST_STEPS).map((step, index) => `${index + 1}. ${step}`);
  const more = steps.length - numbered.length;
  const parts = [
    `## Task\n\n${prompt}`,
    ...(steps.length > 0 ? [`## Steps\n\n${numbered.join('\n')}`] : []),
    ...(more > 0 ? [`The run had ${more} more steps.`] : []),
  ];
  return {
    name: (prompt.toLowerCase().match(/[a-z0-9]+/g) ?? []).slice(0, NAME_WORDS).join('-'),
    description: `Use for a task like: ${brief(prompt)}`,
    procedure: parts.join('\n\n'),
    tools: '',
    project: root,
    turn: listed.id,
  };
}
