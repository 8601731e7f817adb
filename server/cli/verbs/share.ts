import { conversationsByAge, readConversation } from '../../history/store.ts';
import { loadSetup } from '../../runtime/setup.ts';
import { storePage } from '../../runtime/share.ts';
import { usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import type { Verb } from '../verbs.ts';

export const shareVerb: Verb = async (args) => {
  if (args.words.length > 1) throw usageFailure('Use: oxagen share [ID]');
  const host = await commandHost(args);
  const { root } = host;
  const id = args.words[0] ?? args.resume ?? (await conversationsByAge(root))[0]?.id;
  if (id === undefined) throw usageFailure(`There is no conversation in ${root}.`);
  const { entries } = await readConversation(root, id);
  const file = await storePage(await loadSetup(host), { root, id, entries });
  if (args.json) printJson({ file });
  else printLines([file]);
  return 0;
};
