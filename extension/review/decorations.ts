// Draws hunks over the real text. Nothing is ever added to the buffer to make room.
import * as vscode from 'vscode';
import type { ReviewHunk } from '../../server/protocol/review-requests.ts';
import type { Changes } from './changes.ts';
import { pathOf } from './documents.ts';

const LONGEST_MARKER = 100;

const color = (id: string): vscode.ThemeColor => new vscode.ThemeColor(id);
const style = (options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    ...options,
  });

/** High-contrast themes have no diff backgrounds, so each state has a border too. */
const edge = (id: string, borderWidth: string): vscode.DecorationRenderOptions => ({
  isWholeLine: true,
  borderStyle: 'solid',
  borderWidth,
  borderColor: color(id),
  overviewRulerColor: color(id),
  overviewRulerLane: vscode.OverviewRulerLane.Left,
});

function markerText({ removed, removedText }: ReviewHunk): string {
  const joined = removedText.flatMap((line) => line.trim() || []).join(' ⏎ ');
  const text = joined.length > LONGEST_MARKER ? `${joined.slice(0, LONGEST_MARKER)}…` : joined;
  return ` −${removed > 1 ? removed : ''} ${text.toWellFormed() || 'blank'} `;
}

function oldText({ removed, removedText }: ReviewHunk, language: string): vscode.MarkdownString {
  const code = removedText.join('\n');
  // A longer fence than any inside keeps the text from being read as Markdown.
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const hidden = removed - removedText.length;
  const more = hidden > 0 ? `\n\nThe lens above shows ${hidden} more.` : '';
  return new vscode.MarkdownString(`Removed:\n\n${fence}${language}\n${code}\n${fence}${more}`);
}

export function drawHunks(changes: Changes): vscode.Disposable {
  const styles = {
    added: style({
      ...edge('editorGutter.addedBackground', '0 0 0 2px'),
      backgroundColor: color('diffEditor.insertedLineBackground'),
    }),
    words: style({
      backgroundColor: color('diffEditor.insertedTextBackground'),
      outlineColor: color('diffEditor.insertedTextBorder'),
      outlineStyle: 'dashed',
      outlineWidth: '1px',
    }),
    outdated: style(edge('editorWarning.foreground', '0 0 0 2px')),
    gapAbove: style(edge('editorGutter.deletedBackground', '1px 0 0 0')),
    gapBelow: style(edge('editorGutter.deletedBackground', '0 0 1px 0')),
    marker: style({
      after: {
        margin: '0 0 0 2ch',
        color: color('descriptionForeground'),
        backgroundColor: color('diffEditor.removedTextBackground'),
        border: '1px dashed',
        borderColor: color('diffEditor.removedTextBorder'),
        fontStyle: 'italic',
      },
    }),
  };
  type Style = keyof typeof styles;

  function draw(editor: vscode.TextEditor): void {
    const { document } = editor;
    const drawn = new Map<string, vscode.DecorationOptions[]>();
    const add = (name: Style, options: vscode.DecorationOptions): void => {
      const list = drawn.get(name) ?? [];
      drawn.set(name, list);
      list.push(options);
    };
    // The side of a diff has no column, and draws its own differences.
    const hunks = editor.viewColumn ? changes.at(pathOf(document))?.hunks : undefined;
    for (const hunk of hunks ?? []) {
      const { line, added, removed, isOutdated } = hunk;
      const first = document.lineAt(Math.min(line, document.lineCount - 1)).range;
      const lines = new vscode.Range(line, 0, line + Math.max(added - 1, 0), 0);
      if (isOutdated) {
        add('outdated', { range: lines });
        continue;
      }
      if (added > 0) add('added', { range: lines });
      for (const [row, start, end] of hunk.words)
        add('words', { range: new vscode.Range(row, start, row, end) });
      if (removed === 0) continue;
      add(line < document.lineCount ? 'gapAbove' : 'gapBelow', { range: first });
      add('marker', {
        range: new vscode.Range(first.end, first.end),
        hoverMessage: oldText(hunk, document.languageId),
        renderOptions: { after: { contentText: markerText(hunk) } },
      });
    }
    for (const [name, type] of Object.entries(styles))
      editor.setDecorations(type, drawn.get(name) ?? []);
  }

  return vscode.Disposable.from(
    ...Object.values(styles),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      for (const editor of editors) if (changes.at(pathOf(editor.document))) draw(editor);
    }),
    changes.onDidChange((paths) => {
      for (const editor of vscode.window.visibleTextEditors)
        if (paths.includes(pathOf(editor.document) ?? '')) draw(editor);
    }),
  );
}
