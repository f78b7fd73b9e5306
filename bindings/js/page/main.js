// Starts the workbench's pages for players, with the engine in the browser in place of a server.

import { backend } from "../web/core/backend.js";

/** @import { Bundle } from "./bundle.js" */

/** @returns {Promise<Bundle>} */
async function fetchBundle() {
  const response = await fetch("project.json", { cache: "no-cache" });
  if (!response.ok) throw new Error(`project.json: ${response.status} ${response.statusText}`);
  return response.json();
}

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
try {
  // Loaded from here, so that a module which does not start ends in a message and not in an empty page.
  const [bundle, { projectOf }, { responder }] = await Promise.all([
    fetchBundle(),
    import("./bundle.js"),
    import("./routes.js"),
  ]);
  backend.send = responder(bundle.name, projectOf(bundle));
  backend.isForAuthors = false;
  await import("../web/main.js");
  status.remove();
} catch (error) {
  status.textContent = `The rules could not be loaded. ${error}`;
}
