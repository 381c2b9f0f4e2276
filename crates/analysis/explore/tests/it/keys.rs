//! The keys for which the explorer was written. A key that the format gains fails this test, until the outline and the
//! walk allow for what it does in a run and it is listed here.

use precedent_document::keys::Shape;
use precedent_document::tasks::Work;
use precedent_document::{ConfigurationType, EnumeratorType, TaskType};

/// The keys of every kind of executable.
const EXECUTABLE: &str = "name type join position description id disabled maximumErrorCount forceExecutionResult \
    failParentOnFailure failPackageOnFailure disableEventHandlers delayValidation transactionOption expressions \
    variables tasks constraints handlers durationMs outcome localeId execValueVariable";

/// The keys that an object may have, besides those of every executable.
fn known_keys(shape: Shape) -> &'static str {
    match shape {
        Shape::Document => {
            "$schema version title description notice imported wholeProject parameters connections packages scenarios \
             controls tour"
        }
        Shape::Package => {
            "file parameters connections configurations enableConfigurations maxConcurrentExecutables localeId \
             saveCheckpoints checkpointUsage checkpointFileName versionMajor versionMinor versionBuild versionGuid \
             versionComments creationDate"
        }
        Shape::Handler => "propagate",
        Shape::Executable(kind) => match kind {
            TaskType::Sequence => "",
            TaskType::Task => "kind properties writes components paths",
            TaskType::ForLoop => "init eval assign",
            TaskType::ForeachLoop => "enumerator mappings",
            TaskType::Expression => "expression",
            TaskType::ExecutePackage => "package connection bindings",
            TaskType::Script => "language readOnlyVariables readWriteVariables script entryPoint waitsForOk",
            TaskType::ExecuteSql => {
                "connection sql sqlVariable sqlFile sqlConnection isQueryStoredProcedure parameters resultSet results \
                 timeOut"
            }
            TaskType::ExecuteProcess => {
                "executable arguments workingDirectory stdinVariable stdoutVariable stderrVariable successValue \
                 failTaskIfReturnCodeIsNotSuccessValue timeOut"
            }
            _ => "",
        },
        Shape::Enumerator(kind) => match kind {
            None => "type expressions",
            Some(EnumeratorType::Item) => "type expressions rows",
            Some(EnumeratorType::Variable) => "type expressions variable",
            Some(EnumeratorType::Ado) => "type expressions variable mode",
            Some(EnumeratorType::File) => "type expressions folder mask recurse retrieve",
            Some(EnumeratorType::NodeList) => "type expressions xml xmlVariable xmlFile xpath innerXPath",
            Some(EnumeratorType::Smo) => "type expressions connection objects",
        },
        Shape::Configuration(kind) => match kind {
            ConfigurationType::XmlFile => "name type indirect source",
            ConfigurationType::SqlServer => "name type indirect source connection table filter",
            ConfigurationType::Environment | ConfigurationType::Registry | ConfigurationType::ParentVariable => {
                "name type indirect source target"
            }
        },
        Shape::Constraint => "from to on expression evaluation description",
        Shape::Variable => "name namespace type value expression readOnly raiseChangedEvent description",
        Shape::Parameter => "name type value required sensitive description",
        Shape::Connection(_) => {
            "name type connectionString properties expressions description setup retainSameConnection"
        }
        Shape::SqlParameter => "name variable direction",
        // No run reads the inside of a Data Flow.
        Shape::Component => {
            "name kind connections table tableVariable sql sqlVariable parameters expressions columns language script \
             reads writes onError onTruncation properties"
        }
        Shape::DataPath => "from output to input error",
        Shape::Outcome => "result errors warnings set exitCode stdout stderr",
        Shape::Message => "code description",
        Shape::Scenario => {
            "name description package variables properties outcomes answers items files environment registry now \
             processors after expect basedOn commandLine caption whatIf project remove add controls view"
        }
        _ => "",
    }
}

#[test]
fn the_explorer_knows_every_key_that_a_run_reads() {
    use Shape::*;
    let typed =
        [Executable(TaskType::Task), Enumerator(None), Configuration(ConfigurationType::XmlFile), Connection(None)];
    let plain = [Document, Package, Handler, Constraint, Variable, Parameter, SqlParameter, Component, DataPath];
    let mut unknown = Vec::new();
    for shape in typed.into_iter().flat_map(Shape::variants).chain(plain).chain([Outcome, Message, Scenario]) {
        // The walk lets a type that does its own work do all that its context allows.
        if matches!(shape, Executable(ty) if matches!(ty.definition().work, Work::Own(_))) {
            continue;
        }
        let common = if matches!(shape, Package | Handler | Executable(_)) { EXECUTABLE } else { "" };
        let known: Vec<_> = known_keys(shape).split_whitespace().chain(common.split_whitespace()).collect();
        unknown.extend(shape.keys().filter(|key| !known.contains(&key.name)).map(|key| (shape, key.name)));
    }
    assert_eq!(unknown, []);
}
