// An instruction file becomes a record, or a memory, for each statement.
import { shorten } from '../../core/text.ts';
import type { SourceFile } from '../conversion.ts';
import type { Span } from '../statements/blocks.ts';
import { classify } from '../statements/classify.ts';
import { type Statement, splitStatements } from '../statements/split.ts';
import { type Draft, inFolder, type Reading } from './draft.ts';
import type { Header } from './header.ts';
import { firstSentence, labelOf } from './naming.ts';

/** One file's records must fit in one PR, beside the link and the import's own record. */
const MOST_STATEMENTS = 290;

/** Joins neighbours until few enough are left, under one heading as long as that will do. */
function coarsened(statements: Statement[]): Statement[][] {
  let groups = statements.map((statement) => [statement]);
  for (let isStrict = true; groups.length > MOST_STATEMENTS;) {
    const joined: Statement[][] = [];
    let excess = groups.length - MOST_STATEMENTS;
    for (let index = 0; index < groups.length; index++) {
      const [group = [], next] = [groups[index], groups[index + 1]];
      const isAlike = !isStrict || String(group[0]?.titles) === String(next?.[0]?.titles);
      const joins = next !== undefined && excess > 0 && isAlike;
      joined.push(joins ? [...group, ...next] : group);
      if (joins) [index, excess] = [index + 1, excess - 1];
    }
    isStrict &&= joined.length < groups.length;
    groups = joined;
  }
  return groups;
}

/** The one title over a whole file names the file, and tells nothing about a statement. */
function titleOf({ titles }: Statement, all: Statement[]): string {
  const isOverAll = titles[0] === all[0]?.titles[0] && titles[0] === all.at(-1)?.titles[0];
  const namesFile = /^\W*(claude|agents?|gemini|oculus)(\.local)?(\.md)?\W*$/i.test(
    titles[0] ?? '',
  );
  return titles.slice(namesFile || (isOverAll && titles.length > 1) ? 1 : 0).join(' › ');
}

function draftOf(group: Statement[], all: Statement[], lines: string[], file: SourceFile): Draft {
  const textOf = (span?: Span): string =>
    span ? lines.slice(span.start, span.end).join('\n') : '';
  const [first, last] = [group[0], group.at(-1)] as [Statement, Statement];
  const title = titleOf(first, all);
  const pieces = group.flatMap((statement, index) => {
    const before = group[index - 1];
    const own = titleOf(statement, all);
    return [
      before && own !== titleOf(before, all) ? `\n## ${own}\n` : '',
      statement.leadIn === before?.leadIn ? '' : textOf(statement.leadIn),
      textOf(statement),
    ];
  });
  const wording = pieces.filter(Boolean).join('\n').trimEnd();
  const { kind, force } = classify(wording, first.titles, first.isProcedure);
  const isAlways = force === 'must' || force === 'should';
  const name = (!first.isProcedure && firstSentence(textOf(first))) || first.titles.at(-1);
  return {
    item: {
      id: `L${first.start + 1}`,
      type: file.role === 'personal' ? 'memory' : 'record',
      label: labelOf(name || firstSentence(wording)) || 'Example',
      text: title ? `## ${title}\n\n${wording}` : wording,
      line: first.start + 1,
      endLine: last.end,
      selected: true,
      kind,
      force,
      load: file.folder ? 'match' : isAlways ? 'always' : 'relevant',
      appliesTo: file.folder ? [inFolder(file.folder)] : undefined,
    },
    statement: { spans: group, context: group.flatMap(({ context }) => context) },
  };
}

export function readInstructions(file: SourceFile, header: Header): Reading {
  const lines = file.text.split('\n');
  const skipped = header.error ? 0 : header.bodyLine - 1;
  const { statements, omissions } = splitStatements(
    lines.map((line, index) => (index < skipped ? '' : line)),
  );
  if (lines.slice(0, skipped).some((line) => line.trim())) {
    const reason = 'Frontmatter, which an instruction file has no use for.';
    omissions.unshift({ start: 0, end: skipped, reason, isFrame: true });
  }
  return {
    drafts: coarsened(statements).map((group) => draftOf(group, statements, lines, file)),
    leftOut: omissions.map(({ start, end, reason, isFrame }) => ({
      line: start + 1,
      endLine: end,
      text: shorten(lines.slice(start, end).join('\n').trim(), 2000),
      reason,
      isLayout: isFrame || undefined,
    })),
  };
}
