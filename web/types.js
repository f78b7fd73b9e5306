// The shapes of the JSON API. Only the type checker reads this file.

/** @typedef {null | boolean | number | string | ValueList | {[key: string]: Value}} Value */
/** @typedef {Value[]} ValueList */
/** @typedef {Record<string, Value>} Values */
/** @typedef {{id: string, name: string}} Named */
/** @typedef {string | number} Version */

/** @typedef {{file?: string | null, line?: number | null, column?: number | null}} Place */
/**
 * @typedef {Place & {
 *   code: string,
 *   severity: "error" | "warning",
 *   message: string,
 *   hints?: string[],
 *   related?: (Place & {message: string})[],
 *   excerpt?: {before: string, marked: string, after: string} | null,
 * }} Diagnostic
 */

/**
 * @typedef {object} Input
 * @property {string} key
 * @property {string} label
 * @property {"text" | "integer" | "number" | "boolean"} type
 * @property {number | null} min
 * @property {number | null} max
 * @property {Value[] | null} options
 * @property {Value} default
 */

/**
 * @typedef {object} Method
 * @property {string} name
 * @property {number | null} min
 * @property {number | null} max
 * @property {number[] | null} values
 * @property {Record<string, number> | null} costs
 * @property {string | null} dice
 */

/**
 * @typedef {object} Pool
 * @property {string} id
 * @property {string | null} label
 * @property {string[] | null} inputs
 * @property {string | null} rows
 * @property {string | null} column
 * @property {string | null} methodInput
 * @property {Method[]} methods
 */

/**
 * @typedef {object} List
 * @property {string} key
 * @property {string | null} label
 * @property {"added" | "rows" | "granted" | "picked"} kind
 * @property {number | null} max
 * @property {boolean | null} editable
 * @property {string[] | null} fixed
 * @property {Input[] | null} columns
 */

/**
 * @typedef {object} Action
 * @property {string} id
 * @property {string | null} label
 * @property {string | null} description
 * @property {Input[]} parameters
 * @property {string[]} choices
 */

/**
 * @typedef {object} Layout
 * @property {"stack" | "row" | "section" | "field" | "list" | "action" | "text"} type
 * @property {string | null} [key]
 * @property {string | null} [label]
 * @property {string[] | null} [columns]
 * @property {Layout[] | null} [children]
 */

/** @typedef {{max: number | null, class: string | null, parameters: Input[]}} Levels */

/**
 * @typedef {object} Framework
 * @property {string} id
 * @property {string} name
 * @property {string | null} description
 * @property {string} elementType
 * @property {Input[]} inputs
 * @property {Pool[]} pools
 * @property {{key: string, label: string}[]} modifiers
 * @property {List[]} lists
 * @property {Action[]} actions
 * @property {{id: string, default: boolean, layout: Layout}[]} frames
 * @property {Levels | null} levels
 * @property {Record<string, string | null> | null} combat
 * @property {number} presets
 */

/**
 * @typedef {object} Project
 * @property {string} name
 * @property {number} revision
 * @property {boolean} loads
 * @property {Diagnostic[]} diagnostics
 * @property {Framework[]} frameworks
 * @property {string[]} templates
 * @property {boolean} hasGame
 */

/** @typedef {{notation?: string, total: number, dice?: number[], dropped?: number[]}} Roll */
/** @typedef {{draft: string, rolls: Record<string, Roll[]>, log: {pool: string, rolls: Roll[]}[]}} Draft */
/** @typedef {{method: string | null, spent: number | null, budget: number | null}} Points */
/** @typedef {{code: string, message: string, key: string | null}} Problem */
/** @typedef {{problems: Problem[], pools: Record<string, Points>}} Check */

/** @typedef {{path: string, label: string, level: number, lacking: number, picks: Named[], options: Named[]}} Slot */

/**
 * @typedef {object} Sheet
 * @property {string} id
 * @property {string} name
 * @property {string} framework
 * @property {Values} inputs
 * @property {Record<string, Roll[]>} rolls
 * @property {Values} values
 * @property {Values} modifiers
 * @property {Record<string, Named[]>} lists
 * @property {Record<string, Values[]>} rows
 * @property {Record<string, Points>} pools
 * @property {Slot[]} slots
 * @property {Record<string, Record<string, Named[]>>} offers
 * @property {Values[]} nextLevel
 * @property {Named[]} classes
 */

/**
 * @typedef {object} Combatant
 * @property {string} element
 * @property {string} name
 * @property {number | null} [health]
 * @property {number | null} [maximum]
 * @property {number | null} [defence]
 * @property {number | null} [initiative]
 * @property {boolean | null} [defeated]
 */

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {string} element
 * @property {string} [action]
 * @property {Values} [arguments]
 * @property {Values} [edit]
 * @property {string[]} lines
 * @property {string[]} said
 */

/** @typedef {Named & {framework: string}} Member */
/** @typedef {{name: string, elements: Member[], diagnostics?: Diagnostic[] | null}} WorldSummary */

/**
 * @typedef {object} World
 * @property {string} name
 * @property {Version} version
 * @property {Member[]} elements
 * @property {Sheet | null} sheet
 * @property {Combatant[]} combatants
 * @property {Entry[]} journal
 * @property {Diagnostic[]} diagnostics
 */

/**
 * @typedef {object} Explanation
 * @property {string} name
 * @property {Value} value
 * @property {string} kind
 * @property {string} reason
 * @property {"applied" | "suppressed" | "inactive"} [status]
 * @property {string} [file]
 * @property {number} [line]
 * @property {Explanation[]} parts
 */

/** @typedef {Place & {id: string, status: string, failures: Diagnostic[]}} Scenario */
/** @typedef {{passed: number, failed: number, scenarios: Scenario[], diagnostics: Diagnostic[]}} TestRun */

/** @typedef {{total: number, count: string, share: number}} Total */
/** @typedef {{denominator: string, mean: number, totals: Total[]}} Odds */

/**
 * @typedef {object} TextPreview
 * @property {Diagnostic[]} diagnostics
 * @property {Values} values
 * @property {string | null} count
 * @property {boolean} exact
 * @property {{text: string, odds: string, share: number}[]} outputs
 * @property {string[] | null} [samples]
 */

/** @typedef {{id: number, name: string, player: number, sinceTurn?: number}} Ship */
/** @typedef {{base: number, player: number}} Build */

/**
 * @typedef {object} Game
 * @property {number} turn
 * @property {boolean} alreadyRun
 * @property {number} averageQ
 * @property {number} ships
 * @property {number} shipLimit
 * @property {{player: number, name: string, q: number}[]} players
 * @property {Ship[]} swappedOut
 * @property {Ship[]} disassembled
 * @property {Ship[]} swappedIn
 * @property {Build[]} granted
 * @property {Build[]} held
 * @property {Ship[]} stored
 * @property {Diagnostic[]} diagnostics
 */

export {};
