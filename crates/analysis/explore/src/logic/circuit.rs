//! Formulas as a graph of AND gates and negations, in which equal formulas are one gate.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Not;

use foldhash::fast::FixedState;

/// A gate or its negation. The default is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub(super) fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Returns this literal if `value` is true, and its negation otherwise.
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Lit {
    fn from(value: bool) -> Self {
        Self::TRUE.is(value)
    }
}

/// The condition under which something can differ between a run and its twin: a second run that has the same inputs
/// and its own durations. It is a formula over both runs, and so has no twin itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin(pub Lit);

impl Origin {
    /// It follows from the inputs alone.
    pub const INPUT: Self = Self(Lit::FALSE);
    /// It may always differ.
    pub const TIMING: Self = Self(Lit::TRUE);

    pub fn timed_if(is_timed: bool) -> Self {
        Self(is_timed.into())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Gate {
    False,
    Free,
    And(Lit, Lit),
}

pub struct Circuit {
    pub(super) gates: Vec<Gate>,
    /// The formulas that hold in every run.
    pub(super) facts: Vec<Lit>,
    timed: Vec<bool>,
    shared: HashMap<(Lit, Lit), Lit, FixedState>,
    twins: HashMap<usize, Lit, FixedState>,
    /// The facts that are yet to be stated of the twin run too.
    unpaired_facts: Vec<Lit>,
}

/// A value for every gate.
#[derive(Clone)]
pub struct Model(pub(super) Vec<bool>);

impl Model {
    /// Whether the formula is true in this model. A formula built after the model was found counts as false.
    pub fn holds(&self, lit: Lit) -> bool {
        self.0.get(lit.gate()).is_some_and(|&value| value != lit.is_negated())
    }
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: vec![Gate::False],
            facts: Vec::new(),
            timed: vec![false],
            shared: HashMap::default(),
            twins: HashMap::default(),
            unpaired_facts: Vec::new(),
        }
    }
}

impl Circuit {
    pub fn size(&self) -> usize {
        self.gates.len()
    }

    fn push(&mut self, gate: Gate, timed: bool) -> Lit {
        self.gates.push(gate);
        self.timed.push(timed);
        Lit((self.gates.len() as u32 - 1) << 1)
    }

    /// Adds an unknown, for which the solver tries false first.
    pub fn free(&mut self, origin: Origin) -> Lit {
        let free = self.push(Gate::Free, origin != Origin::INPUT);
        if origin != Origin::INPUT && origin != Origin::TIMING {
            let other = self.push(Gate::Free, true);
            let twin = self.choose(origin.0, other, free);
            self.twins.insert(free.gate(), twin);
        }
        free
    }

    pub fn is_timed(&self, lit: Lit) -> bool {
        self.timed[lit.gate()]
    }

