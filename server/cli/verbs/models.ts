// `oxagen models`: the models that run on this device.
import { setConfig } from '../../config/set.ts';
import { weightsNamed } from '../../models/device/store.ts';
import { routeTo } from '../../models/route.ts';
import {
  type DownloadProgress,
  describeOffer,
  formatSize,
  isOnDevice,
  ON_DEVICE,
} from '../../protocol/device.ts';
import { slugOf } from '../../protocol/model-names.ts';
import {
  listModels,
  offerModel,
  pullModel,
  removeModel,
  useModel,
} from '../../runtime/models/device-models.ts';
import { loadSetup, type Setup } from '../../runtime/setup.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { INTERRUPTED, interruptions } from '../interruptions.ts';
import { printJson } from '../output.ts';
import { confirm, hasTerminal, inert, tell } from '../terminal.ts';

/** A terminal gets each percent on one line, and a log every tenth on a line of its own. */
function progressTeller(): (progress: DownloadProgress) => void {
  const step = process.stderr.isTTY ? 1 : 10;
  let last = '';
  return ({ label, doneBytes = 0, totalBytes }) => {
    const percent = totalBytes && Math.floor((doneBytes / totalBytes) * (100 / step)) * step;
    const line = totalBytes ? `${label}: ${percent}% of ${formatSize(totalBytes)}` : `${label}…`;
    if (line === last) return;
    if (process.stderr.isTTY && totalBytes && last.startsWith(label))
      process.stderr.write('\x1b[F');
    tell(line);
    last = line;
  };
}

/** Gives an exit status, which is 1 when the person says no. */
export async function pullInTerminal(
  setup: Setup,
  name: string | undefined,
  asks: boolean,
): Promise<number> {
  const signal = interruptions();
  try {
    const offer = await offerModel(setup, name, signal);
    if (offer) tell(describeOffer(offer));
    if (offer && asks && !(await confirm('Download it?', signal)))
      return signal.aborted ? INTERRUPTED : 1;
    await pullModel(setup, offer, progressTeller(), signal);
    return 0;
  } catch (error) {
    if (!signal.aborted) throw error;
    tell('Stopped. Pull again to go on from here.');
    return INTERRUPTED;
  }
}

async function list(setup: Setup, { json }: Arguments): Promise<number> {
  const { models, problem } = await listModels(setup);
  if (json) {
    printJson(models);
    return 0;
  }
  const width = Math.max(...models.map(({ id }) => id.length));
  for (const { id, bytes, licence, status } of models)
    console.log(
      inert(
        `${id.padEnd(width)}  ${status.padEnd(9)}  ${formatSize(bytes).padStart(7)}  ${licence}`,
      ),
    );
  const auto = models.find(({ reason }) => reason);
  console.log(auto ? `\nauto is ${auto.id}. ${auto.reason}` : `\n${problem?.message}`);
  return 0;
}

/** A NAME may also be given as the model that it is printed as. */
const withoutVendor = (given: string, { access }: Setup): string =>
  isOnDevice(given) ? given.slice(ON_DEVICE.length + 1) || access.device.modelId || 'auto' : given;

async function use(setup: Setup, given: string): Promise<string> {
  const name = withoutVendor(given, setup);
  const isCloud =
    !isOnDevice(given) &&
    !/^hf[:.]|GGUF/i.test(name) &&
    slugOf(name) !== undefined &&
    !weightsNamed(setup.access.device, name);
  const model = isCloud ? routeTo(name, setup.access).slug : await useModel(setup, name);
  await setConfig('runtime.coordinator', isCloud ? model : ON_DEVICE);
  return model;
}

export async function modelsVerb(args: Arguments): Promise<number> {
  const [action = 'list', given, ...excess] = args.words;
  const setup = await loadSetup(await commandHost(args));
  const name = given && withoutVendor(given, setup);
  const done = (text: string, result: object): number => {
    if (args.json) printJson(result);
    else console.log(inert(text));
    return 0;
  };
  if (action === 'list' && name === undefined) return list(setup, args);
  if (action === 'pull' && excess.length === 0) {
    const status = await pullInTerminal(setup, name, hasTerminal() && !args.yes);
    if (status !== 0) return status;
    const { slug: model } = routeTo(name ? `${ON_DEVICE}/${name}` : ON_DEVICE, setup.access);
    return done(`${model} is ready.`, { model });
  }
  if (name === undefined || excess.length > 0 || !['use', 'remove'].includes(action))
    throw usageFailure(
      'Give one of: models list, models pull [NAME], models use NAME, models remove NAME.',
    );
  if (action === 'remove')
    return removeModel(setup, name).then(() => done(`Removed ${name}.`, { removed: name }));
  const model = await use(setup, given ?? name);
  return done(`${model} now plans and judges.`, { model });
}
