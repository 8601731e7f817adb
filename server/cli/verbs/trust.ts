import { readEverything } from '../../runtime/assemble.ts';
import { loadSetup } from '../../runtime/setup.ts';
import { usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';

export const trustVerb: Verb = async (args) => {
  if (args.words.length > 0)
    throw usageFailure('"oxagen trust" takes no words. Put a prompt in quotes.');
  const setup = await loadSetup(await commandHost({ ...args, trust: false }));
  await readEverything(setup);
  await setup.trust.approve(true);
  const [folder] = setup.folders;
  const approved = setup.trust.unapproved.map(({ description }) => description);
  if (args.json) printJson({ folder, approved });
  else printLines([`Trusted ${folder}`, ...approved.map((item) => `  ${item}`)]);
  return 0;
};
