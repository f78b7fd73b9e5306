// The shapes of the JSON API. Only the type checker reads this file.
// It is made from the Rust types of the same names, by src/workbench/browser_types.rs.

/** @typedef {null | boolean | number | string | ValueList | {[key: string]: Value}} Value */
/** @typedef {Value[]} ValueList */
/** @typedef {Record<string, Value>} Values */

/**
 * @typedef {object} ActionOdds
 * @property {boolean} exact
 * @property {number | null} [samples]
 * @property {Record<string, FieldOdds>} of
 * @property {Record<string, Chance>} refusals
 * @property {Record<string, string>} [reasons]
 * @property {Record<string, Chance> | null} [until]
 * @property {Record<string, Array<number>>} [refusalIntervals]
 * @property {Record<string, Array<number>>} [untilIntervals]
 * @property {Array<VariedOdds>} [varied]
 */

/**
 * @typedef {object} ActionView
 * @property {string} id
 * @property {string | null} label
 * @property {string | null} description
 * @property {Array<InputView>} parameters
 * @property {Array<string>} choices
 * @property {Record<string, string>} [choiceLabels]
 * @property {Record<string, ChoiceView>} [choiceCounts]
 */

/**
 * @typedef {object} Answer
 * @property {string} id
 * @property {string} element
 * @property {Value} value
 */

/**
 * @typedef {object} Attempt
 * @property {string} pool
 * @property {Array<Roll>} rolls
 */

/**
 * @typedef {object} BarredOption
 * @property {string} id
 * @property {string} name
 * @property {string | null} [description]
 * @property {Array<string>} reasons
 */

/**
 * @typedef {object} Build
 * @property {number} base
 * @property {number} player
 */

/**
 * @typedef {object} CatalogueView
 * @property {string} id
 * @property {string | null} label
 * @property {Array<InputView>} columns
 * @property {Array<Value>} rows
 */

/** @typedef {string | number} Chance */

/**
 * @typedef {object} ChoiceView
 * @property {boolean} optional
 * @property {boolean} several
 * @property {number} min
 * @property {number | null} max
 */

/**
 * @typedef {object} Combatant
 * @property {string} element
 * @property {string} name
 * @property {number | null} health
 * @property {number | null} maximum
 * @property {number | null} temporary
 * @property {number | null} defence
 * @property {number | null} initiative
 * @property {boolean} defeated
 */

/**
 * @typedef {object} Command
 * @property {string | null} [description]
 * @property {string | null} [element]
 * @property {string | null} [action]
 * @property {Record<string, Value> | null} [edit]
 * @property {Record<string, Value> | null} [levelUp]
 * @property {Rebuild | null} [rebuild]
 * @property {Record<string, Value> | null} [picks]
 * @property {boolean} [dropInvalid]
 * @property {string | null} [addRow]
 * @property {string | null} [setRow]
 * @property {string | null} [removeRow]
 * @property {boolean} [startCombat]
 * @property {boolean} [nextTurn]
 * @property {boolean} [endCombat]
 * @property {string | null} [joinCombat]
 * @property {string | null} [leaveCombat]
 * @property {number | null} [passTime]
 * @property {Record<string, Value> | null} [pin]
 * @property {Array<string> | null} [unpin]
 * @property {string | null} [remove]
 * @property {number | null} [damage]
 * @property {number | null} [heal]
 * @property {string | null} [create]
 * @property {RollPool | null} [rollPool]
 * @property {boolean} [undo]
 * @property {boolean} [takeBack]
 * @property {boolean} [redo]
 * @property {boolean} [compact]
 * @property {Record<string, Value>} [parameters]
 * @property {Record<string, Value>} [choose]
 * @property {Record<string, Array<Roll>> | null} [poolRolls]
 * @property {Array<number> | null} [rolls]
 * @property {Record<string, Value>} [answers]
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} code
 * @property {Severity} severity
 * @property {string} message
 * @property {string | null} [layer]
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 * @property {Array<PathStep>} [path]
 * @property {Array<string>} hints
 * @property {Array<Related>} related
 */

