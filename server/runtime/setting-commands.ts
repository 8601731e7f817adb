// With no argument a setting command tells the value in effect. With one it saves it first.

import { configPlace, ownPlace, setValue, unsetValue } from '../config/edit.ts';
import { layersSetting } from '../config/layers.ts';
import { memberAt } from '../config/schema.ts';
import { settingFromText } from '../config/variables.ts';
import { Failure } from '../core/failure.ts';
import { displayPath } from '../core/paths.ts';
import { reachableModels, routeTo } from '../models/route.ts';
import { isOnDevice, ON_DEVICE } from '../protocol/device.ts';
import { isMemoryCommand, type MemoryCommand } from '../protocol/memory.ts';
import { siblingOf } from '../protocol/model-names.ts';
import { SETTING_COMMANDS, type SettingCommand } from '../protocol/setting-commands.ts';
import { type Host, loadSetup, type Setup } from './setup.ts';

const KEYS: Record<Exclude<SettingCommand, MemoryCommand>, [string, ...string[]]> = {
  'worker-model': ['workerModel'],
  'judge-model': ['judgeModel'],
  'triage-model': ['triageModel'],
  coordinator: ['runtime.coordinator'],
  pipeline: ['pipeline'],
  budget: ['costCeiling', 'maxSteps', 'maxQueryDuration'],
};
const BUDGET_KEYS = new Map([
  ['steps', 'maxSteps'],
  ['time', 'maxQueryDuration'],
]);
const WHEN_UNSET: Record<string, string> = {
  workerModel: 'routes and the model setting choose',
  judgeModel: 'another model of the worker’s provider judges',
  triageModel: 'the small model of the worker’s provider plans',
  'runtime.coordinator':
    'it is the on-device model if there is one, and else the worker’s small one',
  maxQueryDuration: 'only an unattended turn has a limit, of an hour',
};

function describe({ settings, layers, folders }: Setup, key: string): string {
  const [layer] = layersSetting(layers, key.split('.'));
  if (!layer) return `${key} is not set, so ${WHEN_UNSET[key]}.`;
  const { variable, file } = layer.originOf(key.split('.'));
  const source = variable ?? (file && displayPath(folders[0] ?? '', file));
  const value = memberAt(settings, key.split('.'));
  const shown = typeof value === 'boolean' ? (value ? 'on' : 'off') : value;
  return `${key} is ${shown}${source ? `, from ${source}` : ' by default'}.`;
}

function misuse(name: SettingCommand, argument: string): Failure {
  return new Failure({
    code: 'usage',
    message: `/${name} doesn’t take “${argument.slice(0, 80)}”.`,
    hint: `Write it as /${name} ${SETTING_COMMANDS[name].argumentHint}`,
  });
}

function modelMeant(text: string, { access }: Setup): string {
  const name = text === 'local' ? ON_DEVICE : text;
  if (name !== 'remote') {
    const { slug } = routeTo(name, access);
    return name === ON_DEVICE ? name : slug;
  }
  const cloud = reachableModels(access).find((slug) => !isOnDevice(slug));
  return routeTo(cloud ? (siblingOf(cloud, 'simple') ?? cloud) : 'haiku', access).slug;
}

const withoutDollar = (amount: string): string => amount.replace(/^\$/, '');

/** A price is the same in every project, so it goes to the user's file. */
async function savePrice({ access }: Setup, words: string[]): Promise<string> {
  const [model = '', ...amounts] = words;
  const [input = Number.NaN, output = Number.NaN] = amounts.map(withoutDollar).map(Number);
  if (amounts.length !== 2 || !(input >= 0 && output >= 0 && Number.isFinite(input + output)))
    throw misuse('budget', `price ${words.join(' ')}`);
  const { slug } = routeTo(model, access);
  await setValue(ownPlace('user', ''), ['prices', slug], { input, output });
  return `${slug} costs $${input} for a million input tokens, and $${output} for a million output tokens.`;
}

export async function runSettingCommand(
  host: Host,
  name: SettingCommand,
  argument: string,
): Promise<string> {
  if (isMemoryCommand(name))
    return (await import('./memory/commands.ts')).runMemoryCommand(host, name, argument);
  const setup = await loadSetup(host);
  const words = argument.split(/\s+/).filter(Boolean);
  const [first = 'status', ...rest] = words;
  if (first === 'status') return KEYS[name].map((key) => describe(setup, key)).join('\n');
  if (name === 'budget' && first === 'price') return savePrice(setup, rest);

  const named = name === 'budget' ? BUDGET_KEYS.get(first) : undefined;
  const [text, ...excess] = named ? rest : words;
  if (text === undefined || excess.length > 0) throw misuse(name, argument);
  const key = named ?? KEYS[name][0];
  const [project] = setup.folders;
  const own = project === undefined ? ownPlace('user', '') : ownPlace('local', project);
  // It belongs to this machine, and in a project’s file it would wait for approval.
  const place = name === 'coordinator' ? configPlace() : own;
  if (text === 'default') {
    await unsetValue(place, key.split('.'));
    return describe(await loadSetup(host), key);
  }
  // Throws for a model that there is no key for.
  const typed = /model|coordinator/.test(name) ? modelMeant(text, setup) : withoutDollar(text);
  const value = memberAt(await settingFromText(key.split('.'), typed, key), key.split('.'));
  await setValue(place, key.split('.'), value);
  const after = await loadSetup(host);
  const isInEffect = memberAt(after.settings, key.split('.')) === value;
  return `${isInEffect ? '' : 'Your choice is saved, but '}${describe(after, key)}`;
}
