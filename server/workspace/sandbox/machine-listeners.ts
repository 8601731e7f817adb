// What listens on the machine's loopback, according to Linux.
import { createReadStream } from 'node:fs';
import type { Address } from './listener-source.ts';

/** For each way that /proc writes a listener's address, the loopback addresses that reach it. */
const REACHED_AT: Record<string, string[]> = {
  '0100007F': ['127.0.0.1'],
  '00000000': ['127.0.0.1'],
  '0000000000000000FFFF00000100007F': ['127.0.0.1'],
  '00000000000000000000000001000000': ['::1'],
  '00000000000000000000000000000000': ['127.0.0.1', '::1'],
};

const CONNECTION = /: \w+:\w+ \w+:\w+ (?!0A)\w\w /;

/** Listeners come first. The rest is slow to read, and grows with the machine's memory. */
async function startOfTable(name: string): Promise<string> {
  let table = '';
  const options = { encoding: 'latin1', highWaterMark: 256 } as const;
  for await (const piece of createReadStream(`/proc/net/${name}`, options)) {
    table += piece;
    if (CONNECTION.test(table)) break;
  }
  return table;
}

export async function machineListeners(): Promise<Address[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => startOfTable(name).catch(() => '')),
  );
  return [...tables.join('').matchAll(/: (\w+):(\w+) \w+:0000 0A /g)].flatMap(
    ([, address = '', port = '']) =>
      (REACHED_AT[address] ?? []).map((host) => ({ host, port: Number.parseInt(port, 16) })),
  );
}
