// What a prd.json must be beyond its schema.
import { isRecord } from '../core/text.ts';
import type { ConfigDocument, Finding, KeyPath } from './document.ts';
import { memberAt } from './schema.ts';

/** The judge is shown a request of this length whole, so that no criterion is cut. */
const LONGEST_STORY = 10_000;

export function storyFindings({ value, rangeOf }: ConfigDocument): Finding[] {
  const stories = memberAt(value, ['stories']);
  const findings: Finding[] = [];
  const report = (path: KeyPath, code: string, message: string): number =>
    findings.push({
      range: rangeOf(['stories', ...path], 'value'),
      severity: 'error',
      code,
      message,
    });
  const ids = new Set<string>();
  for (const [index, story] of (Array.isArray(stories) ? stories : []).entries()) {
    if (!isRecord(story) || story.id === undefined) continue;
    const { id, title, description, acceptanceCriteria } = story;
    if (ids.has(String(id)))
      report(
        [index, 'id'],
        'duplicate-story',
        `Two stories have the id "${id}". Give each its own.`,
      );
    ids.add(String(id));
    if (JSON.stringify([title, description, acceptanceCriteria]).length > LONGEST_STORY)
      report(
        [index, 'id'],
        'long-story',
        `The story "${id}" is over ${LONGEST_STORY} characters long. Split it.`,
      );
  }
  return findings;
}
