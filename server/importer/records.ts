// Turns a chosen item into the files of its record.
import { posix } from 'node:path';
import {
  importUri,
  RECORD_SCHEMA,
  type RecordFields,
  recordPath,
  renderRecord,
  type SteeringRecord,
} from '../config/steering/record-fields.ts';
import { shorten } from '../core/text.ts';
import type { ImportItem } from '../protocol/import.ts';
import { digestOf } from '../workspace/places.ts';
import type { Output, SourceFile } from './conversion.ts';
import type { Draft } from './files/draft.ts';
import { firstSentence, slugOf } from './files/naming.ts';
import { skillLimit } from './settings/skill-limit.ts';
import { prohibits } from './statements/classify.ts';

export interface Written {
  /** The record comes first. */
  outputs: Output[];
  removed: string[];
}

export class RecordWriter {
  private readonly published: Map<string, SteeringRecord>;
  private readonly lineages: Set<string>;

  constructor(
    records: SteeringRecord[],
    private readonly publishedPaths: Set<string>,
    reserved: string[],
  ) {
    this.published = new Map(records.map((record) => [record.fields.lineage, record]));
    this.lineages = new Set([...this.published.keys(), ...reserved]);
  }

  private newLineage({ fields, statement }: Draft, item: ImportItem, file: SourceFile): string {
    const repository = slugOf(posix.basename(file.repository ?? 'home'), 24);
    const name = fields?.name ?? (statement ? item.label : file.name);
    const parts = [
      repository,
      slugOf(file.folder, 32),
      slugOf(name) || digestOf(item.text).slice(0, 8),
    ];
    const stem = fields?.lineage ?? parts.filter(Boolean).join('.');
    let lineage = stem;
    for (let number = 2; this.lineages.has(lineage); number++) lineage = `${stem}-${number}`;
    this.lineages.add(lineage);
    return lineage;
  }

  /** `seenAs` is the path by which its tool knew the file. */
  write(draft: Draft, item: ImportItem, file: SourceFile, seenAs: string): Written {
    const { kind = 'code-rule', force = 'should', text } = item;
    const lineage = draft.succeeds ?? this.newLineage(draft, item, file);
    const description = draft.fields?.description ?? firstSentence(text);
    const effect =
      draft.fields?.effect ?? (kind === 'constraint' && prohibits(text) ? 'forbid' : 'require');
    const isCalledByPath = file.role === 'command' || file.role === 'subagent';
    const fields: RecordFields = {
      status: 'active',
      origin: 'user',
      ...draft.fields,
      schema: RECORD_SCHEMA,
      lineage,
      label: item.label,
      description: shorten(description, kind === 'skill' ? 1024 : 200) || undefined,
      kind,
      effect: kind === 'constraint' ? effect : undefined,
      force,
      scope: file.repository ? 'repository' : 'workspace',
      repos: file.repository ? [file.repository] : undefined,
      applies_to: item.appliesTo,
      load: item.load,
      provenance: {
        source: 'import',
        uri: importUri(isCalledByPath ? seenAs : file.path, item.line),
      },
    };
    const path = recordPath(fields);
    const limit = draft.limit && skillLimit(lineage, draft.limit, file).output;
    const outputs = [
      { path, content: renderRecord(fields, text) },
      ...(draft.assets ?? []).map((asset) => ({
        ...asset,
        path: posix.join(path, '..', asset.path),
      })),
      ...(limit ? [limit] : []),
    ];
    const isRewritten = (old: string): boolean => outputs.some((output) => output.path === old);
    return { outputs, removed: this.filesOf(draft.succeeds).filter((old) => !isRewritten(old)) };
  }

  private filesOf(lineage = ''): string[] {
    const record = this.published.get(lineage);
    if (record?.fields.kind !== 'skill') return record ? [record.path] : [];
    const folder = `${posix.dirname(record.path)}/`;
    return [...this.publishedPaths].filter(
      (path) => path.startsWith(folder) || path === `policy/skill-${lineage}.cedar`,
    );
  }

  /** It stays in the repository, and steers nothing. */
  archive(lineage: string): Output {
    const { path, fields, body } = this.published.get(lineage) as SteeringRecord;
    return { path, content: renderRecord({ ...fields, status: 'archived' }, body) };
  }
}
