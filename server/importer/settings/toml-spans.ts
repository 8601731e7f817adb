import type { ConfigDocument, KeyPath } from '../../config/document.ts';
import { memberAt } from '../../config/schema.ts';
import { isRecord } from '../../core/text.ts';

/** The TOML reader knows only first lines. Here a value runs on until the next key that isn't its own. */
export function withWholeValues(document: ConfigDocument, text: string): ConfigDocument {
  function startsIn(path: KeyPath): number[] {
    const value = memberAt(document.value, path);
    const inner = Object.keys(isRecord(value) ? value : {}).flatMap((key) =>
      startsIn([...path, key]),
    );
    return [document.rangeOf(path, 'key').start, ...inner];
  }
  const starts = [...new Set(startsIn([]))].sort((a, b) => a - b);
  const following = new Map(starts.map((start, index) => [start, starts[index + 1]]));
  return {
    ...document,
    rangeOf(path, part) {
      if (part === 'key') return document.rangeOf(path, part);
      const last = startsIn(path).reduce((a, b) => Math.max(a, b));
      const next = following.get(last);
      const lines = text.slice(last, next && text.lastIndexOf('\n', next)).split('\n');
      const own = lines.slice(0, lines.findLastIndex((line) => /^\s*[^\s#]/.test(line)) + 1);
      return { start: document.rangeOf(path, part).start, end: last + own.join('\n').length };
    },
  };
}