    /// Whether timing bears on any unknown.
    pub fn has_timing(&self) -> bool {
        self.timed.contains(&true)
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        if b < a {
            return self.and(b, a);
        }
        if a == Lit::FALSE || a == !b {
            return Lit::FALSE;
        }
        if a == Lit::TRUE || a == b {
            return b;
        }
        if let Gate::And(x, y) = self.gates[b.gate()] {
            match (b.is_negated(), x == a || y == a, x == !a || y == !a) {
                (false, true, _) => return b,
                (false, _, true) => return Lit::FALSE,
                (true, _, true) => return a,
                _ => {}
            }
        }
        if let Some(&known) = self.shared.get(&(a, b)) {
            return known;
        }
        let made = self.push(Gate::And(a, b), self.is_timed(a) || self.is_timed(b));
        self.shared.insert((a, b), made);
        made
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::TRUE, |all, lit| self.and(all, lit))
    }

    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::FALSE, |any, lit| self.or(any, lit))
    }

    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        let then = self.and(condition, then);
        let otherwise = self.and(!condition, otherwise);
        self.or(then, otherwise)
    }

    pub fn differ(&mut self, a: Lit, b: Lit) -> Lit {
        self.choose(a, !b, b)
    }

    /// A function of two Booleans, applied to formulas.
    pub fn apply(&mut self, a: Lit, b: Lit, rule: impl Fn(bool, bool) -> bool) -> Lit {
        let [if_a, unless_a] = [true, false].map(|a| self.choose(b, rule(a, true).into(), rule(a, false).into()));
        if if_a == Lit::TRUE { self.or(a, unless_a) } else { self.choose(a, if_a, unless_a) }
    }

    /// Where at least that many of the formulas hold.
    pub fn at_least(&mut self, needed: usize, lits: &[Lit]) -> Lit {
        if needed == lits.len() {
            return self.all(lits.iter().copied());
        }
        let mut count = Vec::new();
        lits.iter().for_each(|&lit| self.count(&mut count, lit, needed));
        needed.checked_sub(1).map_or(Lit::TRUE, |last| count.get(last).copied().unwrap_or_default())
    }

    /// Where any of the formulas differs from its twin.
    pub fn differs(&mut self, lits: impl IntoIterator<Item = Lit>) -> Origin {
        Origin(lits.into_iter().fold(Lit::FALSE, |any, lit| {
            let twin = self.twin(lit);
            let differs = self.differ(lit, twin);
            self.or(any, differs)
        }))
    }

    /// Adds one to a count where `condition` holds. `count[n]` says that it is more than `n`.
    pub fn count(&mut self, count: &mut Vec<Lit>, condition: Lit, most: usize) {
        if count.len() < most && condition != Lit::FALSE {
            count.push(Lit::FALSE);
        }
        for n in (0..count.len()).rev() {
            let reaches = self.and(condition, if n == 0 { Lit::TRUE } else { count[n - 1] });
            count[n] = self.or(count[n], reaches);
        }
    }

    /// States that wherever `condition` holds, so does `consequence`.
    pub fn require(&mut self, condition: Lit, consequence: Lit) {
        let fact = self.or(!condition, consequence);
        if fact != Lit::TRUE {
            self.facts.push(fact);
            self.unpaired_facts.extend(self.is_timed(fact).then_some(fact));
        }
    }

    /// The formula restated for the twin run.
    pub fn twin(&mut self, lit: Lit) -> Lit {
        if let Some(known) = self.known_twin(lit) {
            return known;
        }
        let mut pending = vec![lit];
        while let Some(&next) = pending.last() {
            if self.known_twin(next).is_some() {
                pending.pop();
                continue;
            }
            let twin = match self.gates[next.gate()] {
                Gate::And(a, b) => match (self.known_twin(a), self.known_twin(b)) {
                    (Some(a), Some(b)) => self.and(a, b),
                    _ => {
                        pending.extend([a, b]);
                        continue;
                    }
                },
                _ => self.free(Origin::TIMING),
            };
            self.twins.insert(next.gate(), twin);
        }
        self.known_twin(lit).unwrap_or(lit)
    }

    fn known_twin(&self, lit: Lit) -> Option<Lit> {
        if self.is_timed(lit) { self.twins.get(&lit.gate()).map(|twin| twin.is(!lit.is_negated())) } else { Some(lit) }
    }

    /// Makes every fact so far hold of the twin run too.
    pub fn pair_facts(&mut self) {
        for fact in std::mem::take(&mut self.unpaired_facts) {
            let twin = self.twin(fact);
            self.facts.push(twin);
        }
    }

    /// Works out every gate from the values of the unknowns.
    pub(super) fn model(&self, mut free: impl FnMut(usize) -> bool) -> Model {
        let mut model = Model(Vec::with_capacity(self.size()));
        for (index, gate) in self.gates.iter().enumerate() {
            model.0.push(match *gate {
                Gate::False => false,
                Gate::Free => free(index),
                Gate::And(a, b) => model.holds(a) && model.holds(b),
            });
        }
        model
    }

    /// The formula on its own, with unknowns in place of all but its `most` latest gates. If it cannot hold, the
    /// formula cannot either.
    pub fn excerpt(&self, lit: Lit, most: usize) -> (Self, Lit) {
        let mut pending = BTreeSet::from([lit.gate()]);
        let mut kept = Vec::new();
        while let Some(gate) = pending.pop_last() {
            let parts =
                if let Gate::And(a, b) = self.gates[gate] { (kept.len() < most).then_some([a, b]) } else { None };
            pending.extend(parts.into_iter().flatten().map(Lit::gate));
            kept.push((gate, parts));
        }
        let mut excerpt = Self::default();
        let mut copies = HashMap::<_, Lit, FixedState>::default();
        for (gate, parts) in kept.into_iter().rev() {
            let copy = match parts.map(|parts| parts.map(|part| copies[&part.gate()].is(!part.is_negated()))) {
                Some([a, b]) => excerpt.and(a, b),
                None if gate == Lit::FALSE.gate() => Lit::FALSE,
                None => excerpt.free(Origin::INPUT),
            };
            copies.insert(gate, copy);
        }
        (excerpt, copies[&lit.gate()].is(!lit.is_negated()))
    }

    /// The unknowns of which the formulas are made, and their negations. `None` if they have more than `most` gates.
    pub fn support(&self, lits: &[Lit], most: usize) -> Option<HashSet<Lit, FixedState>> {
        let mut pending = lits.to_vec();
        let mut seen = HashSet::with_hasher(FixedState::default());
        let mut found = HashSet::default();
        while let Some(lit) = pending.pop().filter(|_| seen.len() <= most) {
            match self.gates[lit.gate()] {
                Gate::And(a, b) if seen.insert(lit.gate()) => pending.extend([a, b]),
                Gate::Free => found.extend([lit, !lit]),
                Gate::And(..) | Gate::False => {}
            }
        }
        (seen.len() <= most).then_some(found)
    }
}
