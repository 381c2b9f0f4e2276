//! Tests of runs and of reading their traces.

mod cases;
mod expect;
mod final_values;
mod guesses;
mod invariants;
mod launching;
mod layers;
mod limits;
mod locales;
mod log;
mod playback;
mod review;
mod scripts;
mod services;
mod sql_server;
mod unknowns;

use std::rc::Rc;

use precedent_document::Document;
use precedent_engine::{History, simulate};

fn parse(text: &str) -> Document {
    Document::parse(text).unwrap_or_else(|problems| panic!("{problems:?}"))
}

fn history(text: &str, scenario: Option<&str>) -> History {
    History::new(Rc::new(simulate(&parse(text), scenario, &precedent_services::native()).unwrap()))
}
