//! Finds the uses of a cell that can come in either order, and ties what such a read sees to the writes.

use std::collections::{BTreeMap, HashMap};

use precedent_document::keys::handler::PROPAGATE;
use precedent_document::{NodeId, TaskType};

use super::Walker;
use super::memory::{Access, Use};
use crate::logic::{Lit, Origin, Verdict};
use crate::outline::Cell;

/// Past this many pairs of uses in a package, the rest are taken to conflict.
const MAX_PAIRS: usize = 300_000;
/// The reads of a variable with more uses than this may see any value.
const MAX_RESOLVED: usize = 14;

/// A use of a cell that may come before or after a write of another executable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contested {
    pub cell: Cell,
    pub by: NodeId,
    pub writes: bool,
}

impl Walker<'_> {
    /// Learns which uses are contested, and whether a halt can come while anything else is under way.
    pub(super) fn find_conflicts(&mut self) {
        if !self.own.summary.forks {
            return;
        }
        let forks = [self[self.package].forks_inside];
        self.learned.is_serial = self.may_be_halted(self.package) && self.out.solve(&forks) == Verdict::Impossible;
        let all = std::mem::take(&mut self.memory.accesses);
        let mut candidates = BTreeMap::new();
        let mut pairs = 0;
        for (&cell, accesses) in &all {
            let may_have_company = |access: &&Access| {
                let by = access.by;
                self[by].is_in_fork || self.outline.uses(by).forks || self.project.handler_around(by).is_some()
            };
            let accesses: Vec<_> = accesses.iter().filter(may_have_company).collect();
            let writes: Vec<_> = accesses.iter().filter(|access| access.how != Use::Read).collect();
            for &access in &accesses {
                let mut clash = self.clashes_with_itself(cell, access, &all);
                for write in &writes {
                    pairs += 1;
                    if pairs > MAX_PAIRS || clash == Lit::TRUE {
                        clash = Lit::TRUE;
                        break;
                    }
                    if write.how != access.how || write.how == Use::Write {
                        let overlaps = self.overlap(access.by, write.by);
                        let here = self.and(write.guard, overlaps);
                        clash = self.or(clash, here);
                    }
                }
                let clash = self.and(access.guard, clash);
                // An addition reads what it adds to.
                for writes in [access.how != Use::Read, matches!(access.how, Use::Set(_) | Use::Write)] {
                    let known = candidates.entry(Contested { cell, by: access.by, writes }).or_default();
                    *known = self.out.circuit.or(*known, clash);
                }
            }
        }
        self.memory.accesses = all;
        candidates.retain(|_, clash| *clash != Lit::FALSE);
        for (contested, &clash) in &candidates {
            if let (Cell::Variable(id), true) = (contested.cell, contested.writes) {
                let differs = self.and(clash, self.order_origin.0);
                self.may_differ(id, differs);
            }
        }
        candidates.retain(|contested, _| !self.known.contested.contains(contested));
        let clashes: Vec<_> = candidates.values().copied().collect();
        let verdicts = self.out.solver.solve_each(&mut self.out.circuit, &clashes);
        let possible = candidates.into_keys().zip(verdicts).filter(|(_, verdict)| *verdict != Verdict::Impossible);
        self.learned.contested.extend(possible.map(|(contested, _)| contested));
    }

    /// Where a handler that tells its events apart may get two of them in either order.
    fn clashes_with_itself(&mut self, cell: Cell, access: &Access, all: &BTreeMap<Cell, Vec<Access>>) -> Lit {
        let project = self.project;
        let by = access.by;
        // A stand-in does the same for every event.
        if matches!(cell, Cell::Event(_)) || self.is_bare_stand_in(by) {
            return Lit::FALSE;
        }
        let mut clash = Lit::FALSE;
        for handler in project.ancestry(by).filter(|&outer| project[outer].is_handler()) {
            let Some(owner) = project[handler].parent else { continue };
            let forks = self[owner].forks_inside;
            if forks != Lit::FALSE
                && self.is_written_inside(cell, handler)
                && self.tells_events_apart(owner, handler, all)
            {
                // A child that forks can raise two events at once.
                let times = |source| 1 + usize::from(self.outline.uses(source).forks);
                let firings: Vec<_> =
                    self[handler].firings.iter().flat_map(|&(when, it)| vec![when; times(it)]).collect();
                let has_two = self.circuit().at_least(2, &firings);
                let here = self.and(forks, has_two);
                clash = self.or(clash, here);
            }
        }
        clash
    }

    /// Whether what a handler does can depend on which event it runs for, or the event's way on which firing it gets.
    fn tells_events_apart(&self, owner: NodeId, handler: NodeId, all: &BTreeMap<Cell, Vec<Access>>) -> bool {
        let project = self.project;
        // The task that waits for the handler may hold a lock that the handler needs.
        let may_hold_lock = |access: &Access| {
            let holds = self.outline.uses(access.by).is_simulated && !project[access.by].is(TaskType::Expression);
            holds && project.contains(owner, access.by) && !project.contains(handler, access.by)
        };
        let is_telling = |cell| match cell {
            Cell::Variable(_) => all.get(&cell).is_some_and(|accesses| accesses.iter().any(may_hold_lock)),
            _ => matches!(cell, Cell::Event(_)),
        };
        let mut uses = project.subtree(handler).map(|node| self.outline.uses(node));
        self.is_set(handler, PROPAGATE.name) || uses.any(|it| it.all_reads().chain(it.all_writes()).any(is_telling))
    }

    /// Ties each read of a variable whose uses are not in order to the last write before it.
    pub(super) fn resolve_reads(&mut self) {
        for (cell, accesses) in std::mem::take(&mut self.memory.accesses) {
            let Cell::Variable(id) = cell else { continue };
            let (reads, writes): (Vec<_>, Vec<_>) = accesses.iter().partition(|access| access.reads);
            let reads: Vec<_> = reads.into_iter().filter_map(Access::with_value).collect();
            // The walk has the values of writes that happen once, and so not of those in loops and handlers.
            let writes: Option<Vec<_>> = writes.into_iter().map(Access::with_value).collect();
            let Some(writes) = writes.filter(|it| !reads.is_empty() && reads.len() + it.len() <= MAX_RESOLVED) else {
                continue;
            };
            let uses: Vec<_> = reads.iter().chain(&writes).map(|&(access, _)| access).collect();
            let before = self.order_of(&uses);
            let precedes = |a: &Access, b: &Access| before.get(&(a.moment, b.moment)).copied().unwrap_or_default();
            let start = self.starting_value(id, self.given_origin());
            for &(read, seen) in &reads {
                let mut sees_start = read.guard;
                for &(write, written) in &writes {
                    let is_earlier = self.and(write.guard, precedes(write, read));
                    sees_start = self.and(sees_start, !is_earlier);
                    let mut is_last = self.and(read.guard, is_earlier);
                    for &(other, _) in &writes {
                        let replaces = self.circuit().all([other.guard, precedes(write, other), precedes(other, read)]);
                        is_last = self.and(is_last, !replaces);
                    }
                    let same = self.may_be_same(seen, written);
                    self.circuit().require(is_last, same);
                }
                let same = self.may_be_same(seen, &start);
                self.circuit().require(sees_start, same);
            }
        }
    }

    /// For each two moments, where the first comes before the second.
    fn order_of(&mut self, uses: &[&Access]) -> HashMap<(usize, usize), Lit> {
        let moments: BTreeMap<_, _> = uses.iter().map(|access| (access.moment, (access.by, access.guard))).collect();
        let mut before = HashMap::new();
        for (&a, &(by_a, _)) in &moments {
            for (&b, &(by_b, _)) in moments.range(a + 1..) {
                let overlaps = self.overlap(by_a, by_b);
                let origin = if overlaps == Lit::FALSE { Origin::INPUT } else { self.order_origin };
                let is_swapped = self.maybe(overlaps, origin, false);
                before.extend([((a, b), !is_swapped), ((b, a), is_swapped)]);
            }
        }
        for (&a, &(_, has_a)) in &moments {
            for (&b, &(_, has_b)) in moments.range(a + 1..) {
                for (&c, &(_, has_c)) in moments.range(a + 1..).filter(|&(&c, _)| c != b) {
                    let is_circle = self.circuit().all([before[&(a, b)], before[&(b, c)], before[&(c, a)]]);
                    let all_happen = self.circuit().all([has_a, has_b, has_c]);
                    self.circuit().require(all_happen, !is_circle);
                }
            }
        }
        before
    }
}
