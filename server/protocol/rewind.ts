export type RewindScope = 'code' | 'conversation' | 'both';

export interface RewindFile {
  path: string;
  /**
   * `merge` keeps what was changed since. `clash` is a file changed since in the same lines, which
   * stays as it is unless the person says otherwise. `unavailable` has no copy to go back to.
   */
  action: 'restore' | 'delete' | 'merge' | 'clash' | 'unavailable';
}

export interface RewindPlan {
  files: RewindFile[];
  /** What was changed but not kept, each with the reason. */
  uncovered: string[];
}

export const NEVER_COVERED =
  'Rewind does not cover what commands did to ignored files, outside the project, in the ' +
  'background, or to git itself.';
