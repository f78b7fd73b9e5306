// The entry point under Node. It waits for nothing, so that `require` can load it too.

import { readFileSync } from "node:fs";
import { initSync } from "../wasm/rulekeeper.js";
import { finderIn } from "./folder.js";
import { readFoldersWith } from "./loading.js";

export * from "./index.js";

initSync({ module: readFileSync(new URL("../wasm/rulekeeper_bg.wasm", import.meta.url)) });
readFoldersWith(finderIn);
