// Records as the model reads them: in the order of their sources, with what they share said once.
import { type SteeringRecord, sourcePathOf } from '../../config/steering/record-fields.ts';
import { byCodeUnit } from '../../core/text.ts';

const HEADING = /^(#{1,6} .*)\n+(?=[\s\S])/;
const ITEM = String.raw`(?:[-*+]|\d+[.)]) `;
/** A line that a list follows, or an item that has a list inside it. */
const LEAD_IN = new RegExp(
  String.raw`^(?:((?!${ITEM}|\x60{3}|~{3}).+)\n+(?= *${ITEM})|(${ITEM}.+)\n+(?= +${ITEM}))`,
);
const STARTS_ITEM = new RegExp(`^ *${ITEM}`);

export interface Pieces {
  /** Where it is from and what it is for, its heading, and its lead-in. Each may be empty. */
  setting: [string, string, string];
  statement: string;
}

export function piecesOf({ fields, body }: SteeringRecord): Pieces {
  const source = sourcePathOf(fields);
  const globs = fields.applies_to?.join(', ');
  const origin = [source && `from ${source}`, globs && `for ${globs}`].filter(Boolean).join(', ');
  const [headed = '', heading = ''] = HEADING.exec(body) ?? [];
  const rest = body.slice(headed.length);
  const [led = '', line, item] = LEAD_IN.exec(rest) ?? [];
  return {
    setting: [origin && `[${origin}]`, heading, line ?? item ?? ''],
    statement: rest.slice(led.length),
  };
}

const lineOf = ({ fields }: SteeringRecord): number =>
  Number(/#L(\d+)$/.exec(fields.provenance.uri)?.[1] ?? 0);

export function presentRecords(records: SteeringRecord[]): string {
  const ordered = records
    .map((record) => ({ ...piecesOf(record), line: lineOf(record), path: record.path }))
    .sort(
      (a, b) =>
        byCodeUnit(a.setting[0], b.setting[0]) ||
        // With nothing to say where it is from, a statement would seem to be under the last heading.
        (a.setting[0] ? a.line - b.line : byCodeUnit(a.setting.join(''), b.setting.join(''))) ||
        byCodeUnit(a.path, b.path),
    );
  const blocks = ordered.flatMap(({ setting, statement }, index) => {
    const last = ordered[index - 1]?.setting;
    const differs = setting.findIndex((piece, depth) => piece !== last?.[depth]);
    return [...(differs < 0 ? [] : setting.slice(differs)), statement].filter(Boolean);
  });
  return blocks
    .map((block, index) => {
      if (index === 0) return block;
      const isInList = STARTS_ITEM.test(block) && STARTS_ITEM.test(blocks[index - 1] ?? '');
      return `${isInList ? '\n' : '\n\n'}${block}`;
    })
    .join('');
}
