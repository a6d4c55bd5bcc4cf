//! The lines that differ between two builds.

use grs_core::Name;
use grs_core::database::Passage;

/// What has become of one group's lines, or of one node's.
#[derive(Default)]
pub(super) struct Changes {
    /// Each old passage with the new one that it has become.
    pub pairs: Vec<(Passage, Passage)>,
    pub gone: Vec<Passage>,
    pub fresh: Vec<Passage>,
}

pub(super) fn key(passage: &Passage) -> Option<&Name> {
    passage.line.as_ref().map(|(_, key)| key)
}
