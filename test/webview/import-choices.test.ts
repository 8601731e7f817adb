import assert from 'node:assert/strict';
import {
  loadsOf,
  requestOf,
  reweighed,
  tallyOf,
  withFiles,
  withItem,
} from '../../webview/steering/import/choices.ts';

const item = (id, more) => ({
  id,
  line: Number(id),
  type: 'record',
  text: '12345678',
  selected: true,
  force: 'must',
  load: 'always',
  ...more,
});

function scanOf(hashOfB = 'b') {
  const files = [
    {
      path: 'a',
      hash: 'a',
      selected: true,
      items: [item('1'), item('2', { conflictsWith: { source: 'a:1', isPublished: false } })],
    },
    { path: 'b', hash: hashOfB, selected: false, items: [item('1'), item('2')] },
  ];
  const repository = { id: 'host/team/cart', source: { location: '/cart' }, files };
  const [a, b] = files.map((file) => ({ repository, file }));
  return { scan: { repositories: [repository], offersCleanup: false }, a, b };
}

describe('the choices of an import', () => {
  const { scan, a, b } = scanOf();
  const none = new Map();

  it('count always-on tokens, and the ticked conflicts that have no choice', () => {
    const tallyWith = (change) => tallyOf(scan, withItem(none, a, '2', change));
    assert.deepEqual(tallyOf(scan, none), { files: 1, items: 2, tokens: 4, undecided: 1 });
    assert.deepEqual(tallyWith({ resolution: 'keep' }), {
      files: 1,
      items: 1,
      tokens: 2,
      undecided: 0,
    });
    assert.equal(tallyWith({ resolution: 'both', text: '日本語です' }).tokens, 6);
    assert.equal(tallyWith({ resolution: 'replace', text: '1234' }).tokens, 1);
    assert.equal(tallyWith({ load: 'mention' }).tokens, 2);
    assert.equal(tallyWith({ selected: false }).undecided, 0);
    assert.equal(tallyOf(scan, withFiles(none, [a], false)).undecided, 0);
  });

  it('need no choice for a conflict whose other side is unticked', () => {
    assert.equal(tallyOf(scan, withItem(none, a, '1', { selected: false })).undecided, 0);
  });

  it('tick a file with its item, and not its other items', () => {
    const { files, items } = tallyOf(scan, withItem(none, b, '2', { selected: true }));
    assert.deepEqual([files, items], [2, 3]);
  });

  it('outlast a new scan only on files that are unchanged', () => {
    const choices = withFiles(withItem(none, a, '2', { resolution: 'replace' }), [b], true);
    const { repositories, cleanup } = requestOf(scanOf('changed').scan, choices, true);
    assert.deepEqual(repositories[0].files, [
      { path: 'a', hash: 'a', selected: true, items: { 2: { resolution: 'replace' } } },
      { path: 'b', hash: 'changed', selected: false },
    ]);
    assert.equal(cleanup, false);
  });

  it('offer no load under which a record would never arrive', () => {
    assert.deepEqual(loadsOf(item('1', { force: 'may' })), ['relevant', 'mention']);
    assert.ok(loadsOf(item('1', { appliesTo: ['src/**'] })).includes('match'));
    assert.deepEqual(reweighed(item('1'), { force: 'info' }), { force: 'info', load: 'relevant' });
  });
});
