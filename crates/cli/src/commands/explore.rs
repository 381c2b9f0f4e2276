//! `precedent explore`.

use std::rc::Rc;

use anstyle::Style;
use precedent_document::{Document, Project, Scenario, Thing};
use precedent_engine::Plan;
use precedent_explain::counted;
use precedent_explore::{Covered, Exploration, Explorer, Group, Pins, Subject, Table, changes};

use crate::exit::{Exit, Outcome};
use crate::output::{BAD, FAINT, GOOD, NOTABLE, plain, print, print_json, refuse};
use crate::source::{Input, Opened};
use crate::{assumptions, progress};

/// Longer lists are left to `--json`, and wider or longer tables are not printed.
const MAX_LISTED: usize = 40;
const MAX_COLUMNS: usize = 12;

#[derive(clap::Args)]
pub struct Explore {
    #[command(flatten)]
    input: Input,
    /// A variable that keeps its value, or a task that keeps its outcome
    #[arg(long, value_name = "PATH")]
    pin: Vec<String>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

impl Explore {
    pub fn execute(self) -> Outcome {
        let opened = self.input.open()?;
        let setup = opened.setup()?;
        let Opened { source, document, .. } = &opened;
        let project = &*setup.project;
        let pins = pins_named(&setup.project, &self.pin)?;
        let plan = Rc::new(Plan::new(setup.project.clone(), &precedent_services::native()));
        let mut explorer = Explorer::new(plan.clone(), &setup.scenario, pins);
        explorer.test_against(document);
        let mut survey = explorer.survey();
        let bar = progress::bar("Exploring", survey.progress().1);
        while explorer.advance(&mut survey) {
            let (done, total) = survey.progress();
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
        let found = explorer.findings(&survey);
        let start = source.run(&plan, &setup.scenario);
        if self.json {
            let mut json = found.to_json(project);
            json["assumptions"] = serde_json::json!(start.reported_assumptions());
            drop(bar);
            print_json(&source.mask_json(json));
        } else {
            let mut out = Vec::new();
            describe(&mut out, project, &setup.scenario, &found);
            out.extend(
                assumptions::describe(&start, "The run from which it starts").map(|assumed| format!("\n{assumed}")),
            );
            describe_table(&mut out, project, &explorer.table(None));
            describe_coverage(&mut out, project, document, &mut explorer);
            drop(bar);
            print(source.mask(&out.join("\n")));
        }
        Ok(Exit::Success)
    }
}

fn pins_named(project: &Project, paths: &[String]) -> Result<Pins, Exit> {
    let mut pins = Pins::default();
    for path in paths {
        match project.find(path) {
            Ok(Thing::Variable(id)) => pins.variables.insert(id),
            Ok(Thing::Node(id)) if project[id].is_task() => pins.tasks.insert(id),
            Ok(_) => return Err(refuse(Exit::BadCommandLine, format!("`{path}` is neither a variable nor a task"))),
            Err(error) => return Err(refuse(Exit::BadCommandLine, error)),
        };
    }
    Ok(pins)
}

fn section(out: &mut Vec<String>, style: Style, title: &str, lines: Vec<(&str, String)>) {
    if !lines.is_empty() {
        out.push(format!("\n{style}{title}{style:#}"));
    }
    for (path, detail) in lines.iter().take(MAX_LISTED) {
        out.push(format!("  {}  {FAINT}{}{FAINT:#}", plain(path), plain(detail)));
    }
    if lines.len() > MAX_LISTED {
        out.push(format!("  and {} more", lines.len() - MAX_LISTED));
    }
}

fn describe(out: &mut Vec<String>, project: &Project, base: &Scenario, found: &Exploration) {
    let runs = counted(found.runs, "run");
    out.push(match found.is_complete(project) {
        true => format!("{GOOD}Complete{GOOD:#}: every input and order is accounted for, with {runs}."),
        false => format!("{NOTABLE}Not complete{NOTABLE:#}: some questions are still open after {runs}."),
    });
    if let Some(obstacle) = &found.obstacle {
        out.push(format!("In one package, nothing could be proved because of {}.", plain(obstacle)));
    }
    if let Some(note) = found.unaudited_note(project) {
        out.push(plain(&note));
    }
    let when_from = |from: &Scenario, scenario: &Scenario| match changes(project, from, scenario) {
        said if said.is_empty() => "as it stands".to_owned(),
        said => format!("when {}", said.join(", ")),
    };
    let when = |scenario: &Scenario| when_from(base, scenario);
    let path = |subject: Subject| &**project.path(subject.into());
    let never = found.never_running(project).map(|never| (&*project[never.node].path, never.reason.clone()));
    section(out, BAD, "Can never run", never.collect());
    let lines = |groups: Vec<Group>| {
        let line =
            |it: Group| (&*project[it.subject].path, format!("{} It shows {}.", it.text, when(&it.example.scenario)));
        groups.into_iter().map(line).collect()
    };
    section(out, BAD, "Can fail while the job reports Success", lines(found.unreported_groups(project)));
    section(out, NOTABLE, "Can fail with nobody told", lines(found.untold_groups(project)));
    let races = found.race_groups().into_iter().map(|(race, others)| {
        let [one, other] =
            race.values.clone().map_or(["runs", "does not"].map(String::from), |it| it.map(|it| format!("is {it}")));
        let also = if others.is_empty() { String::new() } else { format!(" (with {} more)", others.len()) };
        let inputs = race.inputs(base);
        let [first, second] = race.scenarios.each_ref().map(|run| when_from(&inputs, run));
        let shared = changes(project, base, &inputs).join(", ");
        let shared = if shared.is_empty() { shared } else { format!("; in both, {shared}") };
        (path(race.subject), format!("{one} {first}; {other} {second}{shared}{also}"))
    });
    section(out, BAD, "Depends on timing alone", races.collect());
    let unsimulated = found.never.iter().filter(|never| never.rests_on_stand_ins);
    let unsimulated = unsimulated.map(|never| (&*project[never.node].path, never.reason.clone()));
    section(out, NOTABLE, "Does not run in the simulation", unsimulated.collect());
    let not_found = found.not_found.iter().map(|&id| (&*project[id].path, "the search did not start it".to_owned()));
    let open = found.open_races.iter().map(|&subject| (path(subject), "no race found, and none ruled out".to_owned()));
    section(out, NOTABLE, &format!("Still open after {runs}"), not_found.chain(open).collect());
    // That a package runs when it is run on its own is no news.
    let is_changed = |it: &Scenario| changes(project, base, it).len() > usize::from(it.package != base.package);
    let reached = found.reaches.iter().filter(|(_, scenario)| is_changed(scenario));
    section(out, GOOD, "Runs after a change", reached.map(|(&id, it)| (&*project[id].path, when(it))).collect());
}

fn describe_table(out: &mut Vec<String>, project: &Project, table: &Table) {
    if table.is_too_large || table.rows.len() > MAX_LISTED || table.inputs.len() > MAX_COLUMNS {
        return out
            .push("\nThe decision table has too many combinations to print. Use --pin to hold some inputs.".into());
    }
    if table.rows.is_empty() {
        return;
    }
    let head = table.inputs.iter().map(|input| plain(&input.name)).chain(["Runs".to_owned()]).collect();
    let rows = table.rows.iter().map(|row| {
        let names = table.tasks.iter().zip(&row.runs).filter(|(_, runs)| **runs).map(|(&id, _)| &*project[id].name);
        let values = row.values.iter().map(|value| plain(value.as_deref().unwrap_or("any")));
        values.chain([plain(&names.collect::<Vec<_>>().join(", "))]).collect()
    });
    let lines: Vec<Vec<String>> = std::iter::once(head).chain(rows).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    out.push(format!("\n{GOOD}Decision table{GOOD:#}"));
    for line in &lines {
        let cells: Vec<_> = line.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
        out.push(format!("  {}", cells.join("  ").trim_end()));
    }
    for note in &table.notes {
        out.push(format!("  {FAINT}{}{FAINT:#}", plain(note)));
    }
}

fn describe_coverage(out: &mut Vec<String>, project: &Project, document: &Document, explorer: &mut Explorer) {
    if document.scenarios.is_empty() {
        return;
    }
    let coverage = explorer.coverage(document, &|_| true);
    let missed = coverage.items.iter().filter(|(_, state)| *state == Covered::No);
    section(
        out,
        NOTABLE,
        "No saved scenario covers",
        missed.map(|&(thing, _)| (&**project.path(thing), String::new())).collect(),
    );
    if let Some(note) = coverage.not_run_note() {
        out.push(note);
    }
}
