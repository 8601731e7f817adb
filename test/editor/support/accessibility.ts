import assert from 'node:assert/strict';
import axe from 'axe-core';

/** Fails on anything in the panel that axe-core rates serious or critical. */
export async function assertAccessible(panel, part = 'sideBar') {
  const frame = await (await panel.locator('main').elementHandle()).ownerFrame();
  await frame.evaluate(axe.source);
  // The page is transparent, and axe can't see the part of the window behind it.
  await frame.evaluate((name) => {
    document.documentElement.style.background = `var(--vscode-${name}-background)`;
  }, part);
  const { violations, passes } = await frame.evaluate(() => window.axe.run('main'));
  assert.ok(passes.length > 0);
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.ok(serious.length === 0, serious.slice(0, 10).join('\n'));
}

/** Tabs from the first control to the last. Names those that are skipped, or show no focus. */
export async function unreachedByKeyboard({ page, panel }) {
  const controls = await panel.locator('main').evaluateHandle((main) => {
    const kinds = 'button, a[href], input, select, textarea, vscode-button, [tabindex="0"]';
    const all = [...main.querySelectorAll(kinds)].filter(
      (control) => control.checkVisibility() && !control.disabled,
    );
    all[0].focus();
    return { last: all.at(-1), left: new Set(all) };
  });
  const visit = () =>
    controls.evaluate(({ last, left }) => {
      const { activeElement: control } = document;
      const { outlineStyle } = getComputedStyle(control);
      // The message box has its caret, and the frame around it lights up.
      const isMarked =
        outlineStyle !== 'none' || control.matches('.composer textarea, vscode-button');
      if (isMarked && control.checkVisibility({ opacityProperty: true })) left.delete(control);
      return control !== last && document.hasFocus();
    });
  // A key has to be pressed before the browser draws the focus.
  await page.keyboard.press('Tab');
  await page.keyboard.press('Shift+Tab');
  for (let presses = 0; presses < 200 && (await visit()); presses++)
    await page.keyboard.press('Tab');
  return controls.evaluate(({ left }) =>
    [...left]
      .filter(({ isConnected }) => isConnected)
      .map(({ outerHTML }) => outerHTML.slice(0, 120)),
  );
}
