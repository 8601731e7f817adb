// tools/servers/<name>/server.toml, as docs/policies.md describes it.

export const CREDENTIAL = 'oxagen:credential/';

export interface ServerFile {
  schema: 'mcp-server/v1';
  name: string;
  /** The name that it had where it was imported from, which rules and agents may use. */
  label?: string;
  description?: string;
  /** Absent when it serves every repository. */
  repositories?: string[];
  folder?: string;
  source:
    | { type: 'local'; command: string; args?: string[]; cwd?: string; env?: string[] }
    | { type: 'remote'; url: string; transport?: 'http' | 'sse'; headers?: Record<string, string> };
  auth?: {
    mode: 'none' | 'service' | 'operator-oauth';
    scheme?: 'oauth' | 'bearer' | 'basic' | 'header';
    header?: string;
    credential?: string;
  };
  exposure?: { mode: 'direct' | 'search' };
  sync?: { schedule: string };
}
