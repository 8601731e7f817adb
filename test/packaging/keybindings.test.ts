// An extension's keys win over VS Code's own, and the start of a chord swallows that key.
import assert from 'node:assert/strict';
import manifest from '../../package.json' with { type: 'json' };

/** Which keys apply while changes await review. A name that `context` lacks is false. */
function keysWith(context) {
  const values = { 'oxagen.hasChanges': true, ...context };
  const holds = (when) =>
    new Function(
      `return ${when
        .replace('resourcePath in oxagen.changedPaths', 'oxagen.hasChanges')
        .replace(/([\w.]+)(?: != ([\w.]+))?/g, (_all, name, other) =>
          other ? values[name] !== other : values[name] === true,
        )}`,
    )();
  return manifest.contributes.keybindings
    .filter(({ when }) => !when || holds(when))
    .map(({ key }) => key);
}

describe('the keys', () => {
  it('leave Cmd+K to clear the terminal and the debug console on macOS', () => {
    assert.deepEqual(keysWith({ isMac: true, terminalFocus: true }), []);
    assert.deepEqual(keysWith({ isMac: true, focusedView: 'workbench.panel.repl.view' }), []);
    assert.ok(keysWith({ isMac: true }).includes('ctrl+k ctrl+g'));
    assert.deepEqual(keysWith({ terminalFocus: true }), ['ctrl+k ctrl+g']);
  });

  it('leave New File and New Window alone in a browser on Windows', () => {
    const undoing = (context) =>
      keysWith({ editorTextFocus: true, ...context }).filter((key) => / (shift\+)?[nx]$/.test(key));
    assert.deepEqual(undoing({ isWindows: true, isWeb: true }), ['ctrl+k x', 'ctrl+k shift+x']);
    assert.deepEqual(undoing({ isWindows: true }), ['ctrl+k n', 'ctrl+k shift+n']);
  });
});
