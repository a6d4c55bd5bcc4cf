//! The checks that need every sheet to have been read. Unlike the lints, they find errors.

pub(crate) mod allow;
pub(crate) mod choices;
mod effects;
pub(crate) mod mentions;
mod parts;
mod references;
pub(crate) mod sums;

use std::cell::LazyCell;

pub(crate) use effects::check_effect;

use crate::diagnostic::Report;
use crate::draft::Draft;
use crate::registry::LayersInUse;

pub(crate) fn run(draft: &Draft, report: &mut Report) {
    let layers = LayersInUse::of(draft);
    references::check_rules(draft, report);
    references::check_nesting(draft, report);
    choices::check_lines(draft, report);
    sums::check_lines(draft, report);
    effects::check_verbs(draft, report);
    effects::check_writes(draft, &layers, report);
    references::check_cells(draft, report);
    let mentions = LazyCell::new(|| mentions::gather(draft));
    layers.iter().for_each(|layer| layer.check(draft, &mentions, report));
}
