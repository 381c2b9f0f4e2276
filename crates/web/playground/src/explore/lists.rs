//! Findings, with their buttons.

use precedent_protocol::explore::{Finding, Group, Named, Offer};
use precedent_protocol::gesture::Gesture;
use precedent_protocol::project::package_of;
use precedent_ui::Store;
use precedent_ui::widgets::{Button, Icon, sentence};
use yew::prelude::*;

/// Draws the names and buttons of findings.
#[derive(Clone, Copy)]
pub struct Controls<'a> {
    pub store: &'a Store,
    /// Whether the findings are about the text on show. If not, their buttons are disabled.
    pub is_current: bool,
}

impl Controls<'_> {
    pub fn select(self, Named { path, name }: &Named) -> Html {
        if path.is_empty() {
            return html! { <b>{ name }</b> };
        }

        html! {
            <button type="button" class="explore-name" title={path.clone()} onclick={self.store.on_select(path)}>
                { name }
            </button>
        }
    }

    /// The package that a path lies in, to stand before its name. The entry package goes without saying.
    pub fn package(self, path: &str) -> Option<Html> {
        let entry = &self.store.run.as_ref()?.shown.place.entry;
        let package = package_of(path).filter(|package| package != entry && *package != path)?;
        Some(html! { <small>{ package }{ " › " }</small> })
    }

    pub fn button(self, label: &str, gesture: &Gesture) -> Html {
        let is_idle = *gesture == Gesture::Many(Vec::new());

        html! {
            <Button label={label.to_owned()} disabled={!self.is_current || is_idle} onclick={self.store.on_gesture(gesture.clone())} />
        }
    }

    pub fn offer(self, offer: &Offer) -> Html {
        self.button(&offer.label, &offer.gesture)
    }

    /// One row for findings that say the same, which are at least one.
    pub fn row(self, like: &[&Finding]) -> Html {
        let subject = |Finding { subject, .. }: &&Finding| {
            html! { <><span class="explore-subject">{ self.package(&subject.path) }{ self.select(subject) }</span>{ " " }</> }
        };
        html! {
            <li>
                <p>{ for like.iter().map(subject) }{ sentence(&like[0].text) }</p>
                { for like[0].offers.iter().map(|offer| self.offer(offer)) }
            </li>
        }
    }

    pub fn groups(self, groups: &[Group]) -> Html {
        let group = |group: &Group| {
            let (tone, icon) = if group.serious { ("warning", Icon::WARNING) } else { ("neutral", Icon::INFO) };
            html! {
                <div class="explore-group">
                    <p class={classes!("explore-heading", tone)}>
                        { icon.view() }<span>{ &group.title }{ "\u{a0}" }<small>{ group.findings.len() + group.more }</small></span>
                    </p>
                    <ul class="explore-list" aria-label={group.title.clone()}>
                        { for rows(&group.findings).iter().map(|like| self.row(like)) }
                        if group.more > 0 {
                            <li class="muted">{ format!("And {} more.", group.more) }</li>
                        }
                    </ul>
                </div>
            }
        };
        groups.iter().map(group).collect()
    }
}

/// Puts together the findings that have the same sentence and no buttons.
fn rows(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut rows: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings {
        let is_like =
            |other: &Finding| other.text == finding.text && other.offers.is_empty() && finding.offers.is_empty();
        match rows.iter_mut().find(|row| is_like(row[0])) {
            Some(row) => row.push(finding),
            None => rows.push(vec![finding]),
        }
    }
    rows
}

/// Sentences for what a view leaves out.
pub fn notes<'a>(notes: impl IntoIterator<Item = &'a String>) -> Html {
    notes.into_iter().map(|note| html! { <p class="explore-note">{ sentence(note) }</p> }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_share_a_row_only_if_no_sentence_or_button_is_lost() {
        let finding = |text: &str, buttons| Finding {
            subject: Named { path: String::new(), name: String::new() },
            text: text.to_owned(),
            offers: vec![Offer { label: "Show".to_owned(), gesture: Gesture::ResetAll }; buttons],
        };
        let findings = [finding("a", 1), finding("a", 0), finding("b", 0), finding("a", 0), finding("a", 1)];
        assert_eq!(Vec::from_iter(rows(&findings).iter().map(Vec::len)), [1, 2, 1, 1]);
    }
}
