// The weights on this machine: a folder for each model, with a record of what was downloaded.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { readableNamesIn } from '../../workspace/look-up.ts';
import { userFolder } from '../../workspace/places.ts';
import { refuseNewer } from '../../workspace/stored-format.ts';
import { CATALOGUE, type Quantization } from './catalogue.ts';

/** The setting `runtime.onDevice`. */
export interface DeviceSettings {
  autoDownload?: boolean;
  modelId?: string;
  cacheDir?: string;
  verifyChecksum?: boolean;
  quantizationPreference?: Quantization[];
}

export interface StoredFile {
  name: string;
  bytes: number;
  sha256: string;
  /** Its times and size when it was last found to have that checksum. */
  checkedAs?: string;
}

/** A stored format: see docs/storage.md. It is written last, so a model that has one is whole. */
export interface WeightsRecord {
  format: 1;
  /** What it was pulled as. */
  name: string;
  licence: string;
  files: StoredFile[];
}

export interface Weights {
  id: string;
  /** Of the first file. The runtime finds the others. */
  path: string;
  /** Absent for a file of the person's own. */
  record?: WeightsRecord;
}

export const RECORD_NAME = 'weights.json';
const WEIGHTS_FORMAT = 1;

const fullPath = (path: string): string => resolve(path.replace(/^~(?=$|[/\\])/, homedir()));

export const cacheFolder = ({ cacheDir }: DeviceSettings): string =>
  cacheDir ? fullPath(cacheDir) : join(userFolder(), 'models');

export const isLocalFile = (name: string): boolean =>
  /\.gguf$/i.test(name) && !/^(hf:|hf\.co\/|https?:)/.test(name);

/** The name of a model's folder, and of the model in a slug. */
export const idOf = (name: string): string =>
  (isLocalFile(name) ? basename(name) : name)
    .toLowerCase()
    .replace(/^(hf:|hf\.co\/|https?:\/\/[^/]+\/)|\.gguf(\?.*)?$|(resolve|blob)\/main\//g, '')
    .replace(/[^\w.]+/g, '-')
    .replace(/^[.-]+/, '');

export function storedWeights(settings: DeviceSettings, id: string): Weights | undefined {
  const folder = join(cacheFolder(settings), id);
  try {
    const record: WeightsRecord = JSON.parse(readFileSync(join(folder, RECORD_NAME), 'utf8'));
    const [first] = record.format === WEIGHTS_FORMAT ? record.files : [];
    return first && { id, path: join(folder, first.name), record };
  } catch {
    // Not whole yet, or not one of ours.
    return undefined;
  }
}

export function refuseNewerWeights(settings: DeviceSettings, id: string): void {
  refuseNewer(join(cacheFolder(settings), id, RECORD_NAME), WEIGHTS_FORMAT);
}

function ownFile(name: string): Weights | undefined {
  const path = fullPath(name);
  return existsSync(path) ? { id: idOf(name), path } : undefined;
}

/** The best first. */
export function allWeights(settings: DeviceSettings): Weights[] {
  const { modelId = '' } = settings;
  const ids = readableNamesIn(cacheFolder(settings));
  const ranked = new Set([
    ...CATALOGUE.map(({ id }) => id).filter((id) => ids.includes(id)),
    ...ids,
  ]);
  const own = isLocalFile(modelId) ? ownFile(modelId) : undefined;
  return [own, ...[...ranked].map((id) => storedWeights(settings, id))].filter(
    (weights) => weights !== undefined,
  );
}

/** With no name, those that `modelId` asks for. */
export function weightsNamed(
  settings: DeviceSettings,
  name = settings.modelId ?? 'auto',
): Weights | undefined {
  if (isLocalFile(name)) return ownFile(name);
  return allWeights(settings).find(({ id }) => name === 'auto' || id === idOf(name));
}
