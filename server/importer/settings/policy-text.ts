// Writes a restriction as Cedar. docs/policies.md says what each part means.
import { posix } from 'node:path';
import { actionsOfTool } from '../../policy/cedar/actions.ts';
import { forbidText, quote, setTest } from '../../policy/cedar/text.ts';
import { type Effect, splitRule } from '../../policy/rule.ts';
import type { Lines } from '../../protocol/import.ts';
import { digestOf } from '../../workspace/places.ts';
import type { SourceFile } from '../conversion.ts';
import { asciiSlugOf } from '../files/naming.ts';
import { dialectOf } from './tool-spellings.ts';

export interface Restriction extends Lines {
  effect: Exclude<Effect, 'allow'>;
  /** As its file has it. */
  written: string;
  /** As `Tool` or `Tool(pattern)`. It holds where any of them matches. */
  rules: string[];
  /** Later rules that win over it, where the last match wins. */
  exceptions?: { effect: Effect; rule: string }[];
  /** It is about every use of its actions, whichever tool makes it. */
  isWhole?: boolean;
}

/** Words that mean the same to Cedar's `like` as they do in a rule. */
const PLAIN_COMMAND = /^[\w.][\w./@=+*-]*( [\w./@=+*:,-]+)*(?<!:|: ?\*)$/;

export function groupOf({ repository = 'personal', path }: SourceFile): string {
  const name = asciiSlugOf(`${posix.basename(repository)} ${path.replace(/\.\w+$/, '')}`, 60);
  return `${name}-${digestOf(`${repository}\n${path}`).slice(0, 6)}`;
}

export const actionsOfRule = (rule: string): string[] => actionsOfTool(splitRule(rule)?.tool ?? '');

export function idOf({ effect, rules }: Restriction): string {
  return `${effect}-${asciiSlugOf(rules.join(' '), 40) || 'all'}-${digestOf(rules.join('\n')).slice(0, 6)}`;
}

function commandTests(rule: string): string[] | undefined {
  const { tool, pattern: written = '' } = splitRule(rule) ?? {};
  const pattern = written.replace(/:\*$/, ' *');
  if (tool !== 'Bash' || !PLAIN_COMMAND.test(pattern)) return undefined;
  return [pattern, ...(pattern.endsWith(' *') ? [pattern.slice(0, -2)] : [])].map(
    (text) => `context.args.command ${text.includes('*') ? 'like' : '=='} ${quote(text)}`,
  );
}

function conditionOf(rules: string[]): string {
  const tests = rules.map(commandTests);
  if (tests.includes(undefined)) return setTest('matches', rules);
  const all = tests.flat();
  return `context.args has command &&\n  ${all.length > 1 ? `(${all.join(' ||\n   ')})` : all[0]}`;
}

export function policyText(restriction: Restriction, file: SourceFile): string {
  const { effect, rules, exceptions = [], isWhole } = restriction;
  const unless = (set: string, given: Effect): string[] => {
    const lifting = exceptions.filter((each) => each.effect === given).map(({ rule }) => rule);
    return lifting.length > 0 ? [`unless { ${setTest(set, lifting)} }`] : [];
  };
  return forbidText({
    annotations: {
      id: `${groupOf(file)}.${idOf(restriction)}`,
      repository: file.repository,
      folder: file.folder,
      dialect: dialectOf(file.harness),
      decision: effect === 'ask' ? 'require_approval' : undefined,
    },
    actions: [...new Set(rules.flatMap(actionsOfRule))],
    clauses: [
      ...(isWhole || rules.join() === 'Bash' ? [] : [`when { ${conditionOf(rules)} }`]),
      ...unless('matchesAsWritten', 'allow'),
      ...unless('matches', 'ask'),
      ...(effect === 'ask' ? ['unless { context.approval.granted }'] : []),
    ],
  });
}
