// A file of settings, servers or hooks, as what it becomes and what stays behind.
import { type KeyPath, LARGEST_DOCUMENT, positionFinder } from '../../config/document.ts';
import { parseJsonDocument } from '../../config/json-document.ts';
import { isWrapped } from '../../config/neoism-root.ts';
import { parseTomlDocument } from '../../config/toml-document.ts';
import { formatBytes, isRecord, shorten } from '../../core/text.ts';
import type { ImportItem, LeftOut, Lines } from '../../protocol/import.ts';
import type { ConvertedSettings, SourceFile } from '../conversion.ts';
import { readCodexRules } from './codex-rules.ts';
import { restrictionsIn } from './permissions.ts';
import { groupOf, idOf, policyText, type Restriction } from './policy-text.ts';
import { Reading } from './reading.ts';
import { scrubbed } from './secrets.ts';
import { type ConvertedServer, serversIn } from './servers.ts';
import { withWholeValues } from './toml-spans.ts';

const HOOK = 'Hooks run code on a machine, so they are not imported. It stays in the file.';

interface Found {
  restrictions?: Restriction[];
  servers?: ConvertedServer[];
  leftOut: LeftOut[];
}

function wholeFile({ path, text }: SourceFile, reason: string): Found {
  return { leftOut: [{ line: 1, endLine: text.trimEnd().split('\n').length, text: path, reason }] };
}

/** A hook is named by its event and number, because its command may hold a key. */
function leaveHooks(reading: Reading, at: string[]): void {
  const inside = (path: KeyPath): KeyPath[] =>
    Array.isArray(reading.at(path)) ? reading.keysAt(path).map((key) => [...path, key]) : [path];
  for (const event of reading.keysAt(at)) {
    const hooks = inside([...at, event]).flatMap((group) => {
      reading.take(group);
      return reading.at([...group, 'hooks']) ? inside([...group, 'hooks']) : [group];
    });
    for (const [index, path] of hooks.entries())
      reading.leave(path, HOOK, `${event} hook ${index + 1}`);
  }
}

function read(file: SourceFile): Found {
  const { path, text, harness, role } = file;
  if (text.length > LARGEST_DOCUMENT)
    return wholeFile(file, `It is larger than ${formatBytes(LARGEST_DOCUMENT)}.`);
  if (role === 'hooks' && !path.endsWith('.json')) return wholeFile(file, HOOK);
  if (path.endsWith('.rules')) return readCodexRules(text);
  const isToml = path.endsWith('.toml');
  const document = (isToml ? parseTomlDocument : parseJsonDocument)(text);
  // Keeping either value of a repeated key could drop a rule unnoticed.
  const error = document.findings.find(({ severity }) => severity === 'error');
  if (error) {
    const { line } = positionFinder(text)(error.range.start);
    return wholeFile(file, `Line ${line} can’t be read. ${scrubbed(error.message)}`);
  }
  if (!isRecord(document.value)) return wholeFile(file, 'It is not an object of settings.');

  const reading = new Reading(text, isToml ? withWholeValues(document, text) : document);
  const hasBlock =
    /\.neoism\/config\.jsonc?$/.test(path) || (harness === 'neoism' && isWrapped(document.value));
  const root = hasBlock ? ['agent'] : [];
  leaveHooks(reading, [...root, 'hooks']);
  const restrictions = role === 'settings' ? restrictionsIn(reading, harness, root) : [];
  const servers = role === 'hooks' ? [] : serversIn(reading, file, root);
  reading.leaveTheRest();
  return { restrictions, servers, leftOut: reading.leftOut };
}

function readWithinLimits(file: SourceFile): Found {
  try {
    return read(file);
  } catch (error) {
    if (error instanceof RangeError) return wholeFile(file, 'It is nested too deeply.');
    throw error;
  }
}

/** One entry from the first to the last line that nothing else accounts for. */
function remainder(text: string, covered: Lines[]): LeftOut[] {
  const isOpen = text.split('\n').map((line) => line.trim() !== '');
  for (const { line, endLine } of covered) isOpen.fill(false, line - 1, endLine);
  const lines = { line: isOpen.indexOf(true) + 1, endLine: isOpen.lastIndexOf(true) + 1 };
  const reason = 'They only arrange or explain the settings.';
  return lines.line > 0
    ? [{ ...lines, text: 'Brackets, headings and comments', reason, isLayout: true }]
    : [];
}

export function convertSettings(file: SourceFile): ConvertedSettings {
  const { restrictions = [], servers = [], leftOut } = readWithinLimits(file);
  const policies = new Map<string, ImportItem>();
  for (const restriction of restrictions) {
    const { effect, written: text, line, endLine } = restriction;
    const id = idOf(restriction);
    const earlier = policies.get(id);
    if (earlier) {
      leftOut.push({ line, endLine, text, reason: `It repeats line ${earlier.line}.` });
      continue;
    }
    const label = shorten(`${effect === 'deny' ? 'Forbid' : 'Ask before'} ${text}`, 80);
    const detail = policyText(restriction, file);
    policies.set(id, { id, type: 'policy', label, text, line, endLine, selected: true, detail });
  }
  const byLine = (a: Lines, b: Lines): number => a.line - b.line;
  const items = [...policies.values(), ...servers.map(({ item }) => item)].sort(byLine);
  return {
    items,
    leftOut: [...leftOut.sort(byLine), ...remainder(file.text, [...items, ...leftOut])],
    write(chosen) {
      const ids = new Set(chosen.map(({ id }) => id));
      const texts = [...policies.values()].filter(({ id }) => ids.has(id));
      const content = texts.map(({ detail }) => detail).join('\n');
      const taken = servers.filter(({ item }) => ids.has(item.id));
      return {
        outputs: [
          ...(content ? [{ path: `policy/${groupOf(file)}.cedar`, content }] : []),
          ...taken.flatMap(({ outputs }) => outputs),
        ],
        keys: taken.flatMap(({ keys }) => keys),
      };
    },
  };
}
