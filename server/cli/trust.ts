import { approveSetup, loadSetup } from '../runtime/setup.ts';
import type { Arguments } from './arguments.ts';
import { commandHost } from './host.ts';
import { printJson } from './report.ts';
import { inert } from './terminal.ts';

export async function trustFolder({ json }: Arguments): Promise<number> {
  const setup = await loadSetup(await commandHost());
  await approveSetup(setup);
  const [folder] = setup.folders;
  const approved = setup.unapproved.map(({ description }) => description);
  if (json) printJson({ folder, approved });
  else process.stdout.write(inert(`${[`Trusted ${folder}`, ...approved].join('\n  ')}\n`));
  return 0;
}
