//! An exploration, a slice at a time, and the questions that can be put to it.

mod words;

use std::rc::Rc;

use precedent_base::{Budget, Problem, TextIndex};
use precedent_document::{Document, Setup, Thing};
use precedent_engine::Plan;
use precedent_explore::{Answer as Found, Covered, Explorer, Pins, Prover, Survey};
use precedent_protocol::explore::{
    Cover, Coverage, Decide, Decision, Decisions, Explore, Exploring, Finding, Flag, Flags, Named, Offer, Reverse,
    StopExploring, TIMING,
};
use precedent_protocol::gesture::Gesture;

use crate::load::plan_after;
use crate::{Answer, Session, text};
use words::{Describer, group};

/// After this much work the worker replies, so that Cancel and edits need not wait.
const SLICE: u64 = Budget::RUN / 30;
const MAX_ROWS: usize = 128;

pub struct Exploration {
    document: Document,
    plan: Rc<Plan>,
    describer: Describer,
    explorer: Explorer,
    survey: Survey,
}

/// What the last [`Flag`] was about, so that the next does only the work that its edit calls for.
#[derive(Default)]
pub struct Flagging {
    document: Option<Document>,
    plan: Option<Rc<Plan>>,
    prover: Prover,
}

fn open(text: &str, scenario: Option<&str>, earlier: Option<&Document>) -> Result<(Document, Setup), String> {
    let broken = |_| "The text has errors. Mend them to explore it.".to_owned();
    let document = earlier.map_or_else(|| Document::parse(text), |it| it.parse_edited(text)).map_err(broken)?;
    let setup = document.setup(scenario.filter(|name| document.scenario(name).is_ok())).map_err(broken)?;
    Ok((document, setup))
}

impl Session {
    fn exploration(&mut self) -> Result<&mut Exploration, String> {
        self.exploration.as_mut().ok_or_else(|| "The exploration was lost. Explore again.".to_owned())
    }
}

impl Answer for Flag {
    fn answer(self, session: &mut Session) -> Result<Flags, String> {
        let Flagging { document: earlier, plan, prover } = &mut session.flagging;
        let (document, Setup { project, scenario }) = open(&self.text, self.scenario.as_deref(), earlier.as_ref())?;
        let planned = plan_after(plan.as_ref(), &project, &session.services);
        let plan = plan.insert(planned);
        let mut proofs = prover.prove(plan, &scenario, earlier.insert(document));
        proofs.never.retain(|never| !never.rests_on_stand_ins);
        let mut paths: Vec<_> = proofs.never.iter().map(|never| project[never.node].path.to_string()).collect();
        paths.sort_unstable();
        let warnings = Problem::shortlist(proofs.warnings(&project));
        Ok(Flags {
            paths,
            warnings: text::problems_in(&project, warnings, &TextIndex::new(&self.text)),
            examined: prover.examined,
        })
    }
}

impl Answer for Explore {
    fn answer(self, session: &mut Session) -> Result<Exploring, String> {
        if let Some(start) = self.0 {
            let earlier = session.exploration.as_ref();
            let (document, setup) = open(&start.text, start.scenario.as_deref(), earlier.map(|it| &it.document))?;
            let plan = plan_after(earlier.map(|it| &it.plan), &setup.project, &session.services);
            let mut pins = Pins { durations: start.pins.iter().any(|pin| pin == TIMING), ..Pins::default() };
            for pinned in start.pins.iter().filter_map(|path| setup.project.at_path(path)) {
                match pinned {
                    Thing::Variable(id) => _ = pins.variables.insert(id),
                    Thing::Node(id) => _ = pins.tasks.insert(id),
                    Thing::Constraint(_) => {}
                }
            }
            let mut explorer = Explorer::new(plan.clone(), &setup.scenario, pins);
            explorer.test_against(&document);
            session.exploration =
                Some(Exploration { document, plan, describer: Describer(setup), survey: explorer.survey(), explorer });
        }
        let Exploration { describer, explorer, survey, .. } = session.exploration()?;
        let until = explorer.work() + SLICE;
        while explorer.advance(survey) {
            if explorer.work() >= until {
                let (done, total) = survey.progress();
                let groups = describer.faults(&explorer.findings(survey));
                return Ok(Exploring::UnderWay { percent: (100 * done / total) as u8, runs: explorer.runs(), groups });
            }
        }
        StopExploring.answer(session)
    }
}

