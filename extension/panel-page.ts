import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

export function panelPage(webview: vscode.Webview, assets: vscode.Uri, bundle = 'main'): string {
  const address = (file: string): vscode.Uri =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, file));
  const nonce = randomUUID();
  // With no remote source for images, frames or connections, nothing on the page can reach the network.
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Oxagen</title>
    <link rel="stylesheet" href="${address(`${bundle}.css`)}">
  </head>
  <body>
    <script nonce="${nonce}" src="${address(`${bundle}.js`)}"></script>
  </body>
</html>`;
}
