//! The ways to change the tree. A change meant for a group does nothing to a scalar.

use std::collections::BTreeSet;

use serde_json::Value;

use super::tree::{Entry, Node, comments_of};
use super::trivia;

impl Entry {
    /// Makes the entry ready to stand elsewhere, with the comments above and beside it.
    fn detach(&mut self) {
        let lead = self.lead.take().unwrap_or_default();
        let extras = self.extras.get_or_insert_default();
        extras.comments.extend(comments_of(&lead).chain(comments_of(&std::mem::take(&mut extras.gap))));
        if let Some(key) = &mut self.key {
            key.at = None;
        }
        self.value.forget_place();
    }
}

impl Node {
    /// Takes on this value, leaving alone the parts that already agree.
    pub fn assign(&mut self, value: Value) {
        match value {
            Value::Object(mut members) if self.is_object() => {
                self.retain(&mut |entry| members.contains_key(entry.key()));
                let mut present = BTreeSet::new();
                for entry in self.entries_mut() {
                    present.insert(entry.key().to_owned());
                    entry.value.assign(members.get_mut(entry.key()).map(Value::take).unwrap_or_default());
                }
                for (key, value) in members.into_iter().filter(|(key, _)| !present.contains(key)) {
                    self.push(Entry::new(Some(&key), value.into()));
                }
            }
            Value::Array(items) if self.is_list() => self.assign_items(items),
            value if self.scalar() == Some(&value) => {}
            value => *self = value.into(),
        }
    }

    /// Takes on these items. Those at the end that already agree are kept, so that a line added to a script leaves the
    /// later lines and their comments in place.
    fn assign_items(&mut self, mut items: Vec<Value>) {
        let old = self.entries();
        let pairs = old.iter().rev().zip(items.iter().rev());
        let same_end = pairs.take_while(|(entry, item)| entry.value.to_value() == **item).count();
        let had = old.len() - same_end;
        let wanted = items.len() - same_end;
        items.truncate(wanted);
        let added = items.split_off(had.min(wanted));
        self.values_mut().zip(items).for_each(|(node, item)| node.assign(item));
        let mut indices = 0..;
        self.retain(&mut |_| indices.next().is_some_and(|index| !(wanted..had).contains(&index)));
        if let Self::Group(group) = self {
            let at = had.min(wanted);
            group.entries.splice(at..at, added.into_iter().map(|item| Entry::new(None, item.into())));
        }
    }

    /// Puts an entry at this index of a list or an object. Panics if the index is past the end.
    pub fn insert(&mut self, index: usize, entry: Entry) {
        if let Self::Group(group) = self {
            group.entries.insert(index, entry);
        }
    }

    /// Adds an entry at the end of a list or an object.
    pub fn push(&mut self, entry: Entry) {
        self.insert(self.entries().len(), entry);
    }

    /// Deletes the entries that `keep` turns down. The comments around them stay.
    pub fn retain(&mut self, keep: &mut dyn FnMut(&mut Entry) -> bool) {
        self.remove_entries(keep, true);
    }

    /// Takes out the entries that `keep` turns down, with their comments, to be put elsewhere.
    pub fn extract(&mut self, keep: &mut dyn FnMut(&mut Entry) -> bool) -> Vec<Entry> {
        let mut taken = self.remove_entries(keep, false);
        taken.iter_mut().for_each(Entry::detach);
        taken
    }

    fn remove_entries(&mut self, keep: &mut dyn FnMut(&mut Entry) -> bool, leave_comments: bool) -> Vec<Entry> {
        let Self::Group(group) = self else { return Vec::new() };
        let mut taken = Vec::new();
        let mut left_comments = Vec::new();
        // The first entry to stay takes the place of the first one, and the next on a line that of the line's first.
        let mut vacant: Option<String> = None;
        for mut entry in std::mem::take(&mut group.entries) {
            if keep(&mut entry) {
                if let (Some(space), Some(lead)) = (vacant.take(), &mut entry.lead)
                    && !trivia::has_comment(lead)
                    && (group.entries.is_empty() || !trivia::starts_line(lead))
                {
                    *lead = space;
                }
                if !left_comments.is_empty() {
                    entry.extras.get_or_insert_default().comments.splice(..0, left_comments.drain(..));
                }
                group.entries.push(entry);
                continue;
            }
            if let Some(lead) = &entry.lead
                && (trivia::starts_line(lead) || group.entries.is_empty() && vacant.is_none())
            {
                vacant = Some(lead[..lead.find('/').unwrap_or(lead.len())].to_owned());
            }
            if leave_comments {
                left_comments.extend(entry.outer_comments());
            }
            taken.push(entry);
        }
        if !left_comments.is_empty() {
            group.last_comments.splice(..0, left_comments);
        } else if !taken.is_empty() && group.entries.is_empty() && !self.has_comments() {
            self.forget_layout();
        }
        taken
    }

    /// Deletes the member with this key, if there is one. The comments around it stay.
    pub fn remove(&mut self, key: &str) {
        self.retain(&mut |entry| entry.key() != key);
    }

    /// Removes the list or object under this key if it holds nothing, not even a comment.
    pub fn prune(&mut self, key: &str) {
        if self
            .get(key)
            .is_some_and(|node| node.scalar().is_none() && node.entries().is_empty() && !node.has_comments())
        {
            self.remove(key);
        }
    }

    /// The object or list that started at this offset of the source.
    pub fn find_origin(&mut self, origin: usize) -> Option<&mut Node> {
        if self.origin() == Some(origin) {
            return Some(self);
        }
        self.values_mut().find_map(|inner| inner.find_origin(origin))
    }

    /// Visits this node, and then all that is still inside it.
    pub fn each_mut(&mut self, visit: &mut dyn FnMut(&mut Node)) {
        visit(self);
        self.values_mut().for_each(|inner| inner.each_mut(visit));
    }

    /// A copy to be put elsewhere.
    pub fn copy(&self) -> Self {
        let mut copy = self.clone();
        copy.forget_place();
        copy.each_mut(&mut |node| {
            if let Self::Group(group) = node {
                group.origin = None;
            }
        });
        copy
    }

    fn forget_place(&mut self) {
        match self {
            Self::Scalar(token) => token.at = None,
            Self::Group(group) => {
                for entry in &mut group.entries {
                    entry.key.iter_mut().for_each(|key| key.at = None);
                    entry.value.forget_place();
                }
            }
        }
    }

    /// Drops the layout and the comments, so that all of it is laid out anew.
    pub fn forget_layout(&mut self) {
        let Self::Group(group) = self else { return self.forget_place() };
        group.layout = None;
        group.last_comments.clear();
        for entry in &mut group.entries {
            let mut value = std::mem::replace(&mut entry.value, Value::Null.into());
            value.forget_layout();
            *entry = Entry::new(entry.key.is_some().then(|| entry.key()), value);
        }
    }

    pub(super) fn each_trivia(&mut self, visit: &mut dyn FnMut(&mut String)) {
        let Self::Group(group) = self else { return };
        for entry in &mut group.entries {
            let comments = entry.extras.iter_mut().flat_map(|extras| &mut extras.comments);
            entry.lead.iter_mut().chain(comments).chain([&mut entry.colon]).for_each(&mut *visit);
            entry.value.each_trivia(visit);
            if let Some(extras) = &mut entry.extras {
                visit(&mut extras.gap);
                visit(&mut extras.trail);
            }
        }
        group.last_comments.iter_mut().for_each(&mut *visit);
        if let Some(layout) = &mut group.layout {
            visit(&mut layout.head);
            visit(&mut layout.tail);
        }
    }
}
