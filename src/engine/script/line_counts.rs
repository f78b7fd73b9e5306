//! Counting the statements that run, for coverage.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rhai::debugger::DebuggerCommand;
use rhai::{ASTNode, Position};

use super::observe::Probe;

/// How often each probe of one file has run.
#[derive(Default)]
pub struct Hits(BTreeMap<Position, (Probe, AtomicU64)>);

/// Each file's counters, by path.
pub type HitsByFile = BTreeMap<String, Arc<Hits>>;

impl Hits {
    pub fn new(probes: &BTreeMap<Position, Probe>) -> Self {
        Self(
            probes
                .iter()
                .map(|(position, probe)| (*position, (*probe, AtomicU64::new(0))))
                .collect(),
        )
    }

    /// The count at each line and column.
    pub fn counts(&self) -> impl Iterator<Item = ((usize, usize), u64)> {
        self.0
            .iter()
            .filter_map(|(at, (_, hits))| Some(((at.line()?, at.position()?), hits.load(Relaxed))))
    }
}

/// Makes an engine count each probe that it reaches.
pub fn count_lines(engine: &mut rhai::Engine, files: HitsByFile) {
    #[expect(deprecated, reason = "Rhai marks its volatile hooks as deprecated")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, _, node, source, position| {
            let seen = if matches!(node, ASTNode::Stmt(_)) {
                Probe::Statement
            } else {
                Probe::Expression
            };
            if let Some(file) = source.and_then(|path| files.get(path))
                && let Some((kind, hits)) = file.0.get(&position)
                && *kind == seen
            {
                hits.fetch_add(1, Relaxed);
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
}
