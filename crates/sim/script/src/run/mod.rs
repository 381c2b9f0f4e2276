//! Running compiled scripts.

pub(crate) mod convert;
pub(crate) mod exchange;
pub(crate) mod heap;
mod late;
mod machine;
pub(crate) mod number;
pub(crate) mod op;
pub(crate) mod operators;
mod pairs;
mod unknowns;
pub(crate) mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use precedent_base::{Budget, Exhausted};
use precedent_expr::Object;
use precedent_world::files::FullPath;

use crate::host::{Collection, Exception, Host, Outcome, Pause, Reply, Variable};
use crate::library::culture::Culture;
use crate::{Program, library};
use heap::Heap;
use machine::Machine;
use value::Val;

/// All the scripts of one run. They share a heap, so an object that one puts in a variable is the object that the
/// next one finds.
#[derive(Default)]
pub struct Scripts {
    shared: SharedState,
    running: BTreeMap<ScriptId, Machine>,
    started: usize,
    /// [`Machine::caught`] of the script that paused last.
    caught: Val,
}

/// Identifies one execution of a script, from [`Scripts::start`] until it finishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScriptId(usize);

/// The state that all the scripts of a run share.
#[derive(Default)]
pub(crate) struct SharedState {
    pub heap: Heap,
    pub pairs: pairs::ObjectPairs,
    /// What the running script has used that is not simulated, where it went on with a likely result.
    pub guesses: BTreeSet<&'static str>,
    pub streams: library::streams::Streams,
    pub variable_names: library::variables::Names,
    random: u64,
}

impl SharedState {
    /// SplitMix64, from the same seed in every run.
    pub fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mix = |z: u64, shift: u32, factor: u64| (z ^ z >> shift).wrapping_mul(factor);
        mix(mix(mix(self.random, 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1)
    }
}

impl Scripts {
    /// Prepares a script, given its ReadOnlyVariables and ReadWriteVariables. It begins at the first [`Self::resume`].
    pub fn start(&mut self, program: &Program, variables: &[Variable]) -> ScriptId {
        self.started += 1;
        let variables = library::variables::collection(&mut self.shared, variables);
        self.running.insert(ScriptId(self.started), Machine::new(program.routines.clone(), variables));
        ScriptId(self.started)
    }

    /// Runs a script to its next pause, and gives the line that it got to.
    ///
    /// # Panics
    /// If the script has finished.
    pub fn resume(&mut self, id: ScriptId, reply: Reply, host: &mut dyn Host) -> (Pause, u32) {
        let mut machine = self.running.remove(&id).expect("a script that has finished is not resumed");
        let mut reply = Some(reply);
        self.shared.heap.culture = Culture::of(host.locale());
        let pause = loop {
            if let Some(pause) = machine.run(&mut self.shared, host, reply.take()) {
                break pause;
            }
            let mut roots: Vec<&[Val]> = self.running.values().chain([&machine]).flat_map(Machine::roots).collect();
            roots.extend(self.shared.pairs.roots().map(std::slice::from_ref));
            if let Err(limit) = self.shared.heap.collect(&roots) {
                break Pause::Finished(Outcome::Stopped(limit));
            }
        };
        let line = machine.line;
        self.caught = machine.caught.clone();
        if !matches!(pause, Pause::Finished(_)) {
            self.running.insert(id, machine);
        }
        (pause, line)
    }

    /// Returns and clears the constructs that the script which has just paused used although they are not simulated. It
    /// went on with a likely result for each.
    pub fn take_guesses(&mut self) -> BTreeSet<&'static str> {
        std::mem::take(&mut self.shared.guesses)
    }

    /// Returns what a Foreach Loop finds in an object, including the changes of scripts that are still running.
    pub fn open_collection(&mut self, object: &Rc<Object>, budget: &mut Budget) -> Result<Collection, Exhausted> {
        exchange::open_collection(&mut self.shared, budget, object)
    }

    /// Whether a script has that file open, or one in that folder, or ended without closing it.
    pub fn has_open(&self, path: &FullPath) -> bool {
        self.shared.streams.has_open(path)
    }

    /// The latest exception that was caught by the script that has just paused or finished.
    pub fn caught(&self) -> Option<Exception> {
        (!self.caught.is_null()).then(|| library::exceptions::describe(&self.shared.heap, &self.caught))
    }
}
