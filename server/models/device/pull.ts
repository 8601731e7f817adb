// Gets a model's weights: first what that would take, for the person to agree to, and then them.
import { mkdir, readdir, rename, rm, statfs } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { codeOf, Failure, messageOf, undefinedIfMissing } from '../../core/failure.ts';
import { type DownloadProgress, formatSize, type Offer } from '../../protocol/device.ts';
import { tryLock } from '../../workspace/lock.ts';
import { CATALOGUE, QUANTIZATIONS } from './catalogue.ts';
import { choose, fits, preferenceOf, requireMemory } from './choose.ts';
import { download, sha256Of, sizeOnDisk, type Transfer } from './download.ts';
import { listRepository, modelsAmong, type RemoteFile, referenceOf } from './hub.ts';
import { thisMachine } from './machine.ts';
import {
  cacheFolder,
  type DeviceSettings,
  idOf,
  RECORD_NAME,
  refuseNewerWeights,
  type StoredFile,
  storedWeights,
} from './store.ts';
import { fingerprintOf, writeRecord } from './verify.ts';

const SPARE_DISK_BYTES = 200 * 2 ** 20;
const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'ENOSPC', 'EDQUOT'];

export interface PlannedPull extends Offer {
  files: RemoteFile[];
}

const totalOf = (files: { bytes: number }[]): number =>
  files.reduce((sum, { bytes }) => sum + bytes, 0);

const unknown = (message: string): Failure =>
  new Failure({
    code: 'unknown-model',
    message,
    hint: '"oxagen models list" shows the names. Others are hf:owner/repository:Q4_K_M, or a .gguf file.',
  });

export async function planPull(
  name: string,
  settings: DeviceSettings,
  transfer: Transfer,
): Promise<PlannedPull> {
  const machine = await thisMachine();
  const preference = preferenceOf(settings);
  const entry = CATALOGUE.find(({ id }) => id === name.toLowerCase());
  const choice = entry || name === 'auto' ? choose(machine, preference, entry) : undefined;
  const reference = referenceOf(choice ? choice.entry.repository : name);
  if (!reference) throw unknown(`"${name}" is not a model that can be pulled.`);

  const { licence, files: all } = await listRepository(reference, transfer);
  // A publisher may lack the chosen quantization, and then a smaller one will do.
  const acceptable = choice
    ? preference.slice(preference.indexOf(choice.quantization))
    : preference;
  const isExact = reference.file ?? reference.quantization;
  const wanted = isExact
    ? [reference]
    : acceptable.map((key) => ({ quantization: QUANTIZATIONS[key].name }));
  const models = wanted.flatMap((each) => modelsAmong(all, each));
  const files = models.find((parts) => fits(totalOf(parts), machine)) ?? models.at(-1);
  if (!files)
    throw unknown(
      `${reference.repository} has no GGUF file for ${isExact ?? acceptable.join(', ')}.`,
    );
  const id = choice?.entry.id ?? idOf(name);
  requireMemory(id, totalOf(files), machine);
  const source = `${reference.repository}/${files[0]?.path}`;
  return {
    id,
    name: choice ? id : name,
    source,
    licence,
    bytes: totalOf(files),
    reason: choice?.reason,
    files,
  };
}

async function requireDisk(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bytes === 0 || bavail * bsize >= bytes + SPARE_DISK_BYTES) return;
  throw new Failure({
    code: 'disk',
    message: `The download needs ${formatSize(bytes + SPARE_DISK_BYTES)} in ${folder}, and ${formatSize(bavail * bsize)} is free.`,
    hint: 'Free some space, or set runtime.onDevice.cacheDir to another disk.',
  });
}

async function store(
  { id, name: pulledAs, licence, files, bytes: totalBytes }: PlannedPull,
  settings: DeviceSettings,
  transfer: Transfer,
  onProgress: (progress: DownloadProgress) => void,
): Promise<void> {
  const folder = join(cacheFolder(settings), id);
  refuseNewerWeights(settings, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = tryLock(join(folder, 'lock'));
  if (!unlock)
    throw new Failure({
      code: 'busy',
      message: `${id} is being downloaded already.`,
      hint: 'Wait for that to finish.',
    });
  try {
    const pinned = storedWeights(settings, id)?.record?.files ?? [];
    // The checksum in its name keeps a part from being continued with a newer file's bytes.
    const partOf = ({ path, sha256 = '' }: RemoteFile): string =>
      join(folder, `${posix.basename(path)}.${sha256.slice(0, 12).replace(/\W/g, '')}.part`);
    const arrived = await Promise.all(files.map((file) => sizeOnDisk(partOf(file))));
    await requireDisk(folder, totalBytes - totalOf(arrived.map((bytes) => ({ bytes }))));

    const stored: StoredFile[] = [];
    for (const file of files) {
      const [name, part, before] = [posix.basename(file.path), partOf(file), totalOf(stored)];
      await download(file, part, transfer, (done) =>
        onProgress({ label: `Downloading ${id}`, doneBytes: before + done, totalBytes }),
      );
      onProgress({ label: `Checking ${name}` });
      const sha256 = await sha256Of(part, transfer.signal);
      const expected = file.sha256 ?? pinned.find((each) => each.name === name)?.sha256 ?? sha256;
      if (sha256 !== expected && settings.verifyChecksum !== false) {
        await rm(part);
        throw new Failure({
          code: 'corrupt-weights',
          message: `${name} does not match ${file.sha256 ? 'its publisher’s checksum' : 'the checksum of its first download'}, so it was deleted.`,
          hint: 'Pull again. If that fails too, something on the way is changing the file.',
        });
      }
      stored.push({ name, bytes: file.bytes, sha256 });
    }
    for (const [index, file] of stored.entries()) {
      await rename(partOf(files[index] as RemoteFile), join(folder, file.name));
      file.checkedAs = await fingerprintOf(join(folder, file.name));
    }
    await writeRecord(folder, { format: 1, name: pulledAs, licence, files: stored });
    for (const name of await readdir(folder)) {
      const isOurs = name.endsWith('.part') || pinned.some((file) => file.name === name);
      if (isOurs && !stored.some((file) => file.name === name)) await rm(join(folder, name));
    }
  } finally {
    unlock();
  }
}

export const pull: typeof store = (planned, settings, ...rest) =>
  store(planned, settings, ...rest).catch((error) => {
    if (!UNWRITABLE.includes(String(codeOf(error)))) throw error;
    throw new Failure({
      code: 'disk',
      message: `Weights can’t be written in ${cacheFolder(settings)} (${messageOf(error)}).`,
      hint: 'Set runtime.onDevice.cacheDir to a folder that you can write in.',
    });
  });

/** The cache folder may be one that holds other things too. False when there was nothing of ours. */
export async function removeWeights(settings: DeviceSettings, name: string): Promise<boolean> {
  const id = idOf(name);
  const folder = join(cacheFolder(settings), id);
  refuseNewerWeights(settings, id);
  const names = (id && (await readdir(folder).catch(undefinedIfMissing))) || [];
  const stored = storedWeights(settings, id)?.record?.files.map((file) => file.name);
  const ours = names.filter(
    (each) =>
      /\.gguf\.\w*\.part$/.test(each) || stored?.includes(each) || (stored && each === RECORD_NAME),
  );
  for (const each of ours) await rm(join(folder, each));
  if (id && ours.length === names.length) await rm(folder, { recursive: true, force: true });
  return ours.length > 0;
}
