/** The rows of a window's tree views, and the buttons that a row shows under the pointer. */
export function treeOf(editor) {
  const row = (label) => editor.page.getByRole('treeitem', { name: label });
  async function press(label, action) {
    await row(label).hover();
    await row(label).getByRole('button', { name: action }).click();
  }
  return { row, press };
}
