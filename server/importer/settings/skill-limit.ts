import type { ToolLimit } from '../../config/definitions/definition.ts';
import { limitText } from '../../policy/cedar/skill-limits.ts';
import type { Output, SourceFile } from '../conversion.ts';
import { mayHoldKey, scrubbed } from './secrets.ts';
import { dialectOf, respelled } from './tool-spellings.ts';

export interface SkillLimit {
  /** Absent when nothing is limited. */
  output?: Output;
  /** For a person to read. A tool that is taken away has "not " before it. */
  tools: string[];
  notHeld: { text: string; reason: string }[];
}

export function skillLimit(
  lineage: string,
  limit: ToolLimit,
  { harness }: Pick<SourceFile, 'harness'>,
): SkillLimit {
  const notHeld: SkillLimit['notHeld'] = [];
  function held(text: string): string[] {
    const tools = mayHoldKey(text) ? [] : respelled(text, harness);
    const reason = mayHoldKey(text) ? 'It seems to hold a key.' : 'Oxagen has no such tool.';
    if (tools.length === 0) notHeld.push({ text: scrubbed(text), reason });
    return tools;
  }
  const listed = limit.only && [...new Set(limit.only.flatMap(held))];
  const only = listed?.includes('*') ? undefined : listed;
  const never = [...new Set(limit.never.flatMap(held))];
  const content = limitText(lineage, { only, never }, dialectOf(harness));
  return {
    output: content ? { path: `policy/skill-${lineage}.cedar`, content } : undefined,
    tools: [...(only ?? []), ...never.map((tool) => `not ${tool}`)],
    notHeld,
  };
}
