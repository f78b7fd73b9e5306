// All that the package exports. `node.js` and `browser.js` start the module, and pass this on.

export { Element } from "./element.js";
export { Refusal, RuleError, RulekeeperError } from "./errors.js";
export { Project } from "./project.js";
export { Row } from "./row.js";
export { odds, render, roll, shippedSets } from "./standalone.js";
export { World } from "./world.js";

/** @typedef {import("./commands.js").Argument} Argument */
/** @typedef {import("./commands.js").Arguments} Arguments */
/** @typedef {import("./commands.js").Given} Given */
/** @typedef {import("./element.js").BuildOptions} BuildOptions */
/** @typedef {import("./element.js").OddsOptions} OddsOptions */
/** @typedef {import("./limits.js").Limits} Limits */
/** @typedef {import("./loading.js").LoadOptions} LoadOptions */
/** @typedef {import("./loading.js").Sources} Sources */
/** @typedef {import("./world.js").Command} Command */
/** @typedef {import("./world.js").Comparison} Comparison */

/** @typedef {import("../web/types.js").ActionOdds} ActionOdds */
/** @typedef {import("../web/types.js").CatalogueView} CatalogueView */
/** @typedef {import("../web/types.js").Combatant} Combatant */
/** @typedef {import("../web/types.js").DiagnosticView} DiagnosticView */
/** @typedef {import("../web/types.js").DurationView} DurationView */
/** @typedef {import("../web/types.js").Entry} Entry */
/** @typedef {import("../web/types.js").EntryView} EntryView */
/** @typedef {import("../web/types.js").Explanation} Explanation */
/** @typedef {import("../web/types.js").FightView} FightView */
/** @typedef {import("../web/types.js").FormView} FormView */
/** @typedef {import("../web/types.js").FrameworkView} FrameworkView */
/** @typedef {import("../web/types.js").InputView} InputView */
/** @typedef {import("../web/types.js").LevelAlternative} LevelAlternative */
/** @typedef {import("../web/types.js").MissingFace} MissingFace */
/** @typedef {import("../web/types.js").Odds} Odds */
/** @typedef {import("../web/types.js").ProjectView} ProjectView */
/** @typedef {import("../web/types.js").Question} Question */
/** @typedef {import("../web/types.js").Receipt} Receipt */
/** @typedef {import("../web/types.js").Roll} Roll */
/** @typedef {import("../web/types.js").SheetView} SheetView */
/** @typedef {import("../web/types.js").SlotAlternatives} SlotAlternatives */
/** @typedef {import("../web/types.js").SlotView} SlotView */
/** @typedef {import("../web/types.js").SourceView} SourceView */
/** @typedef {import("../web/types.js").TestView} TestView */
/** @typedef {import("../web/types.js").TextView} TextView */
/** @typedef {import("../web/types.js").Value} Value */
/** @typedef {import("../web/types.js").WorldView} WorldView */
