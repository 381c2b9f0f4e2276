//! Walks one package, each executable once, and gives a formula for each thing that can happen. In this module, "where"
//! something happens is the formula that is true in the runs in which it does.
//!
//! A loop's body stands for any one of its passes, a handler for any one of its firings, and a child package for
//! whatever its summary allows. What the walk cannot see through becomes a *guess*: an unknown that may take any value.
//! So the formulas allow every real run, and some more. What they rule out is proved impossible, and what they allow is
//! believed only once the engine has replayed it.

mod conflicts;
mod events;
mod flow;
mod formula;
mod halts;
mod loops;
mod memory;
mod operators;
mod order;
mod properties;
mod proposal;
mod sample_run;
mod sampling;
mod scale;
mod script;
mod tasks;
mod value;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use precedent_document::{NodeId, Project, Scenario, VariableId};
use precedent_engine::Plan;
use precedent_expr::Value;

use crate::change::InputKey;
use crate::logic::{Circuit, Lit, Origin, Solver, Verdict};
use crate::outline::{Cell, Obstacle, Outline, PackageOutline, steering_variables};
use crate::{Explorer, Goal, Pins, samples};
pub use conflicts::Contested;
pub use proposal::Proposed;
use proposal::{Choice, Input};
use scale::Scales;
use value::Sym;

const MAX_GATES: usize = 1_500_000;
const MAX_WALKS: usize = 8;
/// Walks after this many add no constants to the scales. The formulas then allow more, so proofs stay valid.
const WALKS_FOR_CONSTANTS: usize = 3;

/// How timing reaches a package from its callers, and its callers from it.
#[derive(Default)]
pub struct Timing {
    /// The cells that timing may have changed before it is called, or while it runs.
    pub given: BTreeSet<Cell>,
    /// Timing may change something in it.
    pub inside: bool,
    /// Timing may change whether it fails.
    pub ending: bool,
}

/// Every run of a package, as formulas.
#[derive(Default)]
pub struct Formulas {
    pub circuit: Circuit,
    pub solver: Solver,
    scales: Scales,
    pub inputs: BTreeMap<InputKey, Input>,
    pub choices: BTreeMap<NodeId, Choice>,
    /// The condition under which each goal is met. A goal that is absent is never met.
    goals: HashMap<Goal, Lit>,
    /// The executables that were walked, each after its container and its predecessors.
    pub order: Vec<NodeId>,
    /// For each guess, the condition that it matches what the engine most likely does.
    hints: Vec<Lit>,
    /// Holds in the runs among which races are sought: those in which no arithmetic overflows.
    pub ordinary: Lit,
    /// Where two runs with the same inputs may disagree on whether the package fails.
    pub ending_differs: Lit,
    /// Where they may leave a variable with different values.
    pub differing: BTreeMap<VariableId, Lit>,
    /// The uses of cells that may come before or after a write of another executable.
    pub contested: BTreeSet<Contested>,
    /// For each package that is called, the cells that timing may have changed.
    pub gives: Vec<(NodeId, Cell)>,
    /// What keeps the formulas from covering every run. They then guide the search, but prove nothing.
    pub obstacle: Option<Obstacle>,
}

/// What one walk finds out that the next must know from its start.
#[derive(Clone, Default, PartialEq)]
struct Learned {
    contested: BTreeSet<Contested>,
    scales: Scales,
    /// Its branches exclude each other, so that only one thing is under way at a time.
    is_serial: bool,
}

/// What the walk has gathered about one executable.
#[derive(Default)]
struct State {
    started: Lit,
    /// Where it is disabled, and where the expression that says so has a fault.
    disable: (Lit, Lit),
    properties: properties::Properties,
    errors: events::Count,
    /// For a handler, where the events of each source reach it.
    firings: Vec<(Lit, NodeId)>,
    halts: halts::Halts,
    /// Where a task inside it fails.
    has_failed_task: Lit,
    /// Where two things inside it may be under way at once.
    forks_inside: Lit,
    /// Whether that may be so in a container around it.
    is_in_fork: bool,
    /// Its place in its container's order.
    position: usize,
    pass: order::Pass,
    /// For a loop, where timing may change its passes.
    passes_origin: Origin,
}

struct Walker<'a> {
    plan: &'a Plan,
    project: &'a Project,
    base: &'a Scenario,
    pins: &'a Pins,
    outline: &'a Outline,
    timing: &'a BTreeMap<NodeId, Timing>,
    package: NodeId,
    own: &'a PackageOutline,
    steering: &'a BTreeSet<VariableId>,
    samples: &'a [Value],
    known: &'a Learned,
    learned: Learned,
    out: Formulas,
    /// By node, from the package on.
    states: Vec<State>,
    memory: memory::Memory,
    halting: halts::Halting,
    /// The condition under which a run reaches the place that is being walked.
    guard: Lit,
    /// The executable at that place.
    at: NodeId,
    /// Where timing may have changed what the expression in hand has read.
    origin: Origin,
    /// The origin of what depends on the order of things that the walk does not keep apart.
    hidden_origin: Origin,
    /// The origin of the order of parallel tasks, which is fixed if they take turns with one permit.
    order_origin: Origin,
    /// How many loops and handlers are around the place.
    repeats: usize,
    /// What the walk has cost besides its gates.
    effort: usize,
    depth: usize,
    /// The unknowns that must be the same wherever they are met, by what they stand for.
    applied: HashMap<String, Sym>,
    /// The lowest bit of each unknown for which no samples are tried.
    beyond_samples: HashSet<Lit>,
}

