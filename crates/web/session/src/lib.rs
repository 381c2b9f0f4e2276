//! The worker's state, and its answers to the page's queries.
//!
//! Each module answers the queries of the `precedent_protocol` module of the same name. A request and its reply are
//! bytes, as they are between the page and its worker:
//!
//! ```
//! use precedent_protocol::Query;
//! use precedent_protocol::load::{Load, Loaded};
//! use precedent_protocol::wire::{decode, encode};
//! use precedent_session::{Queries, Sessions};
//!
//! let mut sessions = Sessions::new(Queries::READING, precedent_engine::Services::default());
//! let text = r#"{ "title": "Nightly", "packages": [{ "name": "Package", "tasks": [{ "name": "Load" }] }] }"#;
//! let request = encode(&Load { text: text.into(), ..Load::default() });
//! let loaded: Loaded = decode(&sessions.answer(0, Load::NAME, &request)?)?;
//! assert_eq!(loaded.ran.unwrap().summary.title, "Nightly");
//! assert_eq!(sessions.take_need(), None);
//! # Ok::<(), String>(())
//! ```

mod answers;
mod assist;
mod breakpoints;
mod builder;
mod calls;
mod caption;
mod changes;
mod compare;
mod console;
mod data;
mod designer;
mod editors;
mod embed;
mod events;
mod explore;
mod files;
mod findings;
mod grid;
mod inspect;
mod iterations;
mod link;
mod load;
mod look;
mod map;
mod matrix;
mod moment;
mod offsets;
mod playback;
mod properties;
mod routes;
mod run;
mod seek;
mod setup;
mod shown;
mod snapshot;
mod steering;
mod text;
mod timeline;
mod tour;
mod tree;
mod variables;
mod why;

use precedent_engine::{Service, Services};
use precedent_protocol::Query;
use precedent_protocol::load::Close;
use precedent_protocol::wire::{OUT_OF_DATE, encode};

pub use crate::routes::Queries;
use crate::run::Run;

/// A build of the engine that is larger than the reader's. Each can do all that those before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Build {
    /// The reader's queries, with scripts and checkpoints.
    Scripts,
    /// Every query, and every service but SQL.
    Full,
    /// Every query and every service, with SQLite beside it.
    Database,
}

impl Build {
    /// What the page calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scripts => "scripts",
            Self::Full => "full",
            Self::Database => "database",
        }
    }

    /// The smallest that has the service.
    fn with(service: Service) -> Self {
        match service {
            Service::Scripts | Service::Checkpoints => Self::Scripts,
            Service::Xml => Self::Full,
            Service::Sql => Self::Database,
        }
    }
}

/// All that a worker holds: one session for each document on the page.
pub struct Sessions {
    /// What their runs may use. It can be replaced between queries.
    pub services: Services,
    queries: Queries,
    /// Whether a request has been beyond `queries` since [`Self::take_need`] was last called.
    lacked_query: bool,
    open: Vec<(u32, Session)>,
}

impl Sessions {
    /// Starts with no session open.
    pub fn new(queries: Queries, services: Services) -> Self {
        Self { services, queries, lacked_query: false, open: Vec::new() }
    }

    /// The reply, or a sentence that says why there is none.
    pub fn answer(&mut self, session: u32, name: &str, request: &[u8]) -> Result<Vec<u8>, String> {
        if name == Close::NAME {
            self.open.retain(|(number, _)| *number != session);
            return Ok(encode(&()));
        }
        let index = self.open.iter().position(|(number, _)| *number == session).unwrap_or_else(|| {
            self.open.push((session, Session::default()));
            self.open.len() - 1
        });
        let session = &mut self.open[index].1;
        session.services = self.services.clone();
        let reply = self.queries.answer(session, name, request)?;
        self.lacked_query |= reply.is_none();
        reply.ok_or_else(|| OUT_OF_DATE.to_owned())
    }

    /// The build that has all that was lacking since this was last called. The replies given meanwhile are incomplete.
    pub fn take_need(&mut self) -> Option<Build> {
        let for_queries = std::mem::take(&mut self.lacked_query).then_some(Build::Full);
        let missed = self.services.take_missed();
        for run in self.open.iter_mut().filter_map(|(_, session)| session.run.as_mut()) {
            run.may_lack_service |= !missed.is_empty();
        }
        missed.into_iter().map(Build::with).chain(for_queries).max()
    }
}

#[derive(Default)]
struct Session {
    services: Services,
    /// Of the last text that was well formed.
    run: Option<Run>,
    /// What the last gesture made of the document, for the `Load` of that text which usually follows.
    edited: Option<precedent_document::Document>,
    hidden_edits: precedent_authoring::HiddenEdits,
    table: Option<matrix::Table>,
    exploration: Option<explore::Exploration>,
    flagging: explore::Flagging,
}

impl Session {
    fn run(&self) -> Result<&Run, String> {
        self.run.as_ref().ok_or_else(|| "There is no run to show. Edit the text to run it again.".to_owned())
    }
}

/// A query's answer. The page may be a run behind, so a path, step or id that no longer exists must do no harm.
trait Answer: Query {
    fn answer(self, session: &mut Session) -> Result<Self::Reply, String>;
}
