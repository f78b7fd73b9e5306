// What has been typed on the Text page. It is kept in the browser's tab, so that neither a look at another page nor a
// reload loses it.

export const EXAMPLE =
  "(|Guten {tageszeit}, )hier ist die {leitstelle_begriff} {leitstelle_name}.\n (Was ist passiert?|Wo genau sind Sie?)";

const KEY = "desk";
const FORMAT = 1;

export const desk = {
  path: "",
  /** The file's text, to tell whether the user has changed it. */
  saved: EXAMPLE,
  text: EXAMPLE,
  context: "general",
  /** @type {Map<string, string>} The values that the user has set, empty ones included. */
  values: new Map(),
  /** @type {Set<string>} The values that were added by name. */
  added: new Set(),
  newName: "",
};

export function keepDesk() {
  const kept = { format: FORMAT, desk: { ...desk, values: [...desk.values], added: [...desk.added] } };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(kept));
    window.onbeforeunload = null;
  } catch {
    // The text is too large to keep, so the browser asks before a reload.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
if (kept?.format === FORMAT) {
  Object.assign(desk, kept.desk, { values: new Map(kept.desk.values), added: new Set(kept.desk.added) });
}
