// Reads a steering-record/v1, for the editor and for runs alike.

import { withLf } from '../../core/text.ts';
import { type Finding, type KeyPath, type Range, START } from '../document.ts';
import { parseMarkdownDocument } from '../frontmatter.ts';
import { validate } from '../generated/record.js';
import { schemaOf } from '../schema.ts';
import { findingsBy } from '../schema-check.ts';
import { loadOf, type RecordFields, renderRecord, type SteeringRecord } from './record-fields.ts';

export const LARGEST_RECORD = 256 * 1024;
const MOST_ALWAYS_ON_WORDS = 120;
const MOST_SKILL_LINES = 500;
const STRICT_CODES = ['unknown-key', 'misplaced-key', 'duplicate-key'];
const ANCHOR_OR_TAG = /(?:^|^[ \t]*- +)(?:[&*][\w-]+(?=\s|$)|!\S*\s)/m;
const RENDERED_LINE = /^( *)(?:(-)|([a-z_]+):)(?: (.*))?$/;

export interface ParsedRecord {
  /** Absent when one of the findings is an error. */
  record?: SteeringRecord;
  findings: Finding[];
}

const error = (code: string, range: Range, message: string): Finding => ({
  range,
  severity: 'error',
  code,
  message,
});

const trimLines = (body: string): string => body.replace(/^(?:[ \t]*\n)+/, '').trimEnd();

function renderedFields(block: string): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  const provenance: Record<string, unknown> = {};
  let list: unknown[] = [];
  for (const line of block.split('\n')) {
    const [, indent, dash, key = '', written] = RENDERED_LINE.exec(line) ?? [];
    const value = written && /^["[]/.test(written) ? JSON.parse(written) : written;
    if (dash) list.push(value);
    else {
      list = [];
      (indent ? provenance : fields)[key] = key === 'provenance' ? provenance : (value ?? list);
    }
  }
  return fields;
}

/**
 * Most records are as we wrote them, and the YAML library takes thirty times as long over one.
 * This guesses, and trusts the guess only if writing it gives the very same text.
 */
function asRendered(path: string, text: string): SteeringRecord | undefined {
  const end = text.indexOf('\n---\n');
  try {
    const fields = renderedFields(text.slice(4, end)) as unknown as RecordFields;
    const body = trimLines(text.slice(end + 5));
    const isSame = validate(fields) && renderRecord(fields, body) === text;
    return isSame && body && !body.includes('\r') ? { path, fields, body } : undefined;
  } catch {
    return undefined;
  }
}

/** What is allowed, but probably not meant. */
function doubtsAbout({ path, fields, body }: SteeringRecord): [KeyPath, string, string][] {
  const doubts: [KeyPath, string, string][] = [];
  const isSkill = fields.kind === 'skill';
  const name = /^steering\/(?:.*?\/)??([^/]+?)(?:\/SKILL)?\.md$/.exec(path)?.[1];
  if (name && name !== fields.lineage)
    doubts.push([['lineage'], 'lineage-name', `The lineage should be "${name}", like its file.`]);
  if (isSkill && body.split('\n').length > MOST_SKILL_LINES) {
    const message = `The skill has over ${MOST_SKILL_LINES} lines. Move details to files beside it.`;
    doubts.push([['kind'], 'long-skill', message]);
  }
  if (!isSkill && loadOf(fields) === 'always' && body.split(/\s+/).length > MOST_ALWAYS_ON_WORDS) {
    const message = `This is always on and has over ${MOST_ALWAYS_ON_WORDS} words. Split it, or load it when relevant.`;
    doubts.push([[fields.load ? 'load' : 'force'], 'long-record', message]);
  }
  if (!isSkill && fields.load === 'match' && !fields.applies_to?.length)
    doubts.push([['load'], 'no-globs', 'With no "applies_to", no file matches this record.']);
  return doubts;
}

/** In a record, a key that is passed over could widen where it applies. */
function strictly(finding: Finding, text: string): Finding {
  const { code, range, message } = finding;
  if (code === 'needs-quotes' && ANCHOR_OR_TAG.test(text.slice(range.start, range.end))) {
    const refusal = 'A record has no YAML anchors, aliases or tags. Put text in quotes.';
    return { ...finding, severity: 'error', code: 'syntax', message: refusal };
  }
  if (!STRICT_CODES.includes(code)) return finding;
  return { ...finding, severity: 'error', message: message.replace(' It has no effect.', '') };
}

/** `path` is from the root of the steering repository, with `/`. */
export function parseRecord(path: string, text: string): ParsedRecord {
  if (Buffer.byteLength(text) > LARGEST_RECORD)
    return { findings: [error('too-large', START, 'A record may have at most 256 KB.')] };
  const rendered = asRendered(path, text);
  if (rendered && doubtsAbout(rendered).length === 0) return { record: rendered, findings: [] };

  const document = parseMarkdownDocument(text, schemaOf('record'));
  if (!document.block && document.findings.length === 0)
    return {
      findings: [error('syntax', START, 'A record starts with frontmatter between --- lines.')],
    };
  const findings = [
    ...document.findings,
    ...findingsBy(validate, document, text, { format: 'record', dialect: 'oxagen' }),
  ].map((finding) => strictly(finding, text));
  const body = trimLines(withLf(text.slice(document.bodyStart)));
  if (document.block && !body) {
    const closing = { start: document.block.end, end: document.bodyStart };
    findings.push(error('empty', closing, 'The record has no text below its frontmatter.'));
  }
  if (findings.some(({ severity }) => severity === 'error')) return { findings };
  const record = { path, fields: document.value as RecordFields, body };
  for (const [keys, code, message] of doubtsAbout(record))
    findings.push({ range: document.rangeOf(keys, 'value'), severity: 'warning', code, message });
  return { record, findings };
}
