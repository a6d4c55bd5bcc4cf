//! The core's sheets. Each file declares one: its columns, how it is recognised, how it is read and
//! how it is stored.

pub(crate) mod actors;
pub(crate) mod concepts;
pub(crate) mod conversations;
pub(crate) mod criteria;
pub(crate) mod facts;
pub(crate) mod responses;
pub(crate) mod rules;
pub(crate) mod tests;
pub(crate) mod verbs;

pub(crate) mod flags;
mod line_rows;
pub(crate) mod made_rules;

use crate::declaration::SheetImport;

/// The registry adds the actors sheet, whose columns come from the layers. Where a header fits two
/// sheets equally well, the earlier is taken.
pub(crate) const CORE: &[&dyn SheetImport] = &[
    &concepts::Concepts,
    &criteria::Criteria,
    &responses::Responses,
    &rules::Rules,
    &facts::Facts,
    &tests::Tests,
    &verbs::Verbs,
    &conversations::Conversations,
];
