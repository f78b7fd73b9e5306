// The entry point wherever a module is fetched. Bundlers know this way to name a file, and copy it.

import start from "../wasm/rulekeeper.js";

export * from "./index.js";

await start({ module_or_path: new URL("../wasm/rulekeeper_bg.wasm", import.meta.url) });
