// Listing, pulling, choosing and removing on-device models, for the command and the editor alike.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setConfig } from '../../config/set.ts';
import { Failure, problemOf } from '../../core/failure.ts';
import { bytesOf, CATALOGUE, type CatalogueEntry } from '../../models/device/catalogue.ts';
import { type Choice, choose, preferenceOf } from '../../models/device/choose.ts';
import type { Transfer } from '../../models/device/download.ts';
import { installRuntime } from '../../models/device/install-runtime.ts';
import { thisMachine } from '../../models/device/machine.ts';
import { type PlannedPull, planPull, pull, removeWeights } from '../../models/device/pull.ts';
import { allWeights, isLocalFile, weightsNamed } from '../../models/device/store.ts';
import { requireIntact } from '../../models/device/verify.ts';
import { routeTo } from '../../models/route.ts';
import { type DeviceModel, type DownloadProgress, ON_DEVICE } from '../../protocol/device.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { Setup } from '../setup.ts';

const transferOf = ({ network }: Setup, signal: AbortSignal): Transfer => ({
  network,
  signal,
  token: network.env.HF_TOKEN,
});

/** `problem` says why `auto` has nothing for this machine. */
export async function listModels({
  access: { device },
}: Setup): Promise<{ models: DeviceModel[]; problem?: Problem }> {
  const machine = await thisMachine();
  const attempt = (only?: CatalogueEntry): Choice | Problem => {
    try {
      return choose(machine, preferenceOf(device), only);
    } catch (error) {
      return problemOf(error);
    }
  };
  const auto = attempt();
  const reasonFor = (id: string): string | undefined =>
    'entry' in auto && auto.entry.id === id ? auto.reason : undefined;
  const used = weightsNamed(device)?.id;
  const installed = allWeights(device).map(
    ({ id, path, record }): DeviceModel => ({
      id,
      bytes: record?.files.reduce((sum, { bytes }) => sum + bytes, 0) ?? statSync(path).size,
      licence: record?.licence ?? 'your own file',
      status: id === used ? 'in-use' : 'installed',
      reason: reasonFor(id),
    }),
  );
  const others = CATALOGUE.filter(({ id }) => !installed.some((model) => model.id === id)).map(
    (entry): DeviceModel => {
      const { id, licence, billions } = entry;
      const choice = attempt(entry);
      return 'entry' in choice
        ? { id, licence, bytes: choice.bytes, status: 'available', reason: reasonFor(id) }
        : { id, licence, bytes: bytesOf(billions, 'q4'), status: 'too-large' };
    },
  );
  return { models: [...installed, ...others], problem: 'entry' in auto ? undefined : auto };
}

/** Undefined when the weights are here and sound. With no name, those that the settings ask for. */
export async function offerModel(
  setup: Setup,
  name: string | undefined,
  signal: AbortSignal,
): Promise<PlannedPull | undefined> {
  const { device } = setup.access;
  const wanted = name || device.modelId || 'auto';
  const here = weightsNamed(device, wanted);
  if (!here && isLocalFile(wanted))
    throw new Failure({
      code: 'usage',
      message: `There is no file ${wanted}.`,
      hint: 'For one on Hugging Face, put hf: before its name.',
    });
  const isSound =
    here &&
    (await requireIntact(device, here, signal).then(
      () => true,
      () => false,
    ));
  return isSound
    ? undefined
    : planPull(here?.record?.name ?? wanted, device, transferOf(setup, signal));
}

/** The runtime comes first: it is small, and weights are no use without it. */
export async function pullModel(
  setup: Setup,
  offer: PlannedPull | undefined,
  onProgress: (progress: DownloadProgress) => void,
  signal: AbortSignal,
): Promise<void> {
  const transfer = transferOf(setup, signal);
  await installRuntime(transfer, onProgress);
  if (offer) await pull(offer, setup.access.device, transfer, onProgress);
}

/** Makes it the on-device model, and gives its slug. */
export async function useModel({ access }: Setup, name: string): Promise<string> {
  const { slug } = routeTo(`${ON_DEVICE}/${name}`, access);
  const weights = weightsNamed(access.device, name);
  const modelId = weights && !weights.record ? resolve(weights.path) : name;
  await setConfig('runtime.onDevice.modelId', modelId);
  return slug;
}

export async function removeModel({ access: { device } }: Setup, name: string): Promise<void> {
  const weights = weightsNamed(device, name);
  const isOwn = weights !== undefined && !weights.record;
  if (!isOwn && (await removeWeights(device, weights?.id ?? name))) return;
  const message = isOwn
    ? `${weights.path} is your own file, so it stays.`
    : `No model named "${name}" was downloaded.`;
  throw new Failure({ code: 'usage', message, hint: '"oxagen models list" shows what is here.' });
}
