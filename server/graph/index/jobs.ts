// What an indexing process is asked, and what it answers.

export type Work = { paths: string[]; isRetry?: boolean; isPlainText?: boolean } | { head: string };
export type Job = Work & { root: string; file: string };

export interface Outcome {
  error?: { message: string; errcode?: number };
}
