import { createContext } from 'preact';

/** `/verbose` is on, so tool calls are open until the user closes them. */
export const Verbose = createContext(false);
