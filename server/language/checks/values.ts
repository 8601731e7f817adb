// Values that their file's schema lets through, but that don't become a setting.
import type { Finding } from '../../config/document.ts';
import { schemaAt } from '../../config/schema.ts';
import { likeliest } from '../../config/schema-check.ts';
import { settingFromText, settingVariables } from '../../config/variables.ts';
import { messageOf } from '../../core/failure.ts';
import { information, suggesting, warning } from '../finding.ts';
import { narrowed } from '../members.ts';
import type { ConfigSubject } from '../subject.ts';

/** Other tools' keys that take any text, by the setting that each feeds. */
const FEEDS = new Map([
  ['variant', ['effort']],
  ['defaultMode', ['permissions', 'defaultMode']],
]);

const ZERO_IS_UNSET = /^(costCeiling|maxSteps)$/;

export function checkForeignValues({ file, members }: ConfigSubject): Finding[] {
  return members.flatMap(({ path, schema, value }) => {
    if (value === 0 && file.place.format === 'oculus' && ZERO_IS_UNSET.test(path.join('.'))) {
      const message = `0 is taken as unset, so Oxagen's default for "${path[0]}" holds.`;
      return information('no-effect', file.rangeOf(path, 'value'), message);
    }
    if (path.at(-1) === 'permissionMode' && value !== 'plan' && value !== 'default') {
      const message = `"${value}" has no effect. An agent can only narrow the mode, with "plan".`;
      return information('no-effect', file.rangeOf(path, 'value'), message);
    }
    const setting = FEEDS.get(String(path.at(-1)));
    if (!setting || schema.type !== 'string' || typeof value !== 'string') return [];
    const known = schemaAt('settings', setting)?.enum ?? [];
    if (known.includes(value)) return [];
    const range = narrowed(file.text, file.rangeOf(path, 'value'), value);
    const message = `"${value}" has no effect in Oxagen, which knows ${known.join(', ')}.`;
    return suggesting(information('no-effect', range, message), likeliest(value, known));
  });
}

/** `env` can set the variables that are settings, and a wrong one stops a run. */
export async function checkVariables({ file, members }: ConfigSubject): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, value } of members) {
    if (path.length !== 2 || path[0] !== 'env' || typeof value === 'object') continue;
    const text = String(value).trim();
    if (!text || text.includes('{')) continue;
    const setting = settingVariables().find(({ variable }) => variable === path[1]);
    if (!setting) continue;
    await settingFromText(setting.path, text, setting.variable).catch((error) => {
      findings.push(warning('invalid-variable', file.rangeOf(path, 'value'), messageOf(error)));
    });
  }
  return findings;
}
