// The words by which a sentence tells someone what to do.

const VERBS = `add adhere aim allow apply ask assume avoid be begin break build bump call catch change
check choose clean comment commit confirm consult copy create declare default define delete describe
design disable do document edit emit enable enforce ensure escape explain export extend extract favor
favour fix focus follow format generate give group handle ignore implement import include indent inject
install keep leave let limit lint log look maintain make mark match mention merge minimize mock move
name note open organize pass pin place prefer prefix preserve prioritize provide push put raise read
rebase refer regenerate register rely remember remove rename replace reply report respect respond
return reuse review run search see separate set show sign skip sort specify split start state stay
stick stop store test think throw treat try update use validate verify wait wrap write`;
const IMPERATIVES = new Set(VERBS.split(/\s+/));

export const FORBIDS =
  /\b(never|(?:(?:do|must|should|shall|may) not|(?:don|mustn|shouldn)['’]?t)(?! (?:need|have|exist|support|work)\b)|forbidden|prohibited|not allowed)\b|^no\s|禁止|厳禁|ては(いけ|なら)|ないこと|ないでください|不要|不得|切勿|严禁|绝不|不允许|금지/i;
export const REQUIRES =
  /\b(must|always|shall|mandatory|(?:is|are) required|critical:|important:)|必ず|必須|常に|絶対|必须|务必|始终|总是|반드시|항상/i;
export const ADVISES =
  /\b(should|prefer|avoid|recommended|make sure|need to)\b|推奨|べき|避け|应该|应当|建议|避免|优先/i;
export const PERMITS =
  /\b(consider|optionally|feel free|(?:you|we) (?:can|may))\b|てもよい|ても良い|可以考虑/i;

/** A line without its list marker, emphasis and leading symbols. */
export const plain = (line: string): string =>
  line
    .replace(/^[\s>]*(?:#+|[-*+•]|\d+[.)])?\s+(?:\[[ x]\] )?|\*\*|__/gi, '')
    .replace(/^[\p{So}\p{Mn}\s]+/u, '')
    .trim();

/** Code holds words that are nobody's cue. */
export const withoutCode = (text: string): string =>
  text.replace(/^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))/gm, '');

/** It starts with a verb: by itself, after a label, or after a condition. */
function isImperative(line: string): boolean {
  const text = plain(line);
  const startsWithVerb = (clause = ''): boolean => {
    const [, word = '', next] = /^(?:please |only |also )?([a-z]+)\s+(\S+)/i.exec(clause) ?? [];
    // "Test files are…" and "Build tool: Vite" start with nouns.
    const isNoun = /:$|^(is|are)$/.test(next ?? '') || /^\S+ \w+ (is|are|live) /.test(clause);
    return IMPERATIVES.has(word.toLowerCase()) && !isNoun;
  };
  if (startsWithVerb(text)) return true;
  const afterLabel = /^[^:]{1,40}:\s+(.*)/.exec(text)?.[1];
  const afterCondition = /^(?:if|when|before|after|for|to|in|unless|while)\b[^,]*,\s*(.*)/i.exec(
    text,
  )?.[1];
  return (
    [afterLabel, afterCondition].some(startsWithVerb) ||
    /(こと|ください|する|しない|使う)。?$/.test(text)
  );
}

export function isDirective(text: string): boolean {
  const prose = withoutCode(text);
  return prose.split(/\n|(?<=[.。])\s/).some((line) => {
    const words = plain(line).replace(/`[^`]*`/g, 'x');
    return [FORBIDS, REQUIRES, ADVISES].some((cue) => cue.test(words)) || isImperative(line);
  });
}

/** A heading or lead-in under which each item names something not to do. */
export const listsFaults = (line: string): boolean =>
  /^(?:(?:what|things) (?:not )?to avoid|what not to do|anti-?patterns?|common mistakes|bad|(?:you |we )?(?:never|avoid|(?:do|must|should) not|don['’]?ts?)(?: do)?(?: (?:this|these|the following))?|禁止事[項项])\W*$/i.test(
    plain(line),
  );