/**
 * @typedef {object} DiagnosticView
 * @property {string} code
 * @property {Severity} severity
 * @property {string} message
 * @property {string | null} [layer]
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 * @property {Array<PathStep>} [path]
 * @property {Array<string>} hints
 * @property {Array<Related>} related
 * @property {Excerpt | null} [excerpt]
 */

/**
 * @typedef {object} Difference
 * @property {string} field
 * @property {string | null} [renamedFrom]
 * @property {Value} [before]
 * @property {Value} [after]
 */

/**
 * @typedef {object} Draft
 * @property {string} framework
 * @property {string} draft
 * @property {Record<string, Array<Roll>>} rolls
 * @property {Array<Attempt>} log
 */

/**
 * @typedef {object} DurationView
 * @property {string} holder
 * @property {string} key
 * @property {string} label
 * @property {string} name
 * @property {string} until
 */

/**
 * @typedef {object} ElementChanges
 * @property {string} element
 * @property {string} name
 * @property {number} fromVersion
 * @property {number} toVersion
 * @property {Array<Difference>} changes
 */

/**
 * @typedef {object} Entry
 * @property {string} element
 * @property {string | null} [action]
 * @property {Record<string, Value> | null} [arguments]
 * @property {Record<string, Value> | null} [edit]
 * @property {Array<Record<string, Value>>} writes
 * @property {Array<Roll>} rolls
 * @property {Array<string>} said
 * @property {Array<HandlerCall>} [handlers]
 * @property {Array<Answer>} [answers]
 */

/**
 * @typedef {object} EntryView
 * @property {string} element
 * @property {string | null} [action]
 * @property {Record<string, Value> | null} [arguments]
 * @property {Record<string, Value> | null} [edit]
 * @property {Array<Record<string, Value>>} writes
 * @property {Array<Roll>} rolls
 * @property {Array<string>} said
 * @property {Array<HandlerCall>} [handlers]
 * @property {Array<Answer>} [answers]
 * @property {number} number
 * @property {string} title
 * @property {Array<string>} lines
 * @property {Array<number>} idleHandlers
 * @property {Record<string, string>} names
 */

/**
 * @typedef {object} ErrorView
 * @property {Array<DiagnosticView>} diagnostics
 * @property {string | null} [refusal]
 * @property {Question | null} [question]
 * @property {MissingFace | null} [missingFace]
 */

/**
 * @typedef {object} Excerpt
 * @property {string} before
 * @property {string} marked
 * @property {string} after
 */

/**
 * @typedef {object} Explanation
 * @property {string} name
 * @property {Value} value
 * @property {string} kind
 * @property {string | null} [status]
 * @property {string} reason
 * @property {string | null} [until]
 * @property {string | null} [layer]
 * @property {string | null} [file]
 * @property {number | null} [line]
 * @property {Array<Explanation>} parts
 */

/**
 * @typedef {object} FieldOdds
 * @property {Record<string, Chance>} odds
 * @property {number | null} [mean]
 * @property {Record<string, Array<number>>} [intervals]
 * @property {Array<number> | null} [meanInterval]
 */

/**
 * @typedef {object} FightView
 * @property {number} round
 * @property {string | null} turn
 * @property {Array<string>} order
 */

/**
 * @typedef {object} Forecast
 * @property {number} turn
 * @property {boolean} alreadyRun
 * @property {number} averageQ
 * @property {number} ships
 * @property {number} shipLimit
 * @property {Array<Player>} players
 * @property {Array<Ship>} swappedOut
 * @property {Array<Ship>} disassembled
 * @property {Array<Ship>} swappedIn
 * @property {Array<Build>} granted
 * @property {Array<Build>} held
 * @property {Array<StoredShip>} stored
 * @property {StarMap} map
 * @property {Array<string>} notes
 * @property {Array<DiagnosticView>} diagnostics
 */

/**
 * @typedef {object} FormView
 * @property {Array<Problem>} problems
 * @property {Record<string, Points>} pools
 * @property {Array<DiagnosticView>} warnings
 */

