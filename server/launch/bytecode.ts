// Compiling is most of a short run, so what V8 compiled is kept. It suits only the same V8 and build.
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { Script } from 'node:vm';
import { BEFORE_FLAGS_CHANGE } from '../core/thrift.ts';
import { userFolder } from '../workspace/places.ts';

const HOUR_MS = 3_600_000;
const UNUSED_FOR_MS = 7 * 24 * HOUR_MS;

const ageOf = (file: string): number =>
  Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN);

function save(script: Script, file: string): void {
  const folder = dirname(file);
  const draft = `${file}.${process.pid}-${Date.now()}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // V8 checks the length of what it is given, but would run a file that a power cut left holes in.
    writeFileSync(draft, script.createCachedData(), { mode: 0o600, flush: true });
    renameSync(draft, file);
    for (const name of readdirSync(folder))
      if (ageOf(join(folder, name)) > UNUSED_FOR_MS) rmSync(join(folder, name));
  } catch {
    // A full or read-only home costs only time.
  }
}

/** It is code, so it stays in the folder that the sandbox hides, and never in a project. */
function ownFile(name: string): string | undefined {
  try {
    const file = join(userFolder(), 'bytecode', name);
    return isAbsolute(file) ? file : undefined;
  } catch {
    // A container's user may have no home.
    return undefined;
  }
}

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    // It is missing, or a run under sudo left it as root's.
    return undefined;
  }
}

/**
 * The build leaves bytecode beside the bundle for its own Node. Any other Node keeps some in the
 * home folder, and adds to it at most hourly, so that it comes to hold what this person runs.
 */
export function compile(bundle: string, build: string): Script {
  const name = `${build}-${process.versions.v8}-${process.platform}-${process.arch}.bytecode`;
  const own = ownFile(name);
  const kept = own === undefined ? undefined : read(own);
  const cachedData = kept ?? read(join(dirname(bundle), name));
  const script = new Script(readFileSync(bundle, 'utf8'), { filename: bundle, cachedData });
  if (own && (!cachedData || script.cachedDataRejected || (kept && ageOf(own) > HOUR_MS))) {
    const saveOnce = (): void => {
      process.off('exit', saveOnce);
      save(script, own);
    };
    process.on('exit', saveOnce).once(BEFORE_FLAGS_CHANGE, saveOnce);
  }
  return script;
}
