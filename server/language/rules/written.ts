// A file's rules as the engine compiles them, among those of the other files.
import { failureOf } from '../../config/config-file.ts';
import { type Definition, globList } from '../../config/definitions/definition.ts';
import { translate } from '../../config/dialects.ts';
import type { KeyPath, Range } from '../../config/document.ts';
import { fileLayer, type Layer } from '../../config/layers.ts';
import { settingsPlaces } from '../../config/places.ts';
import { memberAt } from '../../config/schema.ts';
import { expandSettings } from '../../config/variables.ts';
import { type Effect, type Rule, splitRule } from '../../policy/rule.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { RuleBook } from '../../runtime/access/rules.ts';
import { narrowed } from '../members.ts';
import type { ConfigSubject } from '../subject.ts';

export interface WrittenRule {
  range: Range;
  label: string;
  /** A guard on a path is one rule for each tool that it binds. */
  rules: [Rule, ...Rule[]];
}

export interface Rules {
  book: RuleBook;
  /** The lists and guards first, and then the maps. */
  sources: RuleSource[];
  written: WrittenRule[];
}

const EFFECTS: Effect[] = ['deny', 'ask', 'allow'];

/** A run stops at text that is not a rule. Here it is reported, and the rest still counts. */
function readable(layer: Layer): Layer {
  const permissions = { ...layer.settings.permissions };
  for (const effect of EFFECTS) permissions[effect] &&= permissions[effect].filter(splitRule);
  return { ...layer, settings: { ...layer.settings, permissions } };
}

/** With the file as it is in the editor. */
function layersOf({ file, project, definition }: ConfigSubject): Layer[] {
  const { layers, folders, env } = project.configuration;
  if (definition) return layers;
  const own = fileLayer(file);
  const order = settingsPlaces(folders, env).map(({ path }) => path);
  const rank = (layer: Layer): number => order.indexOf(layer.file?.path ?? '');
  return [
    ...layers.filter((layer) => layer.file?.path !== file.path),
    { ...own, settings: expandSettings(own.settings, env, () => {}) },
  ].sort((a, b) => rank(a) - rank(b));
}

const alone = (rule: Rule, range: Range): WrittenRule => ({
  range,
  label: rule.text,
  rules: [rule],
});

function inLists({ file }: ConfigSubject, layers: Layer[], rules: Rule[]): WrittenRule[] {
  const { permissions } = layers.find((layer) => layer.file?.path === file.path)?.settings ?? {};
  const { sourceOf } = translate(file);
  return EFFECTS.flatMap((effect) => {
    const indexes = (permissions?.[effect] ?? []).flatMap((text, at) =>
      splitRule(text) ? at : [],
    );
    return rules
      .filter((rule) => rule.effect === effect)
      .map((rule, nth) => {
        const whole = file.rangeOf(sourceOf(['permissions', effect, indexes[nth] ?? 0]), 'value');
        return alone(rule, narrowed(file.text, whole, rule.text));
      });
  });
}

function inMaps({ file, definition }: ConfigSubject, rules: Rule[]): WrittenRule[] {
  const sourceOf = definition ? (path: KeyPath): KeyPath => path : translate(file).sourceOf;
  return rules.map((rule) => {
    const [, tool = '', glob] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.text) ?? [];
    const path = ['permission', tool, ...(glob === undefined ? ['*'] : [glob])];
    const exists = memberAt(file.value, sourceOf(path)) !== undefined;
    return alone(rule, file.rangeOf(sourceOf(exists ? path : path.slice(0, 2)), 'key'));
  });
}

function inGuards({ file }: ConfigSubject, { fields }: Definition, rules: Rule[]): WrittenRule[] {
  const guard = (key: string, label: string, own: Rule[]): WrittenRule[] => {
    const [first, ...rest] = own;
    const range = narrowed(file.text, file.rangeOf([key], 'value'), label);
    return first
      ? [{ range, label: own.map(({ text }) => text).join(', '), rules: [first, ...rest] }]
      : [];
  };
  const commands = [fields['guard-deny-command'] ?? []].flat();
  const paths = globList(fields['guard-deny-path']);
  if (commands.length + paths.length === 0)
    return rules.flatMap((rule) => guard('guard-tool', rule.text, [rule]));
  const having = (pattern: string, isCommand: boolean): Rule[] =>
    rules.filter(
      ({ text, tool }) => text.endsWith(`(${pattern})`) && (tool === 'Bash') === isCommand,
    );
  return [
    ...commands.flatMap((command) => guard('guard-deny-command', command, having(command, true))),
    ...paths.flatMap((path) => guard('guard-deny-path', path, having(path, false))),
  ];
}

function hasReadableGuards(book: RuleBook, rule: Definition): boolean {
  try {
    return book.guardsOf(rule).length > 0;
  } catch {
    return false;
  }
}

/** Undefined for a file with an error, because none of its rules is used. */
export async function rulesOf(subject: ConfigSubject): Promise<Rules | undefined> {
  const { file, project, definition } = subject;
  if (failureOf(file)) return undefined;
  const layers = layersOf(subject);
  // A rule book needs no keys or models, and a whole setup can't be had while a file is broken.
  const { configuration } = project;
  const setup = {
    ...configuration,
    shellEnv: configuration.env,
    layers: layers.map(readable),
    isFolderTrusted: true,
  };
  const book = await RuleBook.open(setup);
  const saved = await project.remember('guards', async () =>
    (await project.catalog('rule')).all.filter((rule) => hasReadableGuards(book, rule)),
  );
  const guards = saved.filter((rule) => rule.file?.path !== file.path);
  if (definition?.kind === 'rule' && hasReadableGuards(book, definition)) guards.push(definition);
  const agent =
    definition?.kind === 'agent'
      ? { ...definition, fields: { permission: definition.fields.permission } }
      : undefined;
  const sources = book.sources(guards, agent);
  const [listed = [], ...mapped] = sources.map(({ rules }) =>
    rules.filter((rule) => rule.file === file.path),
  );
  const written = [
    ...(definition ? inGuards(subject, definition, listed) : inLists(subject, layers, listed)),
    ...inMaps(subject, mapped.flat()),
  ];
  return { book, sources, written: written.sort((a, b) => a.range.start - b.range.start) };
}