impl Formulas {
    /// Walks the package, with those inputs held, until a walk learns nothing new.
    pub fn new(explorer: &Explorer, package: NodeId, pins: &Pins) -> Self {
        let Explorer { plan, base, outline, timing, solver_work: (fixed, each), .. } = explorer;
        let project = &*plan.project;
        let own = &outline.packages[&package];
        let steering = steering_variables(plan, outline, package);
        let samples = samples::for_functions(plan, base, package, &steering);
        let mut known = Learned::default();
        let mut is_invalid = None;
        let mut walks = 0;
        loop {
            walks += 1;
            let solver = Solver::new(fixed + each * project.subtree(package).len() as u64);
            let mut walker = Walker {
                plan,
                project,
                base,
                pins,
                outline,
                timing,
                package,
                own,
                steering: &steering,
                samples: &samples,
                known: &known,
                learned: known.clone(),
                out: Self { solver, obstacle: own.settings.obstacle.clone(), ..Self::default() },
                states: project.subtree(package).map(|_| State::default()).collect(),
                memory: memory::Memory::new(project, outline, package),
                halting: halts::Halting::default(),
                guard: Lit::TRUE,
                at: package,
                origin: Origin::INPUT,
                hidden_origin: Origin::INPUT,
                order_origin: Origin::TIMING,
                repeats: 0,
                effort: 0,
                depth: 0,
                applied: HashMap::new(),
                beyond_samples: HashSet::new(),
            };
            walker.walk_package(*is_invalid.get_or_insert_with(|| walker.is_always_invalid(plan)));
            walker.find_conflicts();
            if walks >= WALKS_FOR_CONSTANTS {
                walker.learned.scales = known.scales.clone();
            }
            let is_settled = walker.learned == known;
            if is_settled || walks == MAX_WALKS || walker.is_full() {
                if !is_settled {
                    walker.give_up_proving(package, "it is too intricate to follow");
                }
                walker.resolve_reads();
                walker.resolve_halts();
                return Self { contested: walker.learned.contested, scales: known.scales.clone(), ..walker.out };
            }
            known = walker.learned;
        }
    }

    pub fn goal(&self, goal: Goal) -> Lit {
        self.goals.get(&goal).copied().unwrap_or_default()
    }

    /// Whether all of these can hold at once. With an obstacle, nothing is impossible.
    pub fn solve(&mut self, lits: &[Lit]) -> Verdict {
        match self.solver.solve(&self.circuit, lits) {
            Verdict::Impossible if self.obstacle.is_some() => Verdict::Undecided,
            verdict => verdict,
        }
    }

    /// As [`Self::solve`], for each of the formulas on its own.
    pub fn solve_each(&mut self, lits: &[Lit]) -> Vec<Verdict> {
        if self.obstacle.is_some() {
            return vec![Verdict::Undecided; lits.len()];
        }
        self.solver.solve_each(&mut self.circuit, lits)
    }

    /// Whether it is proved that no run meets all of the goals.
    pub fn rules_out(&mut self, goals: &[Goal]) -> bool {
        let lits: Vec<_> = goals.iter().map(|&goal| self.goal(goal)).collect();
        self.solve(&lits) == Verdict::Impossible
    }
}

impl Walker<'_> {
    fn circuit(&mut self) -> &mut Circuit {
        &mut self.out.circuit
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        self.circuit().and(a, b)
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        self.circuit().or(a, b)
    }

    fn either(&mut self, a: Origin, b: Origin) -> Origin {
        Origin(self.or(a.0, b.0))
    }

    /// Walks `body` for the runs in which the condition holds. What it gives means something only in those.
    fn when<T: Default>(&mut self, condition: Lit, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard;
        self.guard = self.and(outer, condition);
        let result = if self.guard == Lit::FALSE { T::default() } else { body(self) };
        self.guard = outer;
        result
    }

    /// Where the condition holds and `body` gives true.
    fn holds_when(&mut self, condition: Lit, body: impl FnOnce(&mut Self) -> Lit) -> Lit {
        let result = self.when(condition, body);
        self.and(condition, result)
    }

    fn is_full(&self) -> bool {
        self.out.circuit.size() + self.effort >= MAX_GATES
    }

    /// Records why the formulas may miss some runs, after which they prove nothing.
    fn give_up_proving(&mut self, at: NodeId, why: &'static str) {
        self.out.obstacle.get_or_insert_with(|| Obstacle::new(at, why));
    }

    /// An unknown, for what the walk cannot see through.
    fn guess(&mut self, origin: Origin, likely: bool) -> Lit {
        let unlikely = self.circuit().free(origin);
        self.out.hints.push(!unlikely);
        unlikely.is(!likely)
    }

    /// Holds only where the condition does, and need not hold there.
    fn maybe(&mut self, condition: Lit, origin: Origin, likely: bool) -> Lit {
        if condition == Lit::FALSE {
            return Lit::FALSE;
        }
        let guess = self.guess(origin, likely);
        self.and(condition, guess)
    }

    /// Notes that the goal is met here, where the condition holds.
    fn meet(&mut self, goal: Goal, condition: Lit) {
        let here = self.and(self.guard, condition);
        if here != Lit::FALSE {
            let met = self.or(self.out.goal(goal), here);
            self.out.goals.insert(goal, met);
        }
    }
}

impl std::ops::Index<NodeId> for Walker<'_> {
    type Output = State;

    fn index(&self, id: NodeId) -> &State {
        &self.states[id.index() - self.package.index()]
    }
}

impl std::ops::IndexMut<NodeId> for Walker<'_> {
    fn index_mut(&mut self, id: NodeId) -> &mut State {
        &mut self.states[id.index() - self.package.index()]
    }
}
