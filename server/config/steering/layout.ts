// What each path of a steering repository is.

export const WORKSPACE_FILE = 'workspace.toml';
export const GOVERNANCE_FILE = 'steering/governance.toml';

export type SteeringFormat = 'record' | 'workspace' | 'governance' | 'server' | 'policy';

const FORMATS: [RegExp, SteeringFormat][] = [
  [/^workspace\.toml$/, 'workspace'],
  [/^steering\/governance\.toml$/, 'governance'],
  [/^steering\/skills\/[^/]+\/SKILL\.md$/, 'record'],
  [
    /^steering\/(?!skills\/|promotions\/)(?:.+\/)?(?!(?:README|AGENTS|CLAUDE)\.md)[^/]+\.md$/,
    'record',
  ],
  [/^tools\/servers\/[^/]+\/server\.toml$/, 'server'],
  [/^policy\/.+\.cedar$/, 'policy'],
];

/** `path` is from the repository's root, with `/`. */
export const steeringFormatOf = (path: string): SteeringFormat | undefined =>
  FORMATS.find(([pattern]) => pattern.test(path))?.[1];
