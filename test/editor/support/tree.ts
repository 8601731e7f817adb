/** The rows of a window's tree views, and the buttons that a row shows under the pointer. */
export function treeOf(editor) {
  const row = (label) => editor.page.getByRole('treeitem', { name: label });

  /** Presses until `outcome`, a locator, shows. A press can fall into a redraw of the tree. */
  async function press(label, action, outcome) {
    const button = row(label).getByRole('button', { name: action, includeHidden: true });
    const miss = editor.page.locator('.notification-toast', { hasText: 'changed as you clicked' });
    // In one event, since the button may be replaced between two.
    await button.dispatchEvent('click');
    await Promise.race([outcome.waitFor(), miss.waitFor()]);
    if (!(await miss.isVisible())) return;
    await editor.run('Notifications: Clear All Notifications');
    await press(label, action, outcome);
  }
  return { row, press };
}