/**
 * @typedef {object} FrameView
 * @property {string} id
 * @property {boolean} default
 * @property {LayoutView | null} layout
 */

/**
 * @typedef {object} FrameworkView
 * @property {string} id
 * @property {string} name
 * @property {string | null} description
 * @property {string} elementType
 * @property {Array<InputView>} inputs
 * @property {Array<PoolView>} pools
 * @property {Array<ModifierView>} modifiers
 * @property {Array<ListView>} lists
 * @property {Array<ActionView>} actions
 * @property {Array<FrameView>} frames
 * @property {LevelsView | null} levels
 * @property {Record<string, string | null> | null} combat
 * @property {Record<string, string>} [fieldLabels]
 * @property {number} presets
 */

/**
 * @typedef {object} HandlerCall
 * @property {string} event
 * @property {string} holder
 * @property {string} owner
 * @property {string} function
 */

/** @typedef {"text" | "integer" | "number" | "boolean" | "tags"} InputType */

/**
 * @typedef {object} InputView
 * @property {string} key
 * @property {string} label
 * @property {string | null} [description]
 * @property {InputType} type
 * @property {number | null} min
 * @property {number | null} max
 * @property {Array<Value> | null} options
 * @property {Record<string, string>} synonyms
 * @property {Record<string, string>} [optionLabels]
 * @property {Value} default
 */

/**
 * @typedef {object} KeptAnswer
 * @property {Draft | null} kept
 */

/**
 * @typedef {object} LayerChange
 * @property {string} name
 * @property {number | null} fromVersion
 * @property {number | null} toVersion
 */

/**
 * @typedef {object} LayoutView
 * @property {string} type
 * @property {string | null} key
 * @property {string | null} label
 * @property {Array<string>} columns
 * @property {string | null} [format]
 * @property {boolean} [hideEmpty]
 * @property {string | null} [groupBy]
 * @property {Record<string, string>} [groupLabels]
 * @property {Value} [max]
 * @property {string | null} [action]
 * @property {string | null} [list]
 * @property {Array<LayoutView>} children
 */

/**
 * @typedef {object} LevelAlternative
 * @property {Record<string, Value>} decisions
 * @property {Array<string>} reasons
 */

/**
 * @typedef {object} LevelsAnswer
 * @property {Array<LevelAlternative>} alternatives
 */

/**
 * @typedef {object} LevelsView
 * @property {number | null} max
 * @property {string | null} class
 * @property {string | null} [classLabel]
 * @property {Array<InputView>} parameters
 */

/**
 * @typedef {object} ListView
 * @property {string} key
 * @property {string | null} label
 * @property {string} kind
 * @property {number | null} max
 * @property {boolean | null} editable
 * @property {Array<string> | null} fixed
 * @property {Array<InputView> | null} columns
 * @property {Record<string, string>} [fieldLabels]
 */

/**
 * @typedef {object} ListedWorld
 * @property {string} name
 * @property {Array<Member>} elements
 * @property {Array<DiagnosticView>} diagnostics
 */

/**
 * @typedef {object} MapFeature
 * @property {MapKind} kind
 * @property {number} id
 * @property {string} name
 * @property {number} owner
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {Array<number> | null} end
 */

/** @typedef {"planet" | "ship" | "minefield" | "web" | "ionStorm" | "wormhole" | "ufo" | "base" | "object"} MapKind */

/**
 * @typedef {object} Member
 * @property {string} id
 * @property {string} name
 * @property {string} framework
 */

/**
 * @typedef {object} MethodView
 * @property {string} name
 * @property {number | null} min
 * @property {number | null} max
 * @property {Array<number> | null} values
 * @property {Record<string, number> | null} costs
 * @property {string | null} dice
 */

/**
 * @typedef {object} MissingFace
 * @property {string} notation
 * @property {string | null} label
 * @property {number} min
 * @property {number} max
 * @property {Array<Roll>} rolls
 */

/**
 * @typedef {object} ModifierView
 * @property {string} key
 * @property {string} label
 * @property {string | null} [description]
 */

