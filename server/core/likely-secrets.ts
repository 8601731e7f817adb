// For text that leaves this machine, where masking too much costs less than masking too little.
import { MASK } from './secrets.ts';

/** What follows the first group is masked. */
const KEYS = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}KEY-----|$)/g,
  /()\b(?:sk|rk|vck|xox[a-z]|gh[pousr]|github_pat|glpat|npm|hf)[-_][\w-]{16,}/g,
  /()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35})\b/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
];
const PATTERNS = [
  ...KEYS,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(\b(?:Bearer|Basic) )(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{16,}/g,
  // A quoted value of such a name, or the bare value of such a variable.
  /((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)\w{0,20}["']?[ \t]{0,5}[:=][ \t]{0,5}["'])[^\s"']{6,}/gi,
  /((?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)[A-Z_]{0,20}=)[^\s"'$]{4,}/g,
];

export const maskLikelySecrets = (text: string): string =>
  PATTERNS.reduce((masked, pattern) => masked.replace(pattern, (_all, kept) => kept + MASK), text);

/** Only what has a vendor's form, and is too mixed to be an example. */
export const holdsKey = (text: string): boolean =>
  /[-_][\w-]{16}|A[KS]IA|AIza|eyJ|PRIVATE KEY/.test(text) &&
  KEYS.some((pattern) =>
    text.match(pattern)?.some((key) => /\d[a-z]+\d/i.test(key) && !/example|x{6}/i.test(key)),
  );
