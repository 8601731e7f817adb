// Runs and the editor read a file through the same function, so they can't disagree.
import { readFileSync, statSync } from 'node:fs';
import { codeOf, Failure, messageOf } from '../core/failure.ts';
import { formatBytes } from '../core/text.ts';
import { type DecodedText, decodeText } from '../workspace/encoding.ts';
import {
  type ConfigDocument,
  type Finding,
  type KeyPath,
  LARGEST_DOCUMENT,
  positionFinder,
  type Range,
  unreadable,
} from './document.ts';
import { parseJsonDocument } from './json-document.ts';
import { halfWrappedFindings, isWrapped } from './neoism-root.ts';
import { isDefinitionKind, type Place } from './places.ts';
import { storyFindings } from './prd.ts';
import { schemaOf } from './schema.ts';
import { schemaFindings } from './schema-check.ts';

export interface ConfigFile extends ConfigDocument {
  path: string;
  place: Place;
  text: string;
  /** Of a Markdown file: its frontmatter, and where the rest starts. */
  block?: Range;
  bodyStart?: number;
  positionAt(offset: number): { line: number; column: number };
  lineOf(path: KeyPath): number;
}

const TOO_LARGE = `This is not a text file of at most ${formatBytes(LARGEST_DOCUMENT)}.`;

/**
 * Undefined when there is no such file. Most of these files are small or absent, and asking the
 * thread pool about each would take several times as long as reading it.
 */
export async function readConfigText(path: string): Promise<DecodedText | undefined> {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    if (!info) return undefined;
    const fits = info.isFile() && info.size <= LARGEST_DOCUMENT;
    const decoded = fits ? await decodeText(readFileSync(path)) : undefined;
    if (decoded) return decoded;
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
  throw new Error(TOO_LARGE);
}

export function fileOf(
  path: string,
  place: Place,
  text: string,
  document: ConfigDocument,
): ConfigFile {
  const positionAt = positionFinder(text);
  const lineOf = (keys: KeyPath): number => positionAt(document.rangeOf(keys, 'key').start).line;
  return { ...document, path, place, text, positionAt, lineOf };
}

let markdown: Promise<typeof import('./frontmatter.ts')> | undefined;

async function parse(text: string, { format }: Place): Promise<ConfigDocument> {
  if (text.length > LARGEST_DOCUMENT) return unreadable('too-large', TOO_LARGE);
  try {
    if (!isDefinitionKind(format)) return parseJsonDocument(text);
    markdown ??= import('./frontmatter.ts');
    return (await markdown).parseMarkdownDocument(text, schemaOf(format));
  } catch (error) {
    if (error instanceof RangeError)
      return unreadable('too-deep', 'This file is nested too deeply.');
    throw error;
  }
}

/** Everything that the file alone can show. What is wrong with it is in `findings`. */
export async function checkConfigText(
  path: string,
  given: Place,
  text: string,
): Promise<ConfigFile> {
  const document = await parse(text, given);
  const isNeoismRoot = given.format === 'neoism-agent';
  const place: Place =
    isNeoismRoot && isWrapped(document.value) ? { ...given, format: 'neoism' } : given;
  // Claude Code and Neoism take the last of a repeated key, so their files may have one.
  const lenient = (finding: Finding): Finding =>
    finding.code === 'duplicate-key' && place.dialect !== 'oxagen' && place.format !== 'prd'
      ? { ...finding, severity: 'warning' }
      : finding;
  const findings = [
    ...document.findings.map(lenient),
    ...(await schemaFindings(document, text, place)),
    ...(isNeoismRoot ? halfWrappedFindings(document) : []),
    ...(place.format === 'prd' ? storyFindings(document) : []),
  ];
  findings.sort((a, b) => a.range.start - b.range.start);
  return fileOf(path, place, text, { ...document, findings });
}

const checked = new Map<string, ConfigFile>();

/** Undefined when there is no such file. An unchanged file is not parsed again. */
export async function readConfigFile(path: string, place: Place): Promise<ConfigFile | undefined> {
  let text: string | undefined;
  try {
    text = (await readConfigText(path))?.text;
  } catch (error) {
    return fileOf(path, place, '', unreadable('unreadable', messageOf(error)));
  }
  if (text === undefined) return undefined;
  const known = checked.get(path);
  const isSame = known?.text === text && known.place.format === place.format;
  const file = known && isSame ? { ...known, place } : await checkConfigText(path, place, text);
  checked.set(path, file);
  return file;
}

export function describeFinding(file: ConfigFile, { range, message }: Finding): string {
  return `${file.path}:${file.positionAt(range.start).line}: ${message}`;
}

/** The file's first error, as what stops a run. */
export function failureOf(file: ConfigFile): Failure | undefined {
  const error = file.findings.find(({ severity }) => severity === 'error');
  if (!error) return undefined;
  return new Failure({
    code: 'settings',
    message: describeFinding(file, error),
    hint: 'Fix the file. It is not used in part, so that none of its limits is dropped.',
    remedy: { kind: 'open-file', path: file.path, line: file.positionAt(error.range.start).line },
  });
}
