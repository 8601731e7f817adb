// The root of the one bundle that every process runs. Only the chosen program's modules start.
export const PROGRAMS = {
  oxagen: () => import('../cli/main.ts'),
  server: () => import('../rpc/main.ts'),
  daemon: () => import('../daemon/main.ts'),
  detached: () => import('../daemon/detached.ts'),
  rerun: () => import('../rpc/rerun-process.ts'),
};

export type Program = keyof typeof PROGRAMS;
