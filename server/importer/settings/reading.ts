// Accounts for every part of one settings file: what it becomes, or why it stays behind.
import { type ConfigDocument, type KeyPath, positionFinder } from '../../config/document.ts';
import { memberAt } from '../../config/schema.ts';
import { isRecord, shorten } from '../../core/text.ts';
import type { LeftOut, Lines } from '../../protocol/import.ts';
import { scrubbed } from './secrets.ts';

const OTHER_SETTING = 'Steering has no place for this setting. It stays in the file.';

export class Reading {
  readonly leftOut: LeftOut[] = [];
  private readonly taken = new Set<string>();
  private readonly entered = new Set<string>();
  private readonly positionAt: ReturnType<typeof positionFinder>;

  constructor(
    text: string,
    private readonly document: ConfigDocument,
  ) {
    this.positionAt = positionFinder(text);
  }

  at(path: KeyPath): unknown {
    return memberAt(this.document.value, path);
  }

  /** The keys of an object, or the indexes of a list. */
  keysAt(path: KeyPath): (string | number)[] {
    const value = this.at(path);
    if (Array.isArray(value)) return [...value.keys()];
    return isRecord(value) ? Object.keys(value) : [];
  }

  /** Marks a part as accounted for. */
  take(path: KeyPath): Lines {
    this.taken.add(JSON.stringify(path));
    for (const depth of path.keys()) this.entered.add(JSON.stringify(path.slice(0, depth)));
    const { start } = this.document.rangeOf(path, 'key');
    const { end } = this.document.rangeOf(path, 'value');
    const endLine = this.positionAt(Math.max(start, end - 1)).line;
    return { line: this.positionAt(start).line, endLine };
  }

  leave(path: KeyPath, reason: string, name = path.join('.')): void {
    this.leftOut.push({ ...this.take(path), text: shorten(scrubbed(name), 200), reason });
  }

  /** Lists whatever nothing has taken. */
  leaveTheRest(path: KeyPath = []): void {
    for (const key of this.keysAt(path)) {
      const inner = [...path, key];
      if (this.taken.has(JSON.stringify(inner))) continue;
      const value = this.at(inner);
      const isEmpty = typeof value === 'object' && this.keysAt(inner).length === 0;
      if (this.entered.has(JSON.stringify(inner))) this.leaveTheRest(inner);
      else this.leave(inner, isEmpty ? 'It is empty.' : OTHER_SETTING);
    }
  }
}
