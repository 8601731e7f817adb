// Finds the rule that leaves another with nothing to decide.
import type { Act } from '../../policy/act.ts';
import { type Boundaries, concernOf, names } from '../../policy/built-in.ts';
import type { Rule } from '../../policy/rule.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { remembered } from '../project.ts';
import { samplesOf, surelyMatches } from './samples.ts';

/** The engine's order: deny, a specific ask, allow, and then an ask for a whole tool. */
function strength({ effect, pattern }: Rule): number {
  if (effect === 'ask') return pattern === undefined ? 0 : 2;
  return effect === 'deny' ? 3 : 1;
}

interface Ranked {
  rule: Rule;
  source: RuleSource;
  index: number;
}

/** The words of a command or the parts of a path that are spelt out, options aside. */
const plainWords = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[\s/\\:]+/)
    .filter((word) => /^\.?\w[\w.-]*$/.test(word));

/** A rule covers another only if that one has its words too, so most pairs are never compared. */
const keyOf = ({ pattern = '' }: Rule): string => plainWords(pattern).at(-1) ?? '';

const keysOf = ({ pattern = '', anchors }: Rule): Set<string> =>
  new Set(['', ...plainWords(`${pattern} ${anchors.relative.join(' ')}`)]);

export class Rivals {
  private readonly byWord = new Map<string, Ranked[]>();
  private readonly ranked = new Map<Rule, Ranked>();

  constructor(
    private readonly sources: RuleSource[],
    private readonly bounds: Boundaries,
  ) {
    for (const source of sources) {
      for (const [index, rule] of source.rules.entries()) {
        const entry = { rule, source, index };
        this.ranked.set(rule, entry);
        remembered(this.byWord, keyOf(rule), () => []).push(entry);
      }
    }
  }

  /** A rule that decides every call that `rule` matches, in its place. */
  over(rule: Rule): Rule | undefined {
    const own = this.ranked.get(rule);
    if (!own) return undefined;
    const [lists] = this.sources;
    let samples: Act[] | undefined;
    const covers = ({ rule: other, source }: Ranked): boolean => {
      samples ??= samplesOf(rule);
      const hasSay = (act: Act): boolean =>
        surelyMatches(other, act) &&
        (source === lists || source.opinionsOn(act).some((opinion) => opinion.rule === other));
      // A narrow allow rule can lift a built-in question that a broad one leaves.
      const liftsMore = (act: Act): boolean => {
        const concern = other.effect === 'allow' && concernOf(act, this.bounds);
        return Boolean(concern && names(rule, concern) && !names(other, concern));
      };
      return samples.length > 0 && samples.every(hasSay) && !samples.some(liftsMore);
    };
    const beats = (rival: Ranked): boolean => {
      const { rule: other, source, index } = rival;
      if (source === own.source && source !== lists)
        return index > own.index && other.effect !== rule.effect && covers(rival);
      if (other.effect !== rule.effect) return strength(other) > strength(rule) && covers(rival);
      // Saying the same in another file is no slip: that file may be there for other people.
      if (other.file !== rule.file || source !== own.source) return false;
      if (other.text === rule.text) return index < own.index;
      const isBroad = other.pattern === undefined || other.pattern.includes('*');
      const isMutual = (): boolean => samplesOf(other).every((act) => surelyMatches(rule, act));
      return isBroad && covers(rival) && (index < own.index || !isMutual());
    };
    const rivals = [...keysOf(rule)]
      .flatMap((word) => this.byWord.get(word) ?? [])
      .filter((rival) => rival !== own && beats(rival));
    return rivals.sort((a, b) => strength(b.rule) - strength(a.rule))[0]?.rule;
  }
}
