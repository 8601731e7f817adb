import { failureOf } from '../config/config-file.ts';
import { masked } from '../config/configuration.ts';
import type { KeyPath, Range } from '../config/document.ts';
import { layersSetting } from '../config/layers.ts';
import { memberAt, schemaAt } from '../config/schema.ts';
import { codeSpan } from '../core/markdown.ts';
import { displayPath } from '../core/paths.ts';
import { oneLine } from '../core/text.ts';
import { describeOrigin } from '../protocol/configuration.ts';
import { slugOf } from '../protocol/model-names.ts';
import { winnerOver } from './checks/definitions.ts';
import { EVIDENT_SECRET } from './checks/privacy.ts';
import { settingPathOf, touches } from './members.ts';
import { agentNames } from './names.ts';
import type { ConfigSubject } from './subject.ts';

/** Text from a file stays text in Markdown. */
const code = (text: string): string => codeSpan(oneLine(text, 600));

const WIDENING = /^(permissions\.(allow|defaultMode|additionalDirectories)|dangerouslySkip)/;

async function effectOf(
  { file, project }: ConfigSubject,
  filePath: KeyPath,
  isFolderTrusted: boolean,
): Promise<string[]> {
  if (failureOf(file)) return ['This file has an error, so none of it is in effect.'];
  const path = settingPathOf(file, filePath);
  if (!path) return [];
  const configuration = await project.inEffect();
  const { settings, layers, files, trust } = configuration;
  const value = memberAt(settings, path);
  const setters = layersSetting(layers, path);
  const origins = setters.map((layer) => {
    const origin = layer.originOf(path);
    return code(
      describeOrigin({ ...origin, file: origin.file && displayPath(project.top, origin.file) }),
    );
  });
  const lines: string[] = [];
  if (value !== undefined) {
    const shown = JSON.stringify(masked(value, String(path.at(-1)), configuration));
    lines.push(`Effective value: ${code(shown.replace(EVIDENT_SECRET, '********'))}`);
  }
  const rank = setters.findIndex((layer) => layer.file?.path === file.path);
  const winning = memberAt(setters[0]?.settings, path);
  const isMerged =
    typeof value === 'object' &&
    (!Array.isArray(value) || value.length !== (winning as unknown[]).length);
  if (isMerged && origins.length > 1) lines.push(`Combined from ${origins.join(', ')}.`);
  else if (rank > 0) lines.push(`Overridden by ${origins[0]}.`);
  else if (rank === 0 && origins[1]) lines.push(`Overrides ${origins[1]}.`);

  const isShared = file.place.scope !== 'user';
  if (files.find((each) => each.path === file.path)?.text !== file.text)
    lines.push('Changes take effect once the file is saved.');
  else if (rank < 0) lines.push('This waits for your approval.');
  else if (isShared && !isFolderTrusted && !trust.isFolderKnown && WIDENING.test(path.join('.')))
    lines.push('Where this widens access, it waits until the folder is trusted.');
  return lines;
}

async function aboutName(subject: ConfigSubject, offset: number): Promise<string[]> {
  const { kind, name = '' } = subject.references.find(({ range }) => touches(range, offset)) ?? {};
  const slug = kind === 'model' && slugOf(name);
  if (slug && slug !== name) return [`${code(name)} is ${code(slug)}.`];
  const description = kind === 'agent' && (await agentNames(subject)).get(name.normalize());
  return description ? [code(description)] : [];
}

export async function hover(
  subject: ConfigSubject,
  offset: number,
  isFolderTrusted: boolean,
): Promise<{ range: Range; markdown: string } | undefined> {
  const { file, members, definition, project } = subject;
  const hit = members
    .flatMap(({ path, value }) => {
      const isLeaf = typeof value !== 'object';
      const hasKey = typeof path.at(-1) === 'string';
      const parts = [...(hasKey ? ['key' as const] : []), ...(isLeaf ? ['value' as const] : [])];
      return parts.map((part) => ({ path, range: file.rangeOf(path, part) }));
    })
    .findLast(({ range }) => touches(range, offset));
  if (!hit) return undefined;
  // An item of a list is described, and takes effect, with its list.
  const firstIndex = hit.path.findIndex((key) => typeof key === 'number');
  const setting = firstIndex < 0 ? hit.path : hit.path.slice(0, firstIndex);
  const description = hit.path
    .map((_key, depth) => schemaAt(file.place.format, hit.path.slice(0, depth + 1))?.description)
    .findLast(Boolean);
  const winner = await winnerOver(subject);
  const lines = [
    ...(description ? [description] : []),
    ...(await aboutName(subject, offset)),
    ...(definition ? [] : await effectOf(subject, setting, isFolderTrusted)),
    ...(winner?.file ? [`Overridden by ${code(displayPath(project.top, winner.file.path))}.`] : []),
  ];
  return lines.length > 0 ? { range: hit.range, markdown: lines.join('\n\n') } : undefined;
}
