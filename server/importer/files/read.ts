// Gives each found file to the reader of its kind.
import { posix } from 'node:path';
import { LARGEST_RECORD } from '../../config/steering/record.ts';
import { RECORD_SCHEMA } from '../../config/steering/record-fields.ts';
import { holdsKey, maskLikelySecrets } from '../../core/likely-secrets.ts';
import { formatBytes, withLf } from '../../core/text.ts';
import { decodeText } from '../../workspace/encoding.ts';
import { EXECUTABLE_MODE, LINK_MODE, type TreeEntry } from '../../workspace/git/tree.ts';
import type { SourceFile } from '../conversion.ts';
import type { Found } from '../sources/find.ts';
import { type Draft, type Reading, refused } from './draft.ts';
import { headerOf } from './header.ts';
import { readInstructions } from './instructions.ts';
import { readRecord, readRule } from './rule.ts';
import { readModes, readSkill } from './skill.ts';

const LARGEST_FILE = 1024 * 1024;
/** Leaves room for a record's frontmatter. */
const LARGEST_BODY = LARGEST_RECORD - 8 * 1024;
/** With its record, its policy, the link and the import's own record, a PR is then full. */
const MOST_ASSETS = 295;

export interface FileReading extends Reading {
  file: SourceFile;
  bytes: Buffer;
}

async function readText(file: SourceFile): Promise<Reading> {
  const { role, text } = file;
  if (role === 'settings' || role === 'mcp' || role === 'hooks') {
    const settings = await (await import('../settings/convert.ts')).convertSettings(file);
    return {
      drafts: settings.items.map((item) => ({ item })),
      leftOut: settings.leftOut,
      settings,
    };
  }
  if (!text.trim()) return { drafts: [], leftOut: [] };
  if (role === 'modes') return readModes(file);
  const header = headerOf(file);
  const isRecord = header.values.schema === RECORD_SCHEMA && role !== 'personal';
  if (!isRecord && (role === 'instructions' || role === 'personal'))
    return readInstructions(file, header);
  if (header.error) return refused(text, header.error);

  const reader = isRecord ? readRecord : role === 'rule' ? readRule : readSkill;
  const reading = reader(file, header);
  const above = text.split('\n', header.bodyLine - 1).join('\n');
  if (reading.drafts.length > 0 && above.trim()) {
    const reason = 'Frontmatter. What isn’t listed by itself is in the record’s own fields.';
    const lines = { line: 1, endLine: header.bodyLine - 1 };
    reading.leftOut.unshift({
      ...lines,
      text: maskLikelySecrets(above.trim()),
      reason,
      isLayout: true,
    });
  }
  return reading;
}

function lock({ item }: Draft, reason: string): void {
  Object.assign(item, { selected: false, isLocked: true, reason });
}

const isEnvFile = (name: string): boolean =>
  /^\.env(rc$|\.|$)|\.env$/i.test(name) && !/example|sample|template|dist|defaults/i.test(name);

function whyNotCarried({ path, mode }: TreeEntry, bytes: Buffer): string | undefined {
  if (mode === LINK_MODE) return 'A symbolic link.';
  if (bytes.length > LARGEST_FILE) return `It is over ${formatBytes(LARGEST_FILE)}.`;
  if (isEnvFile(posix.basename(path)) || holdsKey(bytes.toString())) return 'It may hold a key.';
  // Git would apply these to the steering repository itself.
  return /\/\.git(modules|attributes)$/.test(path) ? 'It configures git.' : undefined;
}

function addAssets(reading: Reading, found: Found, bytesOf: (entry: TreeEntry) => Buffer): void {
  const [draft] = reading.drafts;
  if (!draft) return;
  const folder = posix.dirname(found.entry.path);
  draft.assets = found.companions.flatMap((entry) => {
    const path = entry.path.slice(folder.length + 1);
    const reason = whyNotCarried(entry, bytesOf(entry));
    if (!reason)
      return { path, content: bytesOf(entry), isExecutable: entry.mode === EXECUTABLE_MODE };
    reading.leftOut.push({ line: 1, endLine: 1, text: path, reason });
    reading.isPartial = true;
    return [];
  });
  draft.item.files = draft.assets.map(({ path }) => path);
  if (draft.assets.length > MOST_ASSETS)
    lock(draft, 'Its folder has more files than one PR holds.');
}

export async function readFound(
  found: Found,
  repository: string | undefined,
  bytesOf: (entry: TreeEntry) => Buffer,
): Promise<FileReading> {
  const { harness, role, folder, name, entry } = found;
  const bytes = bytesOf(entry);
  const decoded = bytes.length > LARGEST_FILE ? undefined : await decodeText(bytes);
  const text = withLf(decoded?.text ?? '').toWellFormed();
  const file = { harness, role, folder, name, path: entry.path, text, repository };
  if (!decoded) {
    const reason = `It is not a text file of at most ${formatBytes(LARGEST_FILE)}.`;
    return { ...refused(bytes.toString('latin1'), reason), file, bytes };
  }
  const reading = await readText(file);
  if (found.companions.length > 0) addAssets(reading, found, bytesOf);
  for (const draft of reading.drafts) {
    const { item } = draft;
    if (Buffer.byteLength(item.text) > LARGEST_BODY)
      lock(draft, `It is over a record’s limit of ${formatBytes(LARGEST_RECORD)}.`);
    else if (
      item.type !== 'memory' &&
      holdsKey([item.text, item.label, JSON.stringify(draft.fields)].join('\n'))
    )
      Object.assign(item, { selected: false, reason: 'It seems to hold a key.' });
  }
  return { ...reading, file, bytes };
}
