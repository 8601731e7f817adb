import * as vscode from 'vscode';
import type { EditorState } from '../server/protocol/rpc.ts';
import type { KeyStore } from './key-store.ts';

export async function readEditorState(keys: KeyStore): Promise<EditorState> {
  const http = vscode.workspace.getConfiguration('http');
  return {
    keys: await keys.read(),
    proxy: {
      url: http.get<string>('proxy') || undefined,
      noProxy: http.get<string[]>('noProxy'),
      authorization: http.get<string | null>('proxyAuthorization') || undefined,
      strictSsl: http.get<boolean>('proxyStrictSSL'),
      systemCertificates: http.get<boolean>('systemCertificates'),
    },
    folderTrusted: vscode.workspace.isTrusted,
  };
}

export function onDidChangeEditorState(keys: KeyStore, listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    keys.onDidChange(listener),
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('http')) listener();
    }),
  );
}
