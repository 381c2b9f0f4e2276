//! Loops. The body is walked once, for a pass that may follow any number of others.

use precedent_document::{EnumeratorKind, EventKind, ForeachLoop, NodeId, NodeKind, Rows, Text, VariableId};
use precedent_expr::{Object, Value};

use super::Walker;
use super::flow::Body;
use super::memory::Use;
use super::value::{Case, Sym};
use crate::logic::{Lit, Origin};
use crate::outline::Cell;

/// A loop with more rows than this may map any values.
const MAX_ROWS: usize = 30;

impl Walker<'_> {
    pub(super) fn run_loop(&mut self, node: NodeId) -> Body {
        let [init, ..] = self.plan.clauses(node);
        let uses = self.outline.uses(node);
        let counter = uses.other_writes.iter().copied().find(|&cell| cell != Cell::Databases);
        let init_fault = init.map_or(Lit::FALSE, |init| self.execute(node, init, counter));
        self[node].passes_origin = self.origin_of_passes(node);
        let may_warn = self.plan.clauses(node).iter().step_by(2).flatten().any(|it| it.target().is_none())
            || matches!(self.project[node].kind, NodeKind::ForeachLoop(_)) && self.rows(node).is_none();
        let warns = self.maybe(may_warn.into(), self[node].passes_origin, false);
        self.raise(node, EventKind::OnWarning, warns);
        let first = self.body_when(!init_fault, |walker| walker.step(node, true));
        let failed = self.or(init_fault, first.failed);
        self.raise_errors(node, failed, true);
        let last = self.body_when(first.goes_on, |walker| walker.any_pass(node));
        Body { failed: self.or(failed, last.failed), ..last }
    }

    /// Where timing may change what a loop's passes do, and so how many there are.
    fn origin_of_passes(&mut self, node: NodeId) -> Origin {
        let is_contested = self.known.contested.iter().any(|it| self.project.contains(node, it.by));
        let mut is_hidden = is_contested || self.may_be_halted(node);
        let mut origin = Origin::INPUT;
        for inner in self.project.subtree(node) {
            let uses = self.outline.uses(inner);
            let mut timings = uses.callees(self.project).iter().filter_map(|child| self.timing.get(child));
            is_hidden |= self.project[inner].is_handler() || timings.any(|timing| timing.inside);
            for cell in uses.all_reads().chain(uses.all_writes()) {
                let here = self.origin_of(cell);
                origin = self.either(origin, here);
            }
        }
        if is_hidden { self.either(origin, self.hidden_origin) } else { origin }
    }

    /// Walks a part of a loop, which neither fails nor goes on unless the condition holds.
    fn body_when(&mut self, condition: Lit, part: impl FnOnce(&mut Self) -> Body) -> Body {
        let body = self.when(condition, part);
        Body { failed: self.and(condition, body.failed), goes_on: self.and(condition, body.goes_on) }
    }

    /// Walks a pass that may be the first or a later one. The loop ends where it is also the last.
    fn any_pass(&mut self, node: NodeId) -> Body {
        let is_later = self.guess(self[node].passes_origin, false);
        self.forget_passes(node, is_later);
        self.repeats += 1;
        let mut begins = Lit::TRUE;
        if let NodeKind::ForeachLoop(foreach) = &self.project[node].kind {
            self.map_item(node, foreach);
        } else {
            let again = self.body_when(is_later, |walker| walker.step(node, true));
            begins = self.or(!is_later, again.goes_on);
        }
        let body = self.body_when(begins, |walker| {
            let levels = walker.levels(node, EventKind::OnError);
            let sources: Vec<_> = levels.iter().map(|&(level, _)| walker[level].errors.sources).collect();
            let is_stuck = walker.pass(node);
            let was_later = walker.and(walker.guard, is_later);
            for ((level, _), before) in levels.into_iter().zip(sources) {
                // If one error ends the loop, the earlier passes had none that counted.
                if walker[node].properties.maximum != Some(1) && walker[level].errors.sources > before {
                    walker.may_reach_maximum(level, was_later);
                }
            }
            let next = walker.body_when(!is_stuck, |walker| walker.after_pass(node));
            Body { goes_on: walker.or(is_stuck, next.goes_on), ..next }
        });
        self.repeats -= 1;
        Body { goes_on: self.or(!begins, body.goes_on), ..body }
    }

    fn after_pass(&mut self, node: NodeId) -> Body {
        let halted = self.is_halted(node);
        let reached = self.reached_maximum(node);
        let goes_on = self.and(!halted, !reached);
        let [_, _, assign] = self.plan.clauses(node);
        let counter = self.outline.uses(node).writes.first().copied();
        let assign_fault =
            self.holds_when(goes_on, |walker| assign.map_or(Lit::FALSE, |it| walker.execute(node, it, counter)));
        let is_tested = self.and(goes_on, !assign_fault);
        let next = self.body_when(is_tested, |walker| walker.step(node, false));
        let failed = self.or(assign_fault, next.failed);
        self.raise_errors(node, failed, true);
        // The engine ends an imported loop that only a stand-in could have ended.
        let is_cut_off = self.maybe(self.project.imported.into(), self[node].passes_origin, false);
        Body { failed, goes_on: self.and(next.goes_on, !is_cut_off) }
    }

    /// Tests whether to make a pass.
    fn step(&mut self, node: NodeId, is_first: bool) -> Body {
        let origin = self[node].passes_origin;
        let halted = self.sees_halt_from_outside(node);
        self.body_when(!halted, |walker| {
            let (goes_on, failed) = match (walker.plan.clauses(node), walker.rows(node)) {
                ([_, Some(eval), _], _) => walker.test(node, eval),
                (_, Some(rows)) if is_first => ((!rows.is_empty()).into(), Lit::FALSE),
                (_, Some(_)) => (walker.guess(origin, false), Lit::FALSE),
                _ => {
                    let uses = walker.outline.uses(node);
                    walker.read_unseen(uses.reads.iter().copied());
                    let fault = walker.guess(origin, false);
                    // A mapping that fails may follow others that did not.
                    walker.when(fault, |walker| walker.write_unseen(uses.writes.iter().copied(), origin));
                    let can_map = walker.and(!fault, (!walker.maps_to_nothing(node)).into());
                    (walker.maybe(can_map, origin, is_first), fault)
                }
            };
            Body { failed, goes_on }
        })
    }

    /// Whether a Foreach Loop maps to a variable that does not exist, which fails it before any pass.
    fn maps_to_nothing(&self, node: NodeId) -> bool {
        let NodeKind::ForeachLoop(foreach) = &self.project[node].kind else { return false };
        let mut names = foreach.mappings.iter().flatten();
        // Outside an imported package, a loop whose items are not known makes a pass that maps nothing.
        self.project.imported
            && names.any(|name| self.outline.is_missing(self.plan, node, self.plan.resolve_name(node, name), name))
    }

    /// Maps any one item of a Foreach Loop.
    fn map_item(&mut self, node: NodeId, foreach: &ForeachLoop) {
        let origin = self[node].passes_origin;
        let Some(rows) = self.rows(node) else {
            return self.write_unseen(self.outline.uses(node).writes.iter().copied(), origin);
        };
        let is_row: Vec<_> = rows.iter().skip(1).map(|_| self.guess(origin, false)).collect();
        self.origin = origin;
        for (id, values) in self.mapped(node, foreach, &rows).unwrap_or_default() {
            let mut values = values.into_iter().map(Sym::from);
            let first = values.next().unwrap_or(Case::Opaque.into());
            let value = values.zip(&is_row).fold(first, |value, (other, &is_other)| self.merge(is_other, other, value));
            self.write(id, value, Use::Write, false);
        }
    }

    /// Each variable that is mapped, with its value for each row. `None` if a mapping may fail.
    fn mapped(&self, node: NodeId, foreach: &ForeachLoop, rows: &Rows) -> Option<Vec<(VariableId, Vec<Value>)>> {
        let column = |(index, name): (usize, &Text)| {
            let id = self.plain_variable(self.plan.resolve_name(node, name))?;
            let ty = self.project[id].value.variable_type();
            let locale = self.in_context(node, |context| context.locale);
            let values = rows.iter().map(|row| row.get(index)?.convert_lossless(ty, locale));
            Some((id, values.map(|value| value.filter(|it| it.as_object().is_none())).collect::<Option<_>>()?))
        };
        let mapped = foreach.mappings.iter().enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)));
        mapped.map(column).collect()
    }

    /// A Foreach Loop's rows, if they are few, the same in every run, and map without a fault.
    fn rows(&self, node: NodeId) -> Option<Rows> {
        let NodeKind::ForeachLoop(foreach) = &self.project[node].kind else { return None };
        let is_configured = self.own.settings.properties.iter().any(|&(set, _)| set == node);
        let enumerator = foreach.enumerator.as_ref().filter(|it| it.expressions.is_empty() && !is_configured);
        let rows = match (self.base.items.get(&node), enumerator.map(|it| &it.kind)) {
            (Some(rows), _) => rows.clone(),
            (_, Some(EnumeratorKind::Item { rows })) if !self.project.imported || !rows.is_empty() => rows.clone(),
            (_, Some(EnumeratorKind::Variable { variable })) => self.fixed_list(node, variable)?,
            _ => return None,
        };
        (rows.len() <= MAX_ROWS && self.mapped(node, foreach, &rows).is_some()).then_some(rows)
    }

    /// The elements of a list that nothing can replace or change.
    fn fixed_list(&self, node: NodeId, name: &str) -> Option<Rows> {
        let id = self.plain_variable(self.plan.resolve_name(node, name))?;
        let may_change = self.project.imported
            || self.own.settings.variables.contains(&id)
            || [Cell::Variable(id), Cell::Objects].into_iter().any(|cell| self.memory.is_written(cell));
        match self.base.value(self.project, id).as_object() {
            Some(Object::List(list)) if !may_change => Some(list.iter().map(|element| vec![element.clone()]).collect()),
            _ => None,
        }
    }
}
