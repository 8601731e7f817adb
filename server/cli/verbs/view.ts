import { activityOf } from '../../workflows/activity/activity.ts';
import { activitySections } from '../../workflows/activity/text.ts';
import { usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import type { Verb } from '../verbs.ts';

export const viewVerb: Verb = async (args) => {
  if (args.words.length > 0) throw usageFailure('Use: oxagen view [--json]');
  const host = await commandHost(args);
  const activity = await activityOf(host, host.root);
  if (args.json) {
    printJson(activity);
    return 0;
  }
  for (const [index, { title, table = [], lines }] of activitySections(activity).entries()) {
    printLines(index === 0 ? [title] : ['', title]);
    printTable(table.map((row) => ['', ...row]));
    printLines(lines.map((line) => `  ${line}`));
  }
  return 0;
};
