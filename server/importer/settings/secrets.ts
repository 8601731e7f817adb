// A key can stand anywhere in a settings file: in a rule, an argument or an address.
import { isSecretName } from '../../config/keys.ts';

const HIDDEN = '(hidden)';
const VENDOR_KEY = /^(?:[sprx]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|hf_|eyJ)/;
const NOT_LITERAL = /^[$*{/~.]/;

/** Names are words and numbers joined by dashes. A key has a long run that mixes the two. */
function isKeyLike(word: string): boolean {
  if (word.length >= 16 && VENDOR_KEY.test(word) && /\d|[a-z][A-Z]/.test(word)) return true;
  if (/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(word)) return true;
  return word.split(/[-_]/).some((run) => run.length >= 16 && /\d[a-z]+\d/i.test(run));
}

/** The text without anything that may be a key. */
export const scrubbed = (text: string): string =>
  text
    .replace(/(?<=:\/\/[^/:@\s]{0,200}:)[^/@\s$]{1,200}(?=@)/g, HIDDEN)
    .replace(/\b(Bearer|Basic) +[\w+=-][\w+/=.~-]{5,}/g, `$1 ${HIDDEN}`)
    .replace(/((?:^| )(?:-u|--user) ["']?[^\s:]{1,200}:)[^\s"')$*]+/g, `$1${HIDDEN}`)
    .replace(
      /(?<![\w-])([\w-]+)(?:=|:-|"?: ?| (?<=--[\w-]{1,40} ))["']?(?=([^\s"'&)}]{1,200}))/g,
      (whole, name: string, value: string) =>
        isSecretName(name) &&
        !NOT_LITERAL.test(value) &&
        !/^(-|Bearer$|Basic$|\(hidden)/.test(value)
          ? `${whole}\0`
          : whole,
    )
    .replace(/\0[^\s"'&)}]+/g, HIDDEN)
    .replace(/[\w-]{16,}/g, (word) => (isKeyLike(word) ? HIDDEN : word));

export const mayHoldKey = (text: string): boolean => scrubbed(text) !== text;
