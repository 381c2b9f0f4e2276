//! Which queries a worker answers. The linker keeps only the code that a worker's table leads to.

use precedent_protocol::text::Act;
use precedent_protocol::wire::{decode, encode};
use precedent_protocol::{self as protocol, Query};

use crate::{Answer, Session, text};

/// The queries that a worker answers.
#[derive(Clone, Copy)]
pub struct Queries(&'static [&'static [Route]]);

impl Queries {
    /// What an embed asks, and the playground for its first screen. Of the gestures it has only flips.
    pub const READING: Self = Self(&[READING, &[FLIPS]]);
    /// Every query.
    pub const ALL: Self = Self(&[READING, AUTHORING]);

    /// The reply or the refusal, or nothing if the request is beyond these queries.
    pub(crate) fn answer(self, session: &mut Session, name: &str, request: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let route = self.0.iter().copied().flatten().find(|route| route.name == name);
        route.map_or(Ok(None), |route| (route.answer)(session, request))
    }
}

/// Every reader downloads these before the first run, so a new query belongs in [`AUTHORING`] unless an embed asks it.
const READING: &[Route] = &[
    route::<protocol::answers::Answers>(),
    route::<protocol::designer::AreDisabled>(),
    route::<protocol::embed::Controls>(),
    route::<protocol::embed::FullPath>(),
    route::<protocol::embed::MessageBoxes>(),
    route::<protocol::embed::ReportOfRun>(),
    route::<protocol::embed::TruthsOfRun>(),
    route::<protocol::events::Events>(),
    route::<protocol::events::FilterChoices>(),
    route::<protocol::grid::ObjectRows>(),
    route::<protocol::inspect::Inspect>(),
    route::<protocol::inspect::task::Mails>(),
    route::<protocol::inspect::task::TaskTexts>(),
    route::<protocol::iterations::EndOfIteration>(),
    route::<protocol::iterations::Iterations>(),
    route::<protocol::iterations::ReadFailing>(),
    route::<protocol::link::OpenLink>(),
    route::<protocol::load::Load>(),
    route::<protocol::playback::FrameAt>(),
    route::<protocol::setup::Origins>(),
    route::<protocol::text::Locate>(),
    route::<protocol::text::PathAt>(),
    route::<protocol::seek::Seek>(),
    route::<protocol::variables::ReadValue>(),
    route::<protocol::variables::Variables>(),
    route::<protocol::why::Explain>(),
    route::<protocol::why::FindEvent>(),
    route::<protocol::why::BubblingOf>(),
];

const AUTHORING: &[Route] = &[
    route::<protocol::assist::Complete>(),
    route::<protocol::breakpoints::BreakConditions>(),
    route::<protocol::builder::Catalog>(),
    route::<protocol::builder::Clock>(),
    route::<protocol::builder::CompleteExpression>(),
    route::<protocol::builder::Evaluate>(),
    route::<protocol::builder::ExpressionAt>(),
    route::<protocol::builder::Hover>(),
    route::<protocol::builder::ReadDate>(),
    route::<protocol::builder::Tokens>(),
    route::<protocol::compare::Compare>(),
    route::<protocol::console::Console>(),
    route::<protocol::console::ConsoleText>(),
    route::<protocol::data::DataAt>(),
    route::<protocol::data::Offers>(),
    route::<protocol::designer::CanConnect>(),
    route::<protocol::designer::HandlerEvents>(),
    route::<protocol::editors::EditorOf>(),
    route::<protocol::editors::ReviewScript>(),
    route::<protocol::editors::ReviewSql>(),
    route::<protocol::editors::TruthTable>(),
    route::<protocol::explore::Cover>(),
    route::<protocol::explore::Decide>(),
    route::<protocol::explore::Explore>(),
    route::<protocol::explore::Flag>(),
    route::<protocol::explore::Reverse>(),
    route::<protocol::explore::StopExploring>(),
    route::<protocol::findings::Targets>(),
    route::<protocol::findings::TasksAmong>(),
    route::<protocol::files::OpenFiles>(),
    route::<protocol::files::SaveScenarios>(),
    route::<protocol::grid::Grid>(),
    route::<protocol::inspect::references::Referable>(),
    route::<protocol::inspect::references::ReferencesTo>(),
    route::<protocol::inspect::task::DataFlowOf>(),
    route::<protocol::link::Export>(),
    route::<protocol::link::FigureOf>(),
    route::<protocol::link::MakeLink>(),
    route::<protocol::link::RemoveSecrets>(),
    route::<protocol::link::Share>(),
    route::<protocol::matrix::Snapshot>(),
    route::<protocol::matrix::Tabulate>(),
    route::<protocol::project::MapOfProject>(),
    route::<protocol::properties::PropertiesOf>(),
    route::<protocol::setup::ReadLog>(),
    route::<protocol::setup::Setup>(),
    route::<protocol::text::Act>(),
    route::<protocol::timeline::Timeline>(),
    route::<protocol::tour::Captions>(),
    route::<protocol::tour::ControlChoices>(),
    route::<protocol::tour::DescribeView>(),
    route::<protocol::tree::Tree>(),
];

const FLIPS: Route = Route {
    name: Act::NAME,
    answer: |session, request| {
        let act: Act = decode(request)?;
        let is_flip = precedent_authoring::is_flip(&act.gesture);
        Ok(is_flip.then(|| encode(&text::act(&act, session, precedent_authoring::apply_flip))))
    },
};

/// Takes a request's bytes, and gives what [`Queries::answer`] does.
type Handler = fn(&mut Session, &[u8]) -> Result<Option<Vec<u8>>, String>;

struct Route {
    name: &'static str,
    answer: Handler,
}

const fn route<Q: Answer>() -> Route {
    Route { name: Q::NAME, answer: |session, request| Ok(Some(encode(&decode::<Q>(request)?.answer(session)?))) }
}
