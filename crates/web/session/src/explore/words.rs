//! Findings as sentences and buttons.

use precedent_document::{NodeId, Scenario, Setup, Thing, VariableId};
use precedent_explore::{Exploration, Explorer, Never, Race, Subject, changes};
use precedent_protocol::explore::{Finding, Findings, Group, Named, Offer, Pinnable};
use precedent_protocol::gesture::{Gesture, Input};

use crate::caption::{capitalised, title_of};

const MAX_LISTED: usize = 50;
const MAX_PINNABLE: usize = 200;
const MAX_CHANGES: usize = 6;

/// Puts findings into words, describing each scenario by how it differs from this one.
pub struct Describer(pub Setup);

pub fn group(title: &str, serious: bool, all: &mut dyn Iterator<Item = Finding>) -> Option<Group> {
    let findings: Vec<_> = all.take(MAX_LISTED).collect();
    (!findings.is_empty()).then(|| Group { title: title.to_owned(), serious, findings, more: all.count() })
}

/// The changes as a clause, or the words for there being none.
fn listed(said: &[String], none: &str) -> String {
    match said.len() {
        0 => none.to_owned(),
        1..=MAX_CHANGES => format!("when {}", said.join(", ")),
        all => format!("when {}, and {} more", said[..MAX_CHANGES - 1].join(", "), all + 1 - MAX_CHANGES),
    }
}

impl Describer {
    pub fn named(&self, thing: Thing) -> Named {
        let project = &*self.0.project;
        let name = match thing {
            Thing::Node(id) => match project.handler_around(id) {
                Some(handler) => {
                    let owner = project[handler].parent.map(|owner| title_of(project, owner)).unwrap_or_default();
                    let place = format!("{} of {owner}", project[handler].name);
                    if handler == id { place } else { format!("{} in {place}", project[id].name) }
                }
                None => project[id].name.to_string(),
            },
            Thing::Constraint(id) => format!("{} → {}", project[project[id].from].name, project[project[id].to].name),
            Thing::Variable(id) => project[id].name.to_string(),
        };
        Named { path: project.path(thing).to_string(), name }
    }

    pub fn when(&self, scenario: &Scenario) -> String {
        listed(&changes(&self.0.project, &self.0.scenario, scenario), "in this scenario")
    }

    /// The flips that turn the chosen scenario into this one.
    pub fn flips(&self, scenario: &Scenario) -> Gesture {
        let old = self.0.scenario.to_json(&self.0.project);
        let new = scenario.to_json(&self.0.project);
        let mut flips = Vec::new();
        if scenario.package != self.0.scenario.package {
            let package = serde_json::Value::from(&*self.0.project[scenario.package].path);
            flips.push(Gesture::Flip { input: Input::Package, value: package.into() });
        }
        for key in ["variables", "outcomes", "answers", "properties"] {
            for (path, value) in
                new[key].as_object().into_iter().flatten().filter(|&(path, value)| old[key][path] != *value)
            {
                let path = path.clone();
                let whole = value.clone();
                let (input, value) = match key {
                    "variables" => (Input::Variable(path), whole),
                    "outcomes" => (Input::Outcome(path), whole),
                    "answers" => (Input::Answers(path), whole),
                    _ => (Input::Property { path, key: "durationMs".to_owned() }, value["durationMs"].clone()),
                };
                flips.push(Gesture::Flip { input, value: value.into() });
            }
        }
        if scenario.now != self.0.scenario.now {
            let now = serde_json::Value::from(precedent_expr::iso_text(scenario.now));
            flips.push(Gesture::Flip { input: Input::Now, value: now.into() });
        }
        Gesture::Many(flips)
    }

    pub fn offer(&self, label: &str, scenario: &Scenario) -> Offer {
        Offer { label: label.to_owned(), gesture: self.flips(scenario) }
    }

    /// What has been shown or proved, the gravest first.
    pub fn faults(&self, found: &Exploration) -> Vec<Group> {
        let project = &*self.0.project;
        let shown = |like: precedent_explore::Group| Finding {
            subject: self.named(Thing::Node(like.subject)),
            text: format!("{} It shows {}.", like.text, self.when(&like.example.scenario)),
            offers: vec![self.offer("Show", &like.example.scenario)],
        };
        let races = found.race_groups();
        let groups = [
            group("Can never run", true, &mut found.never_running(project).map(|never| self.never(never))),
            group(
                "Can fail while the job reports Success",
                true,
                &mut found.unreported_groups(project).into_iter().map(shown),
            ),
            group("Can fail with nobody told", false, &mut found.untold_groups(project).into_iter().map(shown)),
            group("Depends on timing alone", true, &mut races.iter().map(|(race, others)| self.race(race, others))),
        ];
        groups.into_iter().flatten().collect()
    }