/**
 * @typedef {object} Named
 * @property {string} id
 * @property {string} name
 * @property {string | null} [description]
 */

/**
 * @typedef {object} Odds
 * @property {string} denominator
 * @property {number} mean
 * @property {Array<Total>} totals
 */

/**
 * @typedef {object} OutcomeView
 * @property {string} id
 * @property {string | null} [layer]
 * @property {string} file
 * @property {number} line
 * @property {string} status
 * @property {Array<DiagnosticView>} failures
 */

/**
 * @typedef {object} OutputView
 * @property {string} text
 * @property {string} odds
 * @property {number} share
 */

/** @typedef {string | number} PathStep */

/**
 * @typedef {object} Player
 * @property {number} player
 * @property {string} name
 * @property {number} q
 */

/**
 * @typedef {object} Points
 * @property {string | null} method
 * @property {number} spent
 * @property {number | null} budget
 */

/**
 * @typedef {object} PoolView
 * @property {string} id
 * @property {string | null} label
 * @property {Array<string>} inputs
 * @property {string | null} rows
 * @property {string | null} column
 * @property {string | null} methodInput
 * @property {Array<MethodView>} methods
 */

/**
 * @typedef {object} Problem
 * @property {string | null} key
 * @property {string} code
 * @property {string} message
 */

/**
 * @typedef {object} ProjectAnswer
 * @property {string} name
 * @property {number} revision
 * @property {boolean} loads
 * @property {Array<DiagnosticView>} diagnostics
 * @property {Array<FrameworkView>} frameworks
 * @property {Array<string>} templates
 * @property {boolean} hasGame
 * @property {Array<string>} files
 * @property {Array<string>} layers
 * @property {string | null} language
 * @property {Array<string>} languages
 * @property {Record<string, string>} phrases
 */

/**
 * @typedef {object} ProjectView
 * @property {boolean} loads
 * @property {Array<DiagnosticView>} diagnostics
 * @property {Array<FrameworkView>} frameworks
 * @property {Array<string>} templates
 */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} element
 * @property {string} label
 * @property {Array<Value>} options
 * @property {Value} default
 * @property {Array<Roll>} rolls
 * @property {Array<string>} said
 * @property {Array<Answer>} answers
 * @property {Record<string, string>} names
 */

/**
 * @typedef {object} Rebuild
 * @property {number | null} [level]
 * @property {Record<string, Value>} [with]
 * @property {number | null} [to]
 * @property {boolean} [dropInvalid]
 */

/**
 * @typedef {object} Receipt
 * @property {string | null} created
 * @property {Entry | null} entry
 * @property {Entry | null} undone
 * @property {string | null} [uncreated]
 * @property {Array<Roll>} rolls
 * @property {Array<Diagnostic>} warnings
 */

/**
 * @typedef {object} Related
 * @property {string} message
 * @property {string | null} [layer]
 * @property {string} file
 * @property {number} line
 * @property {number} column
 */

/**
 * @typedef {object} RevisionAnswer
 * @property {number} revision
 */

/**
 * @typedef {object} Roll
 * @property {string} [notation]
 * @property {number} total
 * @property {Array<number>} dice
 * @property {Array<number>} [dropped]
 * @property {Array<number>} [thrown]
 * @property {string | null} [label]
 * @property {boolean} [typed]
 */

/**
 * @typedef {object} RollPool
 * @property {string} framework
 * @property {string} pool
 */

/**
 * @typedef {object} ScenarioAnswer
 * @property {string} file
 */

/** @typedef {"error" | "warning"} Severity */

