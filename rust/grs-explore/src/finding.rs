//! What a run has found.

use grs_core::database::Source;
use grs_import::{Code, Location};
use grs_studio::playthrough::{SavedTest, Step};
use grs_studio::wording::{counted, number, sentence};
use serde::{Serialize, Serializer};

use crate::Limit;

#[derive(Default, Serialize)]
pub struct Report {
    /// Whether every question was settled, so that there is nothing to find but the findings.
    pub complete: bool,
    pub stopped: Option<Limit>,
    /// The questions that are still open. Nothing is claimed about them.
    pub undecided: Vec<String>,
    pub states: usize,
    pub quests: usize,
    /// How many rows the dialog has, and how many of them some play has reached.
    pub rows: usize,
    pub rows_reached: usize,
    /// How many findings `allow` has silenced.
    pub allowed: usize,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub code: Code,
    #[serde(flatten)]
    pub location: Location,
    /// The letters of the cell's column.
    pub column: String,
    pub message: String,
    pub help: String,
    /// For a softlock, this is the row after which the quest can no longer end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Location>,
    #[serde(serialize_with = "as_texts")]
    pub steps: Vec<Step>,
    /// For an endless reward, this is the index of the first step of the loop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loop_start: Option<usize>,
    #[serde(skip)]
    pub source: Source,
}

impl Report {
    pub fn summary(&self) -> String {
        let found = match self.findings.len() {
            0 if self.quests + self.rows == 0 => {
                return "Nothing to explore: the sheets have no talks and no quests".to_owned();
            }
            0 => "No findings".to_owned(),
            count => counted(count, "finding"),
        };
        let allowed = if self.allowed > 0 {
            format!(", and {} allowed", number(self.allowed))
        } else {
            String::new()
        };
        let (quests, rows, states) = (
            counted(self.quests, "quest"),
            counted(self.rows, "row"),
            counted(self.states, "state"),
        );
        let extent = if self.complete { "in" } else { "so far, in" };
        format!("{found}{allowed} {extent} {quests} and {rows} of dialog ({states})")
    }

    /// Says that the run is not complete, if it is not.
    pub fn warning(&self) -> Option<String> {
        let stopped = self
            .stopped
            .map(|limit| format!("The search stopped early, {limit}. "))
            .unwrap_or_default();
        let open = counted(self.undecided.len(), "question");
        (!self.complete)
            .then(|| format!("{stopped}There may be more to find, with {open} still open:"))
    }
}

impl Finding {
    /// Returns the steps as a test, if there are any.
    pub fn as_test(&self) -> Option<SavedTest<'_>> {
        let (name, note) =
            (format!("{} at {}", self.code.as_str(), self.location), sentence(&self.message));
        (!self.steps.is_empty()).then_some(SavedTest { name, note, steps: &self.steps })
    }
}

fn as_texts<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().map(Step::to_string))
}
