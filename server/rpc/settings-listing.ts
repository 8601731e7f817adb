// "Show Effective Settings": the merged settings, with each value's origin beside it.
import { failureOf } from '../config/config-file.ts';
import { type Configuration, effectiveSettings } from '../config/configuration.ts';
import type { Origin } from '../protocol/configuration.ts';
import type { SettingsListing } from '../protocol/configuration-requests.ts';
import { labelOf } from './folders.ts';

/** Longer lines don't push everyone's comment further out. */
const WIDEST_ALIGNED = 48;

interface Line {
  code: string;
  remark?: string;
  target?: { file: string; line: number };
}

function remarkOn({ scope, file, line = 1, variable }: Origin): Omit<Line, 'code'> {
  if (file) return { remark: scope, target: { file, line } };
  return { remark: variable ? `${scope} ${variable}` : scope };
}

function valueLines(settings: object, origins: Record<string, Origin>): Line[] {
  function linesOf(value: unknown, path: string[], lead: string, comma: string): Line[] {
    const key = path.join('.');
    const indent = '  '.repeat(path.length);
    const origin = Object.hasOwn(origins, key) ? origins[key] : undefined;
    const members = typeof value === 'object' && value ? Object.entries(value) : [];
    // Each item of a list that adds up has an origin of its own.
    if (members.length === 0 || (origin && !Object.hasOwn(origins, `${key}.0`))) {
      const code = `${indent}${lead}${JSON.stringify(value)}${comma}`;
      return [{ code, ...(origin && remarkOn(origin)) }];
    }
    const isList = Array.isArray(value);
    return [
      { code: `${indent}${lead}${isList ? '[' : '{'}` },
      ...members.flatMap(([name, member], index) =>
        linesOf(
          member,
          [...path, name],
          isList ? '' : `${JSON.stringify(name)}: `,
          index < members.length - 1 ? ',' : '',
        ),
      ),
      { code: `${indent}${isList ? ']' : '}'}${comma}` },
    ];
  }
  return linesOf(settings, [], '', '');
}

function brokenFileLines({ files }: Configuration): Line[] {
  return files.flatMap((file) => {
    const remedy = failureOf(file)?.problem.remedy;
    if (remedy?.kind !== 'open-file') return [];
    const remark = 'Left out below, and nothing runs until its error is fixed:';
    return { code: '', remark, target: { file: remedy.path, line: remedy.line } };
  });
}

const onOneLine = (text: string): string => text.replace(/[\r\n\u2028\u2029]/g, ' ');

export function settingsListing(configuration: Configuration): SettingsListing {
  const root = configuration.folders.at(-1);
  const { settings, origins, unapproved } = effectiveSettings(configuration);
  const lines: Line[] = [
    { code: '', remark: 'The settings in effect, and where each is from. Secrets are masked.' },
    ...brokenFileLines(configuration),
    ...unapproved.map((item) => ({ code: '', remark: `Waits for approval in the panel: ${item}` })),
    ...valueLines(settings, origins),
  ];
  const width = lines.reduce(
    (widest, { code }) => (code.length > WIDEST_ALIGNED ? widest : Math.max(widest, code.length)),
    0,
  );

  const links: SettingsListing['links'] = [];
  const rows = lines.map(({ code, remark, target }, row) => {
    if (remark === undefined) return code;
    const commented = `${code && `${code.padEnd(width)}  `}// ${onOneLine(remark)}`;
    if (!target) return commented;
    const text = `${commented} ${onOneLine(labelOf(root, target.file))}:${target.line}`;
    links.push({ row, start: commented.length + 1, end: text.length, ...target });
    return text;
  });
  return { text: `${rows.join('\n')}\n`, links };
}
