// Answers the editor about open documents, and keeps their diagnostics current.
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type CodeLens,
  type CompletionItem,
  type Connection,
  type Hover,
  type LocationLink,
  type TextDocumentPositionParams,
  type TextDocuments,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { readConfigText } from '../../config/config-file.ts';
import { placeOf } from '../../config/places.ts';
import { messageOf } from '../../core/failure.ts';
import { complete } from '../../language/completion.ts';
import { diagnose, mayHaveRules } from '../../language/diagnostics.ts';
import { hover } from '../../language/hover.ts';
import { linkAt } from '../../language/links.ts';
import { completeRecord, hoverRecord } from '../../language/steering/record-help.ts';
import { Folders, type Subject } from '../../language/subject.ts';
import {
  checkFiles,
  configurationFiles,
  type Validation,
  validationOf,
} from '../../language/validate.ts';
import type { Host } from '../../runtime/setup.ts';
import type { Lenses } from './lenses.ts';
import { completionItemsOf, diagnosticsOf, rangesIn, uriOf, workspaceEditOf } from './wire.ts';

/** Changes on disk come in bursts, as when a branch is checked out. */
const SETTLE_MS = 40;

export class LanguageService {
  private readonly folders: Folders;
  /** The files whose problems `validate` put on show, open or not. */
  private readonly onShow = new Set<string>();
  /** The latest check of each open document. An earlier one that ends later is dropped. */
  private readonly latest = new Map<string, symbol>();
  private settling: NodeJS.Timeout | undefined;
  private lenses: Lenses | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly host: Host,
    roots: string[],
    private readonly refreshLenses: () => void,
  ) {
    this.folders = new Folders(roots, host.env);
  }

  private openAt(path: string): TextDocument | undefined {
    return this.documents
      .all()
      .find(({ uri }) => uri.startsWith('file:') && fileURLToPath(uri) === path);
  }

  private async subjectOf(uri: string): Promise<Subject | undefined> {
    const text = this.documents.get(uri)?.getText();
    if (text === undefined || !uri.startsWith('file:')) return undefined;
    return this.folders.subject(fileURLToPath(uri), text);
  }

  private async at({
    textDocument: { uri },
    position,
  }: TextDocumentPositionParams): Promise<[Subject | undefined, number]> {
    const offset = this.documents.get(uri)?.offsetAt(position) ?? 0;
    return [await this.subjectOf(uri), offset];
  }

  async check(uri: string): Promise<void> {
    const version = this.documents.get(uri)?.version;
    const turn = Symbol();
    this.latest.set(uri, turn);
    const subject = await this.subjectOf(uri);
    if (!subject) return;
    const diagnostics = diagnosticsOf(subject.text, await diagnose(subject));
    if (this.latest.get(uri) === turn)
      await this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  private async checkClosed(path: string): Promise<void> {
    const [{ text = '', findings = [] } = {}] = await checkFiles(this.folders, [path]);
    if (this.openAt(path)) return;
    if (findings.length === 0) this.onShow.delete(path);
    await this.connection.sendDiagnostics({
      uri: uriOf(path),
      diagnostics: diagnosticsOf(text, findings),
    });
  }

  async close(uri: string): Promise<void> {
    this.latest.delete(uri);
    this.lenses?.forget(uri);
    if (!uri.startsWith('file:')) return;
    const path = fileURLToPath(uri);
    if (this.onShow.has(path)) await this.checkClosed(path);
    else await this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async checkAll(): Promise<void> {
    for (const { uri } of this.documents.all()) await this.check(uri);
    for (const path of [...this.onShow]) await this.checkClosed(path);
    this.refreshLenses();
  }

  private checkSoon(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      this.checkAll().catch((error) => this.connection.console.error(messageOf(error)));
    }, SETTLE_MS);
  }

  /** Any file can be a script or an include that was missing. */
  changed(uris: string[]): void {
    const paths = uris.filter((uri) => uri.startsWith('file:')).map((uri) => fileURLToPath(uri));
    const matters = (path: string): boolean =>
      /\.(md|txt)$|[\\/]\.(oxagen|claude|neoism|oculus)([\\/]|$)/i.test(path) ||
      basename(path) === '.gitignore' ||
      placeOf(path, this.host.env) !== undefined;
    if (paths.some(matters)) this.folders.forget();
    this.checkSoon();
  }

  setRoots(roots: string[]): void {
    this.folders.roots = roots;
    this.checkSoon();
  }

  async validate(folder?: string): Promise<Validation> {
    const { folders } = this;
    folders.forget();
    const named = folder?.startsWith('file:') ? fileURLToPath(folder) : folder;
    const roots = named ? [named] : folders.roots;
    const found = await Promise.all(roots.map((root) => configurationFiles(folders, root)));
    const checked = await checkFiles(folders, [...new Set(found.flat())], (path) =>
      this.openAt(path)?.getText(),
    );
    for (const { path, text, findings } of checked) {
      const wasOnShow = this.onShow.delete(path);
      if (findings.length > 0) this.onShow.add(path);
      const open = this.openAt(path);
      if (open) await this.check(open.uri);
      else if (wasOnShow || findings.length > 0)
        await this.connection.sendDiagnostics({
          uri: uriOf(path),
          diagnostics: diagnosticsOf(text, findings),
        });
    }
    return validationOf(checked);
  }

  async completion(params: TextDocumentPositionParams): Promise<CompletionItem[]> {
    const [subject, offset] = await this.at(params);
    if (subject?.kind === 'steering')
      return completionItemsOf(subject.text, completeRecord(subject, offset));
    if (subject?.kind !== 'config') return [];
    return completionItemsOf(subject.text, await complete(subject, offset));
  }

  async hover(params: TextDocumentPositionParams): Promise<Hover | null> {
    const [subject, offset] = await this.at(params);
    if (!subject || subject.kind === 'instructions') return null;
    const found =
      subject.kind === 'steering'
        ? hoverRecord(subject, offset)
        : await hover(subject, offset, this.host.folderTrusted);
    if (!found) return null;
    return {
      contents: { kind: 'markdown', value: found.markdown },
      range: rangesIn(subject.text)(found.range),
    };
  }

  async definition(params: TextDocumentPositionParams): Promise<LocationLink[]> {
    const [subject, offset] = await this.at(params);
    const link = subject && (await linkAt(subject, offset));
    if (!subject || !link) return [];
    const originSelectionRange = rangesIn(subject.text)(link.range);
    return link.targets.map(({ path, line }) => {
      const start = { line: line - 1, character: 0 };
      const range = { start, end: start };
      return {
        originSelectionRange,
        targetUri: uriOf(path),
        targetRange: range,
        targetSelectionRange: range,
      };
    });
  }

  async codeActions({ textDocument: { uri }, range }: CodeActionParams): Promise<CodeAction[]> {
    const document = this.documents.get(uri);
    if (!document) return [];
    const { version } = document;
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    const subject = await this.subjectOf(uri);
    if (!subject || subject.kind === 'instructions') return [];
    const { text } = subject;
    // Other files are named from the folder as the editor has it, which may be a link.
    const given = fileURLToPath(uri);
    const file = subject.kind === 'config' ? subject.file : { path: given, place: undefined };
    const real = file.place?.folder ?? '';
    const asOpened = (path: string): string =>
      given.slice(0, given.length - (file.path.length - real.length)) + path.slice(real.length);
    const read = async (path: string): Promise<string | undefined> =>
      this.openAt(asOpened(path))?.getText() ?? (await readConfigText(path))?.text;
    const identify = (path: string): { uri: string; version: number | null } => {
      if (path === file.path) return { uri, version };
      const open = this.openAt(asOpened(path));
      return { uri: open?.uri ?? uriOf(asOpened(path)), version: open?.version ?? null };
    };

    const actions: CodeAction[] = [];
    for (const finding of await diagnose(subject)) {
      if (finding.range.start > end || finding.range.end < start) continue;
      const { fix } = finding;
      const repair = fix
        ? { title: fix.title, changes: [{ path: file.path, before: text, edits: fix.edits }] }
        : await finding.repair?.(read);
      if (!repair) continue;
      actions.push({
        title: repair.title,
        kind: CodeActionKind.QuickFix,
        diagnostics: diagnosticsOf(text, [finding]),
        isPreferred: true,
        edit: workspaceEditOf(repair.changes, identify),
      });
    }
    return actions;
  }

  async codeLenses(uri: string): Promise<CodeLens[]> {
    const subject = await this.subjectOf(uri);
    if (subject?.kind !== 'config' || !mayHaveRules(subject)) return [];
    const root = this.folders.rootOf(fileURLToPath(uri));
    if (root === undefined) return [];
    const { Lenses } = await import('./lenses.ts');
    this.lenses ??= new Lenses();
    return this.lenses.list(uri, subject, root);
  }

  async resolveLens(lens: CodeLens): Promise<CodeLens> {
    return (await this.lenses?.resolve(lens)) ?? lens;
  }
}
