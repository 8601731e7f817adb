import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';

/** Each holds for all that is under the path, until a deeper one says otherwise. */
export type Access = Map<string, 'writable' | 'read-only' | 'hidden'>;

export interface Launch {
  /** What goes before the program and its arguments. */
  prefix: string[];
  env: Environment;
}

/** One operating system's way to confine a command. */
export interface Confinement {
  name: string;
  launch(access: Access, env: Environment): Promise<Launch>;
  /** Makes the gateway reachable for commands, and gives its port. */
  connect(): Promise<number>;
}

/** Every copy of a program on PATH, in order. */
export function programsNamed(name: string, env: Environment): string[] {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).filter(existsSync);
}
