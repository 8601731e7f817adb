import assert from 'node:assert/strict';
import { matchingCommands, pendingHint } from '../../webview/composer/slash-commands.ts';

const COMMANDS = [
  { name: 'git:review' },
  { name: 'reviewer' },
  { name: 'review', argumentHint: '[file]' },
  { name: 'review-quietly', hidden: true },
];
const namesFor = (draft) => matchingCommands(draft, COMMANDS).map(({ name }) => name);

describe('the slash menu', () => {
  it('puts the whole name first, then names that start so, and leaves out hidden ones', () => {
    assert.deepEqual(namesFor('/Review'), ['review', 'reviewer', 'git:review']);
  });

  it('offers nothing once the name is over, or for a path', () => {
    assert.deepEqual(['/review ', 'a /review', '/usr/bin', ''].flatMap(namesFor), []);
  });

  it('hints at the arguments until they are begun', () => {
    assert.equal(pendingHint('/review ', COMMANDS), '[file]');
    assert.equal(pendingHint('/review a', COMMANDS), undefined);
  });
});
