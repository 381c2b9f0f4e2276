//! Which of a project's packages are on show, and who calls whom. A package's name is also its path.

pub use precedent_types::package_of;
use serde::{Deserialize, Serialize};

use crate::picture::Status;
use crate::query;

/// Says which package to show. With neither field, it is the one in which the run failed, or else the entry package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Show {
    /// The package that was asked for. A name that no package has is ignored.
    pub package: Option<String>,
    /// The package that is on show. It stays, unless another was asked for or the entry package has changed.
    pub last: Option<Place>,
}

/// A package on show, and the way to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Its name.
    pub package: String,
    /// Its index among the packages, which finds it after it has been renamed.
    pub position: usize,
    /// The calls that lead to it, the outermost first.
    pub callers: Vec<Call>,
    /// The name of the run's entry package.
    pub entry: String,
}

/// An Execute Package Task, and a package that it runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// The task's path.
    pub task: String,
    /// The name of the child package.
    pub child: String,
}

/// The part of the project that the picture shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// The package on show.
    pub place: Place,
    /// The names of the packages in the picture. A small parent and its children are drawn together.
    pub packages: Vec<String>,
    /// How many of the project's packages are not in the picture.
    pub hidden: usize,
    /// The calls from the picture to packages outside it. Those that failed come first.
    pub calls: Vec<Call>,
    /// The first error that was raised in the package on show or in one that it called: its id, and its source's path.
    pub error: Option<(usize, String)>,
}

/// Asks who calls whom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapOfProject {
    /// The step of playback to answer for; none for the end.
    pub step: Option<usize>,
}
query!(MapOfProject => Map);

/// The packages as trees of calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    /// The entry package's tree, and then trees of the packages that it does not lead to.
    pub trees: Vec<MapPackage>,
    /// How many packages there was no room for.
    pub left_out: usize,
}

/// A package, as one caller runs it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapPackage {
    /// Its name.
    pub name: String,
    /// How its latest run for this caller stands.
    pub status: Status,
    /// How often it has started for this caller.
    pub runs: usize,
    /// How many of those runs have failed.
    pub failures: usize,
    /// The packages that it calls: in the order in which they ran, and then those that did not.
    pub children: Vec<MapPackage>,
    /// Whether it has children that are listed at another place of the map.
    pub continues_elsewhere: bool,
}
