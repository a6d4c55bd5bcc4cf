//! The facts that steps write to objects, and the lint for a misspelt one.

use std::collections::BTreeSet;

use grs_core::Name;
use grs_core::layer::after;
use grs_performer::names::OF_OBJECT;

use super::behaviours::{APPLY_OBJECT, steps};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, Mentions};
use crate::spelling::{is_slip, letters, to_compare};

pub(super) fn writes<'a>(draft: &'a Draft<'a>) -> Vec<(&'a Name, Place<'a>)> {
    let writes = steps(draft).flat_map(|(step, row)| {
        step.object_writes.iter().map(move |it| (&it.fact, row.place(APPLY_OBJECT)))
    });
    writes.collect()
}

/// No sheet declares an object's facts, so the sign of a slip is a write and a read that nearly
/// meet.
pub(super) fn lint(draft: &Draft, mentions: &Mentions, report: &mut Report) {
    // A test has a second mention, for its type.
    let reads = mentions.facts.iter().filter(|it| !(it.is_write || it.as_text || it.as_number));
    let reads =
        Vec::from_iter(reads.filter_map(|it| Some((after(OF_OBJECT, &it.fact)?, it.place))));
    let writes = writes(draft);
    let read: BTreeSet<&Name> = reads.iter().map(|(fact, _)| fact).collect();
    let written: BTreeSet<&Name> = writes.iter().map(|&(fact, _)| fact).collect();
    let (all_read, also_written) =
        (to_compare(read.iter().copied()), to_compare(written.intersection(&read).copied()));
    let resembled = |fact: &Name, among: &[(&Name, Vec<char>)]| {
        let typed = letters(fact);
        let is_near = |other: &[char]| is_slip(&typed, other) || is_slip(other, &typed);
        among.iter().find(|it| is_near(&it.1)).map(|it| it.0.as_str().to_owned())
    };
    let mut warn = |place, fact: &Name, lack: &str, other: String| {
        let (fact, other) = (Shown(fact.as_str()), Shown(&other));
        let cause =
            format!("nothing {lack} the object's fact {fact}, and the sheets also have {other}");
        report.add(place, Fault::new(Code::SimilarName, cause).help("spell the two alike"));
    };
    for &(fact, place) in writes.iter().filter(|(fact, _)| !read.contains(fact)) {
        if let Some(other) = resembled(fact, &all_read) {
            warn(place, fact, "reads", other);
        }
    }
    for (fact, place) in reads.iter().filter(|(fact, _)| !written.contains(fact)) {
        if let Some(other) = resembled(fact, &also_written) {
            warn(*place, fact, "writes", other);
        }
    }
}