impl Answer for StopExploring {
    fn answer(self, session: &mut Session) -> Result<Exploring, String> {
        let Exploration { describer, explorer, survey, .. } = session.exploration()?;
        let found = explorer.findings(survey);
        Ok(Exploring::Done(describer.findings(&found, explorer)))
    }
}

impl Answer for Reverse {
    fn answer(self, session: &mut Session) -> Result<Option<Finding>, String> {
        let Exploration { describer, explorer, .. } = session.exploration()?;
        let Some(Thing::Node(node)) = describer.0.project.at_path(&self.0) else { return Ok(None) };
        let starts = !explorer.starts_now(node);
        let pins = explorer.pins().describe(&describer.0.project, &describer.0.scenario);
        let proviso = if pins.is_empty() { String::new() } else { format!(", while {}", pins.join(" and ")) };
        let (text, offers) = match (explorer.make(node, starts), starts) {
            (Found::Found(scenario), _) => {
                let (verb, label) = if starts { ("Runs", "Make it run") } else { ("Does not run", "Make it not run") };
                (format!("{verb} {}.", describer.when(&scenario)), vec![describer.offer(label, &scenario)])
            }
            (Found::Impossible, true) => (format!("No input makes it run{proviso}."), Vec::new()),
            (Found::Impossible, false) => (format!("It runs whatever the inputs are{proviso}."), Vec::new()),
            (Found::NotFound, _) => {
                let verb = if starts { "make it run" } else { "keep it from running" };
                (format!("No way to {verb} was found in {} runs.", explorer.runs()), Vec::new())
            }
        };
        Ok(Some(Finding { subject: describer.named(Thing::Node(node)), text, offers }))
    }
}

impl Answer for Decide {
    fn answer(self, session: &mut Session) -> Result<Decisions, String> {
        let Exploration { describer, explorer, .. } = session.exploration()?;
        let thing = self.0.and_then(|path| describer.0.project.at_path(&path));
        let table = explorer.table(if let Some(Thing::Node(node)) = thing { Some(node) } else { None });
        let too_large = table.is_too_large || table.rows.len() > MAX_ROWS;
        let rows = if too_large { Vec::new() } else { table.rows }.into_iter();
        Ok(Decisions {
            inputs: table
                .inputs
                .into_iter()
                .map(|input| Named { path: input.path.unwrap_or_default(), name: input.name })
                .collect(),
            tasks: table.tasks.into_iter().map(|task| describer.named(Thing::Node(task))).collect(),
            rows: rows
                .map(|row| Decision { gesture: describer.flips(&row.scenario), values: row.values, runs: row.runs })
                .collect(),
            too_large,
            notes: table.notes,
        })
    }
}

impl Answer for Cover {
    fn answer(self, session: &mut Session) -> Result<Coverage, String> {
        let Exploration { document, describer, explorer, .. } = session.exploration()?;
        let coverage = explorer.coverage(document, &|name| !precedent_authoring::is_what_if(document, name));
        let those = |wanted: Covered| {
            let things = coverage.items.iter().filter(move |(_, state)| *state == wanted);
            things.map(|&(thing, _)| Finding {
                subject: describer.named(thing),
                text: String::new(),
                offers: Vec::new(),
            })
        };
        let add = |(thing, scenario): &(Thing, Rc<precedent_document::Scenario>)| {
            let mut json = scenario.to_json(&describer.0.project);
            json["name"] =
                format!("Covers {}", describer.named(*thing).name).chars().take(120).collect::<String>().into();
            Gesture::AddScenario(json.into())
        };
        let rest = if coverage.adds_all { "the rest" } else { "some of the rest" };
        let label = match coverage.additions.len() {
            1 => format!("Add a scenario for {rest}"),
            count => format!("Add {count} scenarios for {rest}"),
        };
        let groups = [
            group("Not covered", true, &mut those(Covered::No)),
            group("No scenario can cover", false, &mut those(Covered::Impossible)),
        ];
        Ok(Coverage {
            covered: those(Covered::Yes).count(),
            total: coverage.items.len(),
            note: coverage.not_run_note(),
            groups: groups.into_iter().flatten().collect(),
            offer: (!coverage.additions.is_empty())
                .then(|| Offer { label, gesture: Gesture::Many(coverage.additions.iter().map(add).collect()) }),
        })
    }
}
