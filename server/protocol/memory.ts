export interface NewMemory {
  text: string;
  /** One that waits steers nothing until a person accepts or promotes it. */
  status: 'waiting' | 'active';
  /** `user`, `agent`, or the `path:line` that it was imported from. */
  source: string;
  /** A free label, such as `gotcha` or `preference`. */
  kind?: string;
  /** Set when the text is a procedure that is proposed as a skill. */
  skill?: { name: string; description: string };
}

export interface Memory extends NewMemory {
  id: string;
  createdAt: string;
}
