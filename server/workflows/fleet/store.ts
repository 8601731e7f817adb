// A fleet's folder, through which any window or terminal follows it and speaks to it.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { type FleetOrder, type FleetState, isOver } from '../../protocol/fleet.ts';
import { isLocked, tryLock } from '../../workspace/lock.ts';
import { dataFolder } from '../../workspace/places.ts';
import { safeWrite } from '../../workspace/safe-write.ts';
import { refuseNewer } from '../../workspace/stored-format.ts';

const FLEET_FORMAT = 1;

export const fleetsFolder = (root: string): string => join(dataFolder(root), 'fleets');
export const fleetFolder = (root: string, id: string): string => join(fleetsFolder(root), id);

/** Undefined for one that isn't written yet, or can't be read by this version. */
function readFleet(root: string, id: string): FleetState | undefined {
  try {
    const folder = fleetFolder(root, id);
    // In this order, one that ends in between is not taken for a crash.
    const isOwned = isLocked(join(folder, 'lock'));
    const { format, ...state } = JSON.parse(readFileSync(join(folder, 'state.json'), 'utf8'));
    if (format !== FLEET_FORMAT) return undefined;
    return state.status === 'running' && !isOwned ? { ...state, status: 'interrupted' } : state;
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function listFleets(root: string): FleetState[] {
  const ids = existsSync(fleetsFolder(root)) ? readdirSync(fleetsFolder(root)) : [];
  return ids.flatMap((id) => readFleet(root, id) ?? []).sort((a, b) => b.startedAt - a.startedAt);
}

/** With no id, the newest. */
export function fleetNamed(root: string, id?: string): FleetState {
  const found = id === undefined ? listFleets(root)[0] : /^\w+$/.test(id) && readFleet(root, id);
  if (found) return found;
  if (id !== undefined) refuseNewer(join(fleetFolder(root, id), 'state.json'), FLEET_FORMAT);
  const message = `There is no fleet ${id ?? 'yet'} in ${root}.`;
  throw new Failure({ code: 'usage', message, hint: 'oxagen fleet ls lists them.' });
}

export function sendOrder(root: string, id: string, order: FleetOrder): void {
  const { status, tasks } = fleetNamed(root, id);
  const task = tasks.find((each) => each.id === order.task);
  const refuse = (message: string): Failure =>
    new Failure({ code: 'usage', message, hint: 'oxagen fleet ls shows how each stands.' });
  if (status !== 'running') throw refuse(`The fleet ${id} is ${status}.`);
  if (order.task !== undefined && !task)
    throw refuse(`The fleet ${id} has no task "${order.task}".`);
  if (task && isOver(task)) throw refuse(`The task "${task.id}" is ${task.status}.`);
  appendFileSync(join(fleetFolder(root, id), 'orders.jsonl'), `${JSON.stringify(order)}\n`);
}

/** The right to run a fleet, which one process has at a time. */
export class OwnedFleet {
  private readonly folder: string;
  private readonly unlock: () => void;
  private stopListening = (): void => {};
  private writing: Promise<unknown> = Promise.resolve();
  private queued?: Promise<void>;

  constructor(
    root: string,
    readonly state: FleetState,
  ) {
    this.folder = fleetFolder(root, state.id);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const unlock = tryLock(join(this.folder, 'lock'));
    if (!unlock) {
      const hint = `Follow it with oxagen fleet watch ${state.id}.`;
      throw new Failure({ code: 'busy', message: `The fleet ${state.id} is running.`, hint });
    }
    this.unlock = unlock;
  }

  /** Call it before the first `save`, which is what lets others send orders. */
  listen(onOrder: (order: FleetOrder) => void): void {
    const file = join(this.folder, 'orders.jsonl');
    writeFileSync(file, '');
    let heard = 0;
    const watcher = watch(file, () => {
      const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(heard, -1) : [];
      heard += lines.length;
      for (const line of lines) onOrder(JSON.parse(line));
    });
    this.stopListening = () => watcher.close();
  }

  /** Resolves once the state as it is now is on disk. Calls that come together share one write. */
  save(): Promise<void> {
    this.queued ??= this.writing.then(() => {
      this.queued = undefined;
      const text = JSON.stringify({ format: FLEET_FORMAT, ...this.state });
      return safeWrite(join(this.folder, 'state.json'), text, 0o600);
    });
    this.writing = this.queued.catch(() => {});
    return this.queued;
  }

  async release(): Promise<void> {
    this.stopListening();
    await this.save().finally(this.unlock);
  }
}
