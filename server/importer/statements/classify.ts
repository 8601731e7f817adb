// A first guess at a statement's kind and force, from its own words. A person can change both.
import type { Force, RecordKind } from '../../protocol/steering.ts';
import {
  ADVISES,
  FORBIDS,
  isDirective,
  listsFaults,
  PERMITS,
  plain,
  REQUIRES,
  withoutCode,
} from './cues.ts';

const BUSINESS =
  /\b(customers?|invoices?|refunds?|billing|pricing|payments?|discounts?|compliance|gdpr|hipaa|legal)\b/i;
const COMMAND =
  /^\s*```(ba|z)?sh(ell)?\b|^\s*```(console|powershell)|(`|^\s*)(\.\/[\w/-]+ |(npm|pnpm|yarn|bunx?|npx|make|just|cargo|go|uvx?|pytest|mvn|gradle|dotnet|bundle|docker|git|gh) [a-z])/m;
const TITLE_OF_RULES =
  /rule|convention|guideline|style|standard|principle|practice|require|polic|instruction|important|security|gotcha|pitfall|caveat|warning|bite|規約|規則|ルール|原則|方針|规范|规则|原则|要求/i;
const TITLE_OF_FACTS =
  /overview|change ?log|interfaces|responsibilit|entry points|data models|what (this|it) is|concepts|architecture|structure|layout|stack|about|background|components|dependencies|director(y|ies)|features|references?|resources|概要|構成|構造|概述|架构|结构|简介|技术栈/i;
const DESCRIBES = /\b(is|are|has|have|uses|contains|provides|lives?|includes|supports|handles)\b/i;

export interface Classified {
  kind: RecordKind;
  force: Force;
}

/** What is said outside code, a sentence to a line. */
function proseOf(text: string): string[] {
  return withoutCode(text)
    .split(/\n|(?<=[.。])\s/)
    .map((line) => plain(line).replace(/`[^`]*`/g, 'x'));
}

export const prohibits = (text: string): boolean =>
  proseOf(text).some((line) => FORBIDS.test(line) || listsFaults(line));

/** `text` is the statement with its lead-in. Doubt makes it a rule, which is always given. */
export function classify(text: string, titles: string[], isProcedure = false): Classified {
  const prose = proseOf(text);
  const has = (cue: RegExp): boolean => prose.some((line) => cue.test(line));
  const title = titles.at(-1) ?? '';
  const isBinding = has(FORBIDS) || has(REQUIRES) || REQUIRES.test(title) || FORBIDS.test(title);
  const force = isBinding ? 'must' : 'should';
  const isOrder = isBinding || isDirective(text);
  const isUnderFacts = TITLE_OF_FACTS.test(title) && !TITLE_OF_RULES.test(title);

  if (/^last updated\b/i.test(prose[0] ?? '')) return { kind: 'fact', force: 'info' };
  if (isProcedure && (isOrder || !isUnderFacts)) return { kind: 'procedure', force };
  if (isOrder && has(BUSINESS)) return { kind: 'business-rule', force };
  if (isBinding || listsFaults(title)) return { kind: 'constraint', force };
  if (has(PERMITS) && !has(ADVISES) && !isOrder && !COMMAND.test(text))
    return { kind: 'preference', force: 'may' };
  if (COMMAND.test(text) && (!isOrder || text.includes('```'))) return { kind: 'procedure', force };
  if (isOrder || TITLE_OF_RULES.test(title)) return { kind: 'code-rule', force };
  const isUnder = (kind: RegExp): boolean => titles.slice(1).some((above) => kind.test(above));
  const isFact =
    isUnderFacts ||
    isUnder(TITLE_OF_FACTS) ||
    (has(DESCRIBES) && !/^\s*[-*+] /.test(text) && !isUnder(TITLE_OF_RULES));
  return isFact ? { kind: 'fact', force: 'info' } : { kind: 'code-rule', force };
}
