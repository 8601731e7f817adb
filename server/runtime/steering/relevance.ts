// Which records a prompt is about, or names, judged by its words alone.
import { basename } from 'node:path/posix';
import { harnessFileOf } from '../../config/steering/harness-files.ts';
import { loadOf, type SteeringRecord, sourcePathOf } from '../../config/steering/record-fields.ts';

const LONGEST_PROMPT = 8000;
const MOST_TERMS = 200;
const MOST_RECORDS = 8;
/** Where the title doesn't match, this much of the prompt must. */
const LEAST_SHARE = 0.3;

/** They are in prompts about anything. */
const COMMON = new Set(
  `about add after again all also always an and any are as at be because been before but by can
  change code could create did do does don each file first fix for from get give go has have hello
  help here hi how if in into is it its just let like look make may me more must my need never new no
  not now of ok on one only or other our out please prefer project put rule run say see set should
  show so some tell than thank that the their them then there these they thing this those to try up
  update us use using want was way we were what when where which who why will with work would write
  you your 使用 一个 一下 这个 那个 什么 怎么 如何 可以 需要 必须 应该 不要 我们 代码 文件 添加 修改
  追加 修正 変更 作成 場合 必要 方法 コード ファイル`.split(/\s+/),
);
const ENDINGS = 'ations?|ions?|ments?|ings?|ies|ied|ers?|ed|es|[esy]';
const ENDING = new RegExp(`(?<=...)(?:${ENDINGS})$`);
/** Hiragana and the commonest Chinese particles only stand between words. */
const WORDS =
  /[a-z][a-z\d]+(?![\p{sc=Latin}\d])|[\p{sc=Katakana}ー]{2,}|(?:(?![的了和是在请把吗])[\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}])+|(?:(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}])[\p{L}\p{M}]){4,}/gu;

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

function termsOfWord(word: string): string[] {
  if (COMMON.has(word) || COMMON.has(word.replace(/s$/, ''))) return [];
  if (/^[a-z\d]+$/.test(word)) return [word.replace(ENDING, '').replace(/(?<=..)(.)\1$/, '$1')];
  if (/^[\p{sc=Katakana}ー]/u.test(word)) return [word.replace(/(?<=..)ー$/, '')];
  // Another alphabet's endings are unknown, so a word's start stands for it.
  if (!/^[\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}]/u.test(word)) return [word.slice(0, 5)];
  const letters = [...word];
  const pairs = letters.slice(1).map((letter, index) => letters[index] + letter);
  return pairs.filter((pair) => !COMMON.has(pair));
}

/** One pass of one expression is far quicker than splitting thousands of records into words. */
function finderOf(terms: string[]): (text: string) => Set<string> {
  const either = (isPlain: boolean): string =>
    terms.filter((term) => /^[a-z\d]+$/.test(term) === isPlain).join('|') || '(?!)';
  const pattern = new RegExp(
    `(?<![a-z\\d])(${either(true)})(?:(?<=(.))\\2)?(?:${ENDINGS})?(?![a-z\\d])|(${either(false)})`,
    'g',
  );
  return (text) => {
    const found = new Set<string>();
    const plain = folded(text);
    for (let match = pattern.exec(plain); match; match = pattern.exec(plain))
      found.add(match[1] ?? match[3] ?? '');
    return found;
  };
}

interface Findable {
  fields: { label: string; description?: string };
  body: string;
}

/** The best first. */
export function relevantTo<Each extends Findable>(prompt: string, records: Each[]): Each[] {
  const words = folded(prompt.slice(0, LONGEST_PROMPT)).match(WORDS) ?? [];
  const terms = [...new Set(words.flatMap(termsOfWord))].slice(0, MOST_TERMS);
  if (terms.length === 0) return [];
  const find = finderOf(terms);
  const holders = new Map<string, number>();
  const hits = records.flatMap((record) => {
    const { fields, body } = record;
    // The first line is a heading, or else the gist.
    const title = `${fields.label} ${fields.description ?? ''} ${body.slice(0, 200).split('\n', 1)}`;
    const found = [...find(`${title} ${body}`)];
    for (const term of found) holders.set(term, (holders.get(term) ?? 0) + 1);
    return found.length > 0 ? { record, found, inTitle: find(title) } : [];
  });
  const isRare = (term: string): boolean =>
    (holders.get(term) ?? 0) <= Math.max(MOST_RECORDS, records.length / 10);
  const weightOf = (term: string): number =>
    Math.log(1 + records.length / (holders.get(term) ?? 1));
  return hits
    .filter(
      ({ found, inTitle }) =>
        [...inTitle].some(isRare) || found.length >= Math.max(2, terms.length * LEAST_SHARE),
    )
    .map(({ record, found, inTitle }) => ({
      record,
      score: found.reduce((sum, term) => sum + weightOf(term) * (inTitle.has(term) ? 2 : 1), 0),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_RECORDS)
    .map(({ record }) => record);
}

function namesOf({ fields }: SteeringRecord): string[] {
  const source = sourcePathOf(fields);
  const file = source === undefined ? undefined : harnessFileOf(source);
  // `@AGENTS.md` means the file, not each statement that was made of it.
  if (!source || (file?.role !== 'rule' && loadOf(fields) !== 'mention')) return [fields.lineage];
  const stem = basename(file?.name ?? source.replace(/\.\w+$/, ''));
  return [fields.lineage, stem, basename(source)];
}

export function mentionedIn<Each extends SteeringRecord>(prompt: string, records: Each[]): Each[] {
  const tails = Array.from(
    prompt.matchAll(/(?<![\w@])@(?=([^@\n]{1,200}))/g).take(MOST_TERMS),
    ([, tail = '']) => folded(tail),
  );
  const isNamed = (name: string): boolean =>
    tails.some(
      (tail) => tail.startsWith(name) && !/^(?:[\w/-]|\.\w)/.test(tail.slice(name.length)),
    );
  if (tails.length === 0) return [];
  return records.filter((record) => namesOf(record).map(folded).some(isNamed));
}