/**
 * @typedef {object} SheetView
 * @property {string} id
 * @property {string} name
 * @property {string} framework
 * @property {Record<string, Value>} inputs
 * @property {Record<string, Array<Roll>>} rolls
 * @property {Record<string, Value>} values
 * @property {Record<string, Value>} modifiers
 * @property {Record<string, Array<Named>>} lists
 * @property {Record<string, Array<Record<string, Value>>>} rows
 * @property {Record<string, string>} [texts]
 * @property {Record<string, Points>} pools
 * @property {Array<SlotView>} slots
 * @property {Record<string, Record<string, Array<Named>>>} offers
 * @property {Record<string, Record<string, Array<Value>>>} options
 * @property {Record<string, Record<string, Record<string, Value>>>} entryFields
 * @property {Record<string, string>} barred
 * @property {Record<string, Value>} pins
 * @property {Array<string>} derived
 * @property {Array<Record<string, Value>>} nextLevel
 * @property {Array<Named>} classes
 */

/**
 * @typedef {object} Ship
 * @property {number} id
 * @property {string} name
 * @property {number} player
 */

/**
 * @typedef {object} SlotAlternatives
 * @property {Array<Named>} options
 * @property {Array<BarredOption>} barred
 */

/**
 * @typedef {object} SlotView
 * @property {string} path
 * @property {string} label
 * @property {number | null} level
 * @property {Array<Named>} picks
 * @property {number} lacking
 * @property {Array<Named>} options
 */

/**
 * @typedef {object} SourceView
 * @property {string | null} [layer]
 * @property {string} path
 * @property {string} text
 */

/**
 * @typedef {object} StarMap
 * @property {Array<number> | null} wraparound
 * @property {Array<string>} playerNames
 * @property {Array<MapFeature>} features
 */

/**
 * @typedef {object} StepView
 * @property {string | null} element
 * @property {string | null} name
 * @property {string | null} framework
 * @property {string} action
 */

/**
 * @typedef {object} StoredShip
 * @property {number} id
 * @property {string} name
 * @property {number} player
 * @property {number} sinceTurn
 */

/**
 * @typedef {object} TestView
 * @property {boolean} success
 * @property {number} passed
 * @property {number} failed
 * @property {Array<OutcomeView>} scenarios
 * @property {Array<DiagnosticView>} diagnostics
 */

/**
 * @typedef {object} TextView
 * @property {string | null} count
 * @property {boolean} exact
 * @property {Array<OutputView>} outputs
 * @property {Array<string>} samples
 * @property {Array<string>} placeholders
 * @property {Record<string, Value>} values
 * @property {Array<DiagnosticView>} diagnostics
 */

/**
 * @typedef {object} Total
 * @property {number} total
 * @property {string} count
 * @property {number} share
 */

/**
 * @typedef {object} VariedOdds
 * @property {Value} value
 * @property {boolean} exact
 * @property {number | null} [samples]
 * @property {Record<string, FieldOdds>} of
 * @property {Record<string, Chance>} refusals
 * @property {Record<string, string>} [reasons]
 * @property {Record<string, Chance> | null} [until]
 * @property {Record<string, Array<number>>} [refusalIntervals]
 * @property {Record<string, Array<number>>} [untilIntervals]
 * @property {Array<VariedOdds>} [varied]
 */

/**
 * @typedef {object} VersionAnswer
 * @property {string} version
 */

/**
 * @typedef {object} WorldAnswer
 * @property {string} name
 * @property {string} version
 * @property {Array<Member>} elements
 * @property {SheetView | null} sheet
 * @property {Array<Combatant>} combatants
 * @property {FightView | null} fight
 * @property {number} time
 * @property {Array<DurationView>} durations
 * @property {StepView | null} takeBack
 * @property {StepView | null} redo
 * @property {Array<EntryView>} journal
 * @property {Array<DiagnosticView>} diagnostics
 * @property {Array<DiagnosticView>} warnings
 */

/**
 * @typedef {object} WorldView
 * @property {Array<Member>} elements
 * @property {SheetView | null} sheet
 * @property {Array<Combatant>} combatants
 * @property {FightView | null} fight
 * @property {number} time
 * @property {Array<DurationView>} durations
 * @property {StepView | null} takeBack
 * @property {StepView | null} redo
 * @property {Array<EntryView>} journal
 * @property {Array<DiagnosticView>} diagnostics
 */

/**
 * @typedef {object} WorldsAnswer
 * @property {Array<ListedWorld>} worlds
 */

export {};
