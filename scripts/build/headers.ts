// Stands in for the global in the server's bundle. Touching Node's own loads all of undici and
// compiles its WebAssembly, which is a sixth of a short run.
export { Headers } from 'headers-polyfill';
