// A waiting approval as a read-only document, so that the whole of it is in sight.
import * as vscode from 'vscode';
import type { WaitingApproval } from '../../server/protocol/agents.ts';
import type { Preview } from '../../server/protocol/log.ts';
import { revealHidden } from '../../webview/text/hidden-characters.ts';
import { allTabs, shownIn } from '../review/documents.ts';

const SCHEME = 'oxagen-approval';
/** package.json gives this name a language that wraps, so no end of a line is out of sight. */
const WRAPPED = 'Oxagen approval';

interface Wording {
  verb: string;
  subject: string;
  /** All that it would do. Absent for what takes more than a yes or a no, which the panel asks. */
  page?: { name: string; text: string };
}

export function wordingOf(preview: Preview, tool: string): Wording {
  switch (preview.kind) {
    case 'command': {
      const text = `# In ${preview.cwd}\n\n${preview.command}`;
      return { verb: 'Run', subject: preview.command, page: { name: WRAPPED, text } };
    }
    case 'diff': {
      const { path, patch, isNew } = preview;
      const text = `--- ${isNew ? '/dev/null' : path}\n+++ ${path}\n${patch}`;
      const subject = vscode.workspace.asRelativePath(path);
      return { verb: isNew ? 'Create' : 'Edit', subject, page: { name: 'Approval.diff', text } };
    }
    case 'question':
      return { verb: 'Answer', subject: preview.question };
    case 'scope':
      return { verb: 'Confirm', subject: preview.prompt };
    case 'form':
      return { verb: 'Fill in', subject: tool };
    default: {
      const { kind: _kind, ...details } = preview;
      const text = JSON.stringify(details, null, 2);
      return {
        verb: tool,
        subject: JSON.stringify(details),
        page: { name: WRAPPED, text },
      };
    }
  }
}

export const revealed = (text: string): string =>
  revealHidden(text)
    .map((piece) => (typeof piece === 'string' ? piece : `<${piece.codePoint}>`))
    .join('');

/** One call can ask more than once. */
export const keyOf = ({ conversationId, callId, askedAt }: WaitingApproval): string =>
  `${conversationId}:${callId}:${askedAt}`;

export class ApprovalPages implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  }

  provideTextDocumentContent({ query }: vscode.Uri): string {
    return this.texts.get(query) ?? 'This no longer waits for an answer.';
  }

  isInSight(approval: WaitingApproval): boolean {
    return vscode.window.visibleTextEditors.some(
      ({ document: { uri } }) => uri.scheme === SCHEME && uri.query === keyOf(approval),
    );
  }

  /** False when it has no page. */
  async show(approval: WaitingApproval): Promise<boolean> {
    const { page } = wordingOf(approval.preview, approval.tool);
    if (!page) return false;
    const query = keyOf(approval);
    this.texts.set(query, revealed(page.text));
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${page.name}`, query });
    await vscode.window.showTextDocument(uri, { preserveFocus: true });
    return true;
  }

  closeAllBut(waiting: WaitingApproval[]): void {
    const keys = new Set(waiting.map(keyOf));
    for (const key of this.texts.keys()) if (!keys.has(key)) this.texts.delete(key);
    const settled = allTabs().filter((tab) => {
      const uri = shownIn(tab);
      return uri?.scheme === SCHEME && !keys.has(uri.query);
    });
    if (settled.length > 0) void vscode.window.tabGroups.close(settled, true);
  }
}
