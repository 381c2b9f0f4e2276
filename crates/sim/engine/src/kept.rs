//! Values as a trace keeps them, and those with which the variables end.

use std::collections::BTreeMap;
use std::ops::Index;
use std::rc::Rc;

use precedent_expr::Value;

/// A value as the trace keeps it.
#[derive(Clone, Debug, PartialEq)]
pub enum Kept {
    /// All of the value.
    Whole(Value),
    /// The start of a value that was too large to keep.
    Preview(Rc<str>),
}

impl Kept {
    /// Keeps only the start of a value.
    pub(crate) fn start_of(value: &Value) -> Self {
        const CHARS: usize = 120;
        Self::Preview(value.preview(CHARS).into())
    }

    /// The value, unless only its start was kept.
    pub fn whole(&self) -> Option<&Value> {
        if let Self::Whole(value) = self { Some(value) } else { None }
    }

    /// One line of about `most` characters at most.
    pub fn preview(&self, most: usize) -> String {
        match self {
            Self::Whole(value) => value.preview(most),
            Self::Preview(text) if text.chars().count() <= most => text.to_string(),
            Self::Preview(text) => text.chars().take(most).chain(['…']).collect(),
        }
    }
}

/// The final value of every variable of the project, at the variable's index. `None` where an expression gives none.
///
/// All the runs of a plan share the design values, so a run pays only for the variables of the packages that it loads.
#[derive(Clone, Debug, Default)]
pub struct FinalValues {
    design: Rc<[Option<Kept>]>,
    /// The sum of [`reported_bytes`] over `design`.
    design_bytes: u64,
    /// The values that take the place of those in `design`.
    set: BTreeMap<usize, Option<Kept>>,
}

/// What a value adds to the size of the report.
fn reported_bytes(kept: &Option<Kept>) -> u64 {
    kept.as_ref().and_then(Kept::whole).map_or(0, |value| (value.size() - Value::BARE_SIZE) as u64)
}

impl FinalValues {
    pub(crate) fn new(design: Rc<[Option<Kept>]>) -> Self {
        Self { design_bytes: design.iter().map(reported_bytes).sum(), design, set: BTreeMap::new() }
    }

    pub(crate) fn set(&mut self, index: usize, value: Option<Kept>) {
        self.set.insert(index, value);
    }

    /// The value at that index, if the project has so many variables.
    pub fn get(&self, index: usize) -> Option<&Option<Kept>> {
        (index < self.design.len()).then(|| &self[index])
    }

    /// Every value, in the order of the project's variables.
    pub fn iter(&self) -> impl Iterator<Item = &Option<Kept>> {
        (0..self.design.len()).map(|index| &self[index])
    }

    /// Cuts short, in order, the values for which a report has no room. False if it cut any.
    pub(crate) fn fit_into(&mut self, mut room: u64) -> bool {
        let replaced: u64 = self.set.keys().map(|&index| reported_bytes(&self.design[index])).sum();
        let added: u64 = self.set.values().map(reported_bytes).sum();
        if self.design_bytes - replaced + added <= room {
            return true;
        }
        for index in 0..self.design.len() {
            match room.checked_sub(reported_bytes(&self[index])) {
                Some(left) => room = left,
                None => self.set(index, self[index].as_ref().and_then(Kept::whole).map(Kept::start_of)),
            }
        }
        false
    }
}

impl Index<usize> for FinalValues {
    type Output = Option<Kept>;

    fn index(&self, index: usize) -> &Option<Kept> {
        self.set.get(&index).unwrap_or(&self.design[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(length: usize) -> Option<Kept> {
        Some(Kept::Whole("x".repeat(length).into()))
    }

    #[test]
    fn a_value_that_is_set_takes_the_room_of_its_design_value() {
        let design = FinalValues::new([text(500), None, text(300), text(100)].into());
        let mut run = design.clone();
        run.set(0, text(200));
        assert!(run.fit_into(600));
        assert!(!run.fit_into(499));
        let is_whole = |kept: &Option<Kept>| matches!(kept, Some(Kept::Whole(_)));
        assert_eq!(run.iter().map(is_whole).collect::<Vec<_>>(), [true, false, false, true]);
        assert_eq!(design[0], text(500));
        assert_eq!(design.get(4), None);
    }
}
