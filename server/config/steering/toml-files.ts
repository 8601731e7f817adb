// Reads workspace.toml and governance.toml, for the editor and for runs alike.
import type { ConfigDocument } from '../document.ts';
import type { Format } from '../schema.ts';
import { schemaFindings } from '../schema-check.ts';
import { parseTomlDocument } from '../toml-document.ts';

export async function checkToml(format: Format, text: string): Promise<ConfigDocument> {
  const document = parseTomlDocument(text);
  const findings = await schemaFindings(document, text, { format, dialect: 'oxagen' });
  return { ...document, findings: [...document.findings, ...findings] };
}
