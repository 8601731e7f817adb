// The files that an editor should show to the server. They are wider than the places that are
// read, which the server tells apart. No braces nest, since VS Code's globs can't.

const OWNERS = '.oxagen,.claude,.neoism,.oculus';
const DEFINITIONS = '{agent,agents,command,commands,rule,rules,skill,skills}';
const LOOSE_FILES = '.mcp.json,neoism.json,AGENTS.md,CLAUDE.md,OCULUS.md';

/** Matches a name such as `[id].tsx`, and a few like it: VS Code's globs have no escape. */
export const globFor = (name: string): string => name.replace(/[*[\]{}]/g, '?');

/** `oculusFolder` is the value of OCULUS_CONFIG_DIR. */
export function documentGlobs(oculusFolder = ''): string[] {
  const name = oculusFolder.split(/[\\/]/).findLast(Boolean);
  const owners = [`{${OWNERS}}`, '.config/{oxagen,neoism}'];
  if (name) owners.push(globFor(name));
  return [
    `**/{${LOOSE_FILES}}`,
    '**/workspace.toml',
    '**/steering/**/*.{md,toml}',
    '**/policy/**/*.cedar',
    '**/tools/servers/*/server.toml',
    ...owners.flatMap((owner) => [
      `**/${owner}/{settings,settings.local,config,mcp,prd}.json`,
      `**/${owner}/${DEFINITIONS}/**/*.{md,MD}`,
    ]),
  ];
}

/** Folders are among them, because removing one is reported without its files. */
export const WATCHED_GLOBS = [
  `**/{${OWNERS},${LOOSE_FILES}}`,
  `**/{${OWNERS}}/*`,
  `**/{${OWNERS}}/${DEFINITIONS}/**`,
  `**/{${OWNERS}}/hooks/**`,
];
