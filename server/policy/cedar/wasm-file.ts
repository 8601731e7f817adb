// The build replaces this module with one that names the copy beside the bundle.
export const WASM_FILE: string | URL = new URL(
  import.meta.resolve('@cedar-policy/cedar-wasm/web/cedar_wasm_bg.wasm'),
);
