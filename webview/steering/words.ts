export const counted = (amount: number, singular: string, plural = `${singular}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? singular : plural}`;

/** A repository with no remote has a digest of its path in its id, which tells a person nothing. */
export const repositoryName = (id: string): string => id.replace(/^local\/\w+\//, '');

export const scopeName = (repos: string[]): string =>
  repos.map(repositoryName).join(', ') || 'Every repository';
