//! The closed list of tasks, by which a worker tells what it has been sent.

use serde::{Deserialize, Serialize};

use super::{about, completion, example, glds, load, markers, project, report, rules, suggest, tables, zoom};
use crate::Result;
use crate::jobs::{Workspace, decode};

/// Declares a module's tasks as its `Tasks` enum, which [`AnyTask`] holds in the variant named first.
macro_rules! task_list {
    ($area:ident: $($task:ident),* $(,)?) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(in crate::analyses) enum Tasks {
            $($task(Box<$task>)),*
        }

        impl Tasks {
            pub(in crate::analyses) fn execute(self, _workspace: &crate::jobs::Workspace) -> crate::Result<()> {
                match self {
                    $(Self::$task(task) => _workspace.run(*task)),*
                }
            }
        }

        $(impl crate::jobs::Dispatch for $task {
            fn into_bytes(self) -> Vec<u8> {
                crate::jobs::encode(&crate::analyses::tasks::AnyTask::$area(Tasks::$task(Box::new(self))))
            }
        })*
    };
}

#[derive(Serialize, Deserialize)]
pub(super) enum AnyTask {
    About(about::Tasks),
    Example(example::Tasks),
    Load(load::Tasks),
    Completion(completion::Tasks),
    Markers(markers::Tasks),
    Glds(glds::Tasks),
    Rules(rules::Tasks),
    Project(project::Tasks),
    Report(report::Tasks),
    Tables(tables::Tasks),
    Suggest(suggest::Tasks),
    Zoom(zoom::Tasks),
}

pub fn execute(task: &[u8], workspace: &Workspace) -> Result<()> {
    match decode(task)? {
        AnyTask::About(task) => task.execute(workspace),
        AnyTask::Example(task) => task.execute(workspace),
        AnyTask::Load(task) => task.execute(workspace),
        AnyTask::Completion(task) => task.execute(workspace),
        AnyTask::Markers(task) => task.execute(workspace),
        AnyTask::Glds(task) => task.execute(workspace),
        AnyTask::Rules(task) => task.execute(workspace),
        AnyTask::Project(task) => task.execute(workspace),
        AnyTask::Report(task) => task.execute(workspace),
        AnyTask::Tables(task) => task.execute(workspace),
        AnyTask::Suggest(task) => task.execute(workspace),
        AnyTask::Zoom(task) => task.execute(workspace),
    }
}