    pub fn findings(&self, found: &Exploration, explorer: &Explorer) -> Findings {
        let (variables, tasks) = explorer.inputs();
        let project = &*self.0.project;
        let scenario = &self.0.scenario;
        let plain =
            |thing, text: &str| Finding { subject: self.named(thing), text: text.to_owned(), offers: Vec::new() };
        let not_found =
            found.not_found.iter().map(|&id| plain(Thing::Node(id), "The search did not start it, but some run may."));
        let open = found.open_races.iter().map(|&it| plain(it.into(), "No race was found, but there may be one."));
        let mut groups = self.faults(found);
        groups.extend(group(
            "Does not run in the simulation",
            false,
            &mut found.never.iter().filter(|it| it.rests_on_stand_ins).map(|it| self.never(it)),
        ));
        groups.extend(group(&format!("Still open after {} runs", found.runs), false, &mut not_found.chain(open)));
        let variable = |id: VariableId| Pinnable {
            input: self.named(Thing::Variable(id)),
            value: if project[id].sensitive { "its value".to_owned() } else { scenario.value(project, id).preview(24) },
        };
        let task = |id: NodeId| {
            let outcome = scenario.outcome(project, id).map_or("run".into(), |outcomes| outcomes.to_json());
            Pinnable { input: self.named(Thing::Node(id)), value: outcome.as_str().unwrap_or("its outcome").to_owned() }
        };
        let mut pins = explorer.pins().describe(project, scenario);
        if explorer.pins().durations {
            pins.push("the durations are pinned".to_owned());
        }
        let obstacle = found
            .obstacle
            .as_ref()
            .map(|obstacle| format!("In one package, nothing could be proved because of {obstacle}."));
        Findings {
            complete: found.is_complete(project),
            runs: found.runs,
            notes: obstacle.into_iter().chain(found.unaudited_note(project)).collect(),
            pinned: (!pins.is_empty()).then(|| format!("This holds only while {}.", pins.join(" and "))),
            more_inputs: (variables.len() + tasks.len()).saturating_sub(MAX_PINNABLE),
            groups,
            inputs: variables.into_iter().map(variable).chain(tasks.into_iter().map(task)).take(MAX_PINNABLE).collect(),
        }
    }

    fn never(&self, never: &Never) -> Finding {
        let subject = self.named(Thing::Node(never.node));
        let fix = Offer {
            label: "Make the join OR".to_owned(),
            gesture: Gesture::SetJoin { task: subject.path.clone(), or: true },
        };
        Finding {
            subject,
            text: format!("{}.", capitalised(&never.reason)),
            offers: never.needs_or.then_some(fix).into_iter().collect(),
        }
    }

    fn race(&self, race: &Race, others: &[Subject]) -> Finding {
        let Race { subject, scenarios: [first, second], values } = race;
        let Setup { project, scenario: base } = &self.0;
        let inputs = race.inputs(base);
        let has_changes = !changes(project, base, &inputs).is_empty();
        let unchanged = if has_changes { "with the durations as they are" } else { "in this scenario" };
        let [one, other] = [first, second].map(|run| listed(&changes(project, &inputs, run), unchanged));
        let (mut text, labels) = match values {
            Some([a, b]) => {
                (format!("Ends as `{a}` {one}, but as `{b}` {other}."), [a, b].map(|it| format!("Show {it}")))
            }
            None => (format!("Runs {one}, but not {other}."), ["Show it run".to_owned(), "Show it not run".to_owned()]),
        };
        if has_changes {
            text += &format!(" It shows {}.", self.when(&inputs));
        }
        let names: Vec<_> =
            others.iter().map(|&it| format!("`{}`", self.named(it.into()).name)).take(MAX_CHANGES).collect();
        match others.len() - names.len() {
            _ if names.is_empty() => {}
            0 => text += &format!(" The same two runs differ in {}.", names.join(", ")),
            more => text += &format!(" The same two runs differ in {} and {more} more.", names.join(", ")),
        }
        let offers = vec![self.offer(&labels[0], first), self.offer(&labels[1], second)];
        Finding { subject: self.named(Thing::from(*subject)), text, offers }
    }
}
