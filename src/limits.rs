//! How much a project's files and scripts may ask for.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// The limits of one project. Past one comes an error whose code starts with `limit.`.
///
/// ```
/// let mut limits = rulekeeper::Limits::default();
/// limits.operations = 100_000;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The size of a JSON file in the project.
    pub json_bytes: usize,
    /// The size of a script or a template.
    pub script_bytes: usize,
    /// The size of a saved world.
    pub save_bytes: usize,
    /// The nesting of JSON or a template. A value that a script stores may be nested half as deep.
    pub nesting: usize,
    /// Script operations for one transaction or one read, nested calls included.
    pub operations: u64,

    /// Ledger fields that depend on each other in a chain.
    pub ledger_depth: usize,
    /// Script functions that call each other within one rule.
    pub call_depth: usize,
    /// The nesting of expressions and blocks in a script. Each term of a sum counts as a level.
    pub expression_depth: usize,
    /// All the text in one script value.
    pub text_bytes: usize,
    /// All the array items, or all the map entries, in one script value.
    pub collection_items: usize,
    /// The outputs of a template that are listed.
    pub listed_outputs: usize,
    /// The time for one transaction or one read. It catches loops whose single operations are
    /// slow. Off by default, because the library reads no clock unless asked to.
    pub time: Option<Duration>,
    /// The memory that one transaction or one read may add. It needs a `memory_gauge`.
    pub memory_bytes: usize,
    /// Gives the bytes that the calling thread has allocated less those that it has freed. Only a
    /// program with a counting allocator can know that, so there is none by default.
    pub memory_gauge: Option<fn() -> isize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            json_bytes: 16 * MIB,
            script_bytes: MIB,
            save_bytes: 128 * MIB,
            nesting: 64,
            operations: 5_000_000,

            ledger_depth: 2_000,
            call_depth: 64,
            expression_depth: 512,
            text_bytes: 4 * MIB,
            collection_items: 50_000,
            listed_outputs: 100_000,
            time: None,
            memory_bytes: 256 * MIB,
            memory_gauge: None,
        }
    }
}
