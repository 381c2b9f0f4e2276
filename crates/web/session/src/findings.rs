//! The places and tasks of a group of findings.

use precedent_document::Thing;
use precedent_protocol::findings::{Target, Targets, TaskInputs, TasksAmong};

use crate::{Answer, Session, inspect};

impl Answer for TasksAmong {
    fn answer(self, session: &mut Session) -> Result<Vec<TaskInputs>, String> {
        let run = session.run()?;
        let project = run.project();
        let task = |path: String| match project.at_path(&path) {
            Some(Thing::Node(id)) if project[id].is_task() => Some(TaskInputs {
                path,
                outcome: inspect::outcome(run.trace().scenario.outcome(project, id)),
                is_disabled: project[id].properties.disabled,
            }),
            _ => None,
        };
        Ok(self.0.into_iter().filter_map(task).collect())
    }
}

impl Answer for Targets {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String> {
        let run = session.run()?;
        let target = |place: String| {
            if run.written.at_path(&place).is_some() {
                return Some((place, Target::Path));
            }
            let connection =
                run.written.connections.iter().find(|each| each.owner.is_none() && *each.name == *place)?;
            Some((place, Target::Connection(run.index.to_utf16(connection.span.start))))
        };
        Ok(self.0.into_iter().filter_map(target).collect())
    }
}
