//! The Explore tab: every way that the package can run.

mod flags;
mod lists;
mod table;
mod worker;

use precedent_protocol::explore::{Cover, Coverage, Decide, Findings, Reverse, TIMING};
use precedent_ui::widgets::{Button, Icon, Look, Segmented, sentence};
use precedent_ui::{Action, Store, use_store};
use yew::prelude::*;

pub use flags::NeverFlags;
use lists::{Controls, notes};
use worker::{Exploration, use_answer, use_exploration};

const VIEWS: [&str; 4] = ["Findings", "Table", "Coverage", "Pins"];
const PIN: Icon = Icon("M6 2.5h4M6.5 2.5v4l-2 3h7l-2-3v-4M8 9.5v4");

#[component]
pub fn ExplorePanel() -> Html {
    let store = use_store();
    let view = use_state(|| 0);
    let pins = &store.pins;
    let exploration = use_exploration(&store);
    let shown = VIEWS[*view];
    let selected = store.selection.path().cloned();
    let reversal = use_answer(&exploration, if shown == "Findings" { selected.clone().map(Reverse) } else { None });
    let whole = use_answer(&exploration, (shown == "Table").then_some(Decide(None)));
    let is_too_large = whole.as_ref().is_some_and(|(table, _)| table.too_large);
    let focus = if is_too_large { selected } else { None };
    let focused = use_answer(&exploration, focus.map(|path| Decide(Some(path))));
    let coverage = use_answer(&exploration, (shown == "Coverage").then_some(Cover));
    let controls = |is_current| Controls { store: &store, is_current };

    let only = |text: &str| html! { <p class="empty">{ text }</p> };

    let content = match (&exploration.findings, shown) {
        (None, _) if store.broken => only("Mend the text to explore it."),
        (_, "Findings") if !exploration.so_far.is_empty() => controls(true).groups(&exploration.so_far),
        (None, _) => only("Looking for what can never run, for failures that go unnoticed, and for races…"),
        (Some(Err(reason)), _) => only(reason),
        (_, "Table") => match focused.or(whole) {
            Some((table, is_current)) => table::view(controls(is_current), &table),
            None => only("Working out which inputs decide what runs…"),
        },
        (_, "Coverage") => match coverage {
            Some((coverage, is_current)) => view_coverage(controls(is_current), &coverage),
            None => only("Running the saved scenarios…"),
        },
        (Some(Ok(findings)), "Pins") => view_pins(controls(true), findings),
        (Some(Ok(findings)), _) => html! {
            <>
                if let Some((finding, is_current)) = reversal.as_ref().and_then(|(it, current)| Some((it.as_ref().as_ref()?, *current))) {
                    <ul class="explore-list explore-selected" aria-label="Selected">{ controls(is_current).row(&[finding]) }</ul>
                }
                if findings.groups.is_empty() && findings.complete {
                    <p class="empty">
                        { "Every enabled task can run" }
                        if !pins.iter().any(|pin| pin == TIMING) {
                            { ", and none depends on timing" }
                        }
                        { "." }
                    </p>
                }
                { controls(exploration.current.is_some()).groups(&findings.groups) }
                { notes(&findings.notes) }
                if store.selection.paths.is_empty() {
                    <p class="explore-note">{ "Select a task to make it run or not run." }</p>
                }
            </>
        },
    };
    let findings = exploration.findings.as_ref().and_then(|findings| findings.as_ref().ok());
    let is_out_of_date = store.broken && findings.is_some();
    html! {
        <div class="explore" aria-busy={exploration.progress.is_some().to_string()}>
            <div class="explore-bar">
                <Segmented label="View" options={VIEWS.to_vec()} chosen={Some(*view)} onchoose={move |index| view.set(index)} />
                { view_status(&store, &exploration) }
            </div>
            if is_out_of_date {
                <p class="explore-proviso warning">
                    { Icon::WARNING.view() }<span>{ "These results are for the last text that ran. Mend the text to explore it again." }</span>
                </p>
            } else if let Some(pinned) = findings.and_then(|findings| findings.pinned.as_ref()) {
                <p class="explore-proviso neutral">{ PIN.view() }<span>{ sentence(pinned) }</span></p>
            }
            <div class={classes!("explore-body", is_out_of_date.then_some("out-of-date"))} role="group" aria-label={shown} tabindex="0">{ content }</div>
        </div>
    }
}

fn view_status(store: &Store, exploration: &Exploration) -> Html {
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    match (exploration.progress, &exploration.findings) {
        // Most explorations end in one slice, and show no progress at all.
        (Some((percent, runs)), findings) if runs > 0 || findings.is_none() => html! {
            <div class="explore-status">
                <progress aria-label="Exploring" max="100" value={percent.to_string()} />
                <small>{ count(runs, "run") }</small>
                <Button look={Look::Quiet} label="Cancel" onclick={exploration.cancel.clone()} />
            </div>
        },
        (_, Some(Ok(_))) if store.broken => html! {
            <span role="status" aria-label="Exploration" class="pill warning">{ Icon::WARNING.view() }{ "Out of date" }</span>
        },
        (_, Some(findings)) if !store.broken => {
            let (tone, icon, verdict) = match findings {
                Ok(findings) if findings.complete => ("success", Icon::CHECK, "Complete"),
                _ => ("warning", Icon::WARNING, "Not complete"),
            };
            html! {
                <div class="explore-status">
                    <small>{ findings.as_ref().ok().map(|findings| count(findings.runs, "run")) }</small>
                    <span role="status" aria-label="Exploration" class={classes!("pill", tone)}>{ icon.view() }{ verdict }</span>
                    if exploration.was_canceled || findings.is_err() {
                        <Button look={Look::Quiet} label="Explore again" onclick={exploration.restart.clone()} />
                    }
                </div>
            }
        }
        _ => Html::default(),
    }
}

fn view_coverage(controls: Controls, Coverage { covered, total, groups, offer, note }: &Coverage) -> Html {
    if *total == 0 {
        return html! { <p class="empty">{ "There are no constraints or handlers to cover." }</p> };
    }
    html! {
        <>
            <div class="explore-coverage">
                <progress aria-label="Coverage" max={total.to_string()} value={covered.to_string()} />
                <p>{ format!("Saved scenarios cover {covered} of {total} constraints and handlers.") }</p>
                { offer.as_ref().map(|offer| controls.offer(offer)) }
            </div>
            { notes(note) }
            { controls.groups(groups) }
        </>
    }
}

fn view_pins(controls: Controls, findings: &Findings) -> Html {
    let store = controls.store;
    let pin = |path: &str, name: &str, value: &str| {
        let is_pinned = store.pins.iter().any(|pin| pin == path);
        let title = (path != TIMING).then(|| path.to_owned());
        let package = title.as_ref().and_then(|path| controls.package(path));
        let path = path.to_owned();
        html! {
            <button type="button" {title} aria-pressed={is_pinned.to_string()} onclick={store.callback(move |_| Action::TogglePin(path.clone()))}>
                { PIN.view() }<span>{ package }{ name }{ " " }<small>{ value }</small></span>
            </button>
        }
    };
    html! {
        <>
            <p class="empty">{ "A pinned input stays as it is in this scenario, and the findings hold only for that." }</p>
            <div class="explore-pins">
                { for findings.inputs.iter().map(|each| pin(&each.input.path, &each.input.name, &each.value)) }
                { pin(TIMING, "Durations", "as they are") }
            </div>
            if findings.more_inputs > 0 {
                <p class="explore-note">{ format!("{} more inputs are not listed.", findings.more_inputs) }</p>
            }
        </>
    }
}
