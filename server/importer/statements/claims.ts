// What a text demands or forbids, reduced so that two wordings of one demand are equal.
import { isDirective, listsFaults, plain, withoutCode } from './cues.ts';

export interface Claim {
  subject: string;
  isFor: boolean;
  /** The sentence as it is written. */
  sentence: string;
}

/** A longer sentence has conditions, and is met again only as a copy. */
const LONGEST_CLAIM = 200;
const AGAINST =
  /(?<=^(?:\w+:? ){0,3})(?<!to )(?:never|not|avoid|\w+n['’]t|dont)\b|^no\s|\b(?:forbidden|prohibited|not allowed)$|(?:は|を)?(?:禁止|厳禁)(?:です|する)?|(?:し|わ)(?:ない(?:こと|でください)?|ません)$|(?:し|っ)ては(?:いけ|な[らり])(?:ない|ません)$|不要|不得|切勿|严禁|绝不|不允许|不应该?|不能|避免/gi;
const EMPHASIS =
  /必ず|常に|絶対に?|決して|(?:する|う)(?:こと)?$|(?:し|っ)てください$|します$|必须|务必|始终|总是|一定要|永远|应该|应当|请/g;
const FILLERS = new Set(
  'a an the you we please always ever must should shall do be is are to use using used prefer allowed required important'.split(
    ' ',
  ),
);
const CHOICE = /^(.*?)(?:,? (?:and )?(?:not|never)|,? instead of|,? rather than| over) (.+)$/i;

/** Words, and the symbols that tell `==` from `===` and C++ from C#. */
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+|[=<>+#&|%$@/\\^~]+|!(?==)|(?<=\s|`)--?(?=\w)|[✅❌]/gu) ?? [];

const stem = (word: string): string => word.replace(/(?<=[a-z]{3})(ing|ed|es|e|s)$/, '');

function subjectOf(sentence: string): string {
  const core = sentence.replace(AGAINST, ' ').trim().replace(EMPHASIS, '');
  return wordsOf(core.replace(/使用/g, '使'))
    .filter((word) => !FILLERS.has(word))
    .map(stem)
    .join(' ');
}

function claimsOfSentence(sentence: string, isUnderFaults: boolean): Claim[] {
  const text = sentence.replace(/[.。!！;]+$/, '');
  const denials = text.match(AGAINST)?.length ?? 0;
  const [, chosen, other] = (/^(always )?(use|prefer) /i.test(text) && CHOICE.exec(text)) || [];
  if (chosen && other && !isUnderFaults) {
    return [
      { subject: subjectOf(chosen), isFor: true, sentence },
      { subject: subjectOf(other), isFor: false, sentence },
    ];
  }
  if (denials > 1 || (denials === 0 && !isUnderFaults && !isDirective(text))) return [];
  return [{ subject: subjectOf(text), isFor: denials === 0 && !isUnderFaults, sentence }];
}

export function claimsOf(text: string): Claim[] {
  const claims: Claim[] = [];
  let isUnderFaults = false;
  const unwrapped = withoutCode(text).replace(/(?<=[^.:\n])\n[ \t]*(?=\p{Ll})/gu, ' ');
  for (const line of new Set(unwrapped.split('\n'))) {
    const isTitle = /^#|[:：]\W*$|^\*\*[^*]+\*\*$/.test(line);
    if (isTitle) isUnderFaults = listsFaults(line.split(' › ').at(-1) ?? '');
    if (isTitle || line.startsWith('|')) continue;
    for (const sentence of plain(line).split(/(?<=[.!])\s+|(?<=。)/)) {
      if (sentence && sentence.length <= LONGEST_CLAIM)
        claims.push(...claimsOfSentence(sentence, isUnderFaults || line.includes('❌')));
    }
  }
  return claims.filter(({ subject }) => subject !== '');
}

/** Equal for texts that differ only in layout, punctuation, articles or the way they say "never". */
export function gistOf(text: string): string {
  const bare = text
    .replace(/^[\s>]*(?:#+|[-*+•])\s+/gm, '')
    .replace(/\b(?:you )?(?:do not|don['’]t|must not|must never)\b/gi, 'never');
  const words = wordsOf(bare).filter((word) => !/^(a|an|the|please|always)$/.test(word));
  return words.join(' ') || bare;
}
