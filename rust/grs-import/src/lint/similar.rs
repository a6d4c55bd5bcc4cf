//! A name that stands in one cell only, and is a slip of the finger away from a familiar one.
//! Actors, concepts and facts need no definition, so nothing else would catch it.

use std::collections::BTreeSet;

use grs_core::layer::after;
use grs_core::{Name, supplied};
use grs_performer::names::OF_OBJECT;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::mentions::{FactMention, Mentions};
use crate::column::Column;
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::layers::InUse;
use crate::read::{Draft, Names};

/// A name in this many rows is taken to be spelt as it was meant.
const FAMILIAR: usize = 3;
/// For each row of an actors or a factions sheet, and each use of an object's fact.
const COMPARISONS: usize = 200;
/// Shorter names differ by one letter all the time, and nobody types a longer one.
const LETTERS: std::ops::RangeInclusive<usize> = 4..=48;

pub(super) fn check(draft: &Draft, mentions: &Mentions, layers: &InUse, report: &mut Report) {
    let cast = [&draft.actors, &draft.social.factions];
    compare("actor", &mentions.actors, cast.iter().flat_map(|it| it.defined.keys()), report);
    cast.into_iter().for_each(|rows| check_rows(rows, mentions, report));
    let actors: FxHashSet<&Name> = mentions.actors.iter().map(|&(name, _)| name).collect();
    for &(name, place) in mentions.actors.iter().filter(|(name, _)| name.as_str().contains(' ')) {
        let words: Vec<&str> = name.as_str().split_whitespace().collect();
        if words.len() > 1 && words.iter().all(|&word| actors.contains(&Name::new(word))) {
            let cause = format!("{} is read as the name of one actor", Shown(name.as_str()));
            report.add(
                place,
                Fault::new(Code::SimilarName, cause).did_you_mean(Some(&words.join("|"))),
            );
        }
    }
    let asked =
        grs_social::names::concepts().into_iter().filter(|_| layers.has(&grs_social::SOCIAL));
    let bodily = grs_performer::names::idles().into_iter().chain([&*grs_performer::names::DECIDE]);
    let asked: Vec<&Name> =
        asked.chain(bodily.filter(|_| layers.has(&grs_performer::PERFORMER))).collect();
    compare("concept", &mentions.concepts, draft.concepts.defined.keys().chain(asked), report);
    check_prefixes(mentions, layers, report);
    if layers.has(&grs_performer::PERFORMER) {
        check_object_facts(draft, mentions, report);
    }
    if !draft.has_facts_sheet {
        let facts = mentions.facts.iter().filter(|it| layers.supplier(&it.fact).is_none());
        let facts: Vec<_> = facts.map(|it| (&it.fact, it.place)).collect();
        let of_layers: Vec<Name> = layers.families().map(|family| family.name.into()).collect();
        let given = supplied::all().map(|(fact, _)| fact).into_iter().chain(&of_layers);
        compare("fact", &facts, given, report);
    }
}

/// As in `afinity.Sam`.
fn check_prefixes(mentions: &Mentions, layers: &InUse, report: &mut Report) {
    let prefixes = Vec::from_iter(layers.families().filter_map(|it| it.name.strip_suffix('.')));
    let strangers = mentions.facts.iter().filter(|it| layers.supplier(&it.fact).is_none());
    let mut seen = FxHashSet::default();
    for FactMention { fact, place, .. } in
        strangers.filter(|it| !prefixes.is_empty() && !it.is_write)
    {
        let Some((start, rest)) = fact.as_str().split_once('.') else { continue };
        let is_meant =
            |prefix: &&&str| is_slip(&letters(&start.into()), &letters(&Name::new(prefix)));
        if let Some(prefix) = prefixes.iter().find(is_meant).filter(|_| seen.insert(fact)) {
            let cause = format!("GRS supplies no fact {}", Shown(fact.as_str()));
            let fault = Fault::new(Code::SimilarName, cause);
            report.add(*place, fault.did_you_mean(Some(&format!("{prefix}.{rest}"))));
        }
    }
}

/// No sheet declares these, so the sign is that what steps write and what is read do not meet.
fn check_object_facts(draft: &Draft, mentions: &Mentions, report: &mut Report) {
    // A test has a second mention, for its type.
    let reads = mentions.facts.iter().filter(|it| !(it.is_write || it.as_text || it.as_number));
    let reads =
        Vec::from_iter(reads.filter_map(|it| Some((after(OF_OBJECT, &it.fact)?, it.place))));
    let writes = Vec::from_iter(draft.steps().flat_map(|(step, row)| {
        step.object_writes.iter().map(move |it| (&it.fact, row.place(Column::ApplyObject)))
    }));
    let read: BTreeSet<&Name> = reads.iter().map(|(fact, _)| fact).collect();
    let written: BTreeSet<&Name> = writes.iter().map(|&(fact, _)| fact).collect();
    let resembled = |fact: &Name, among: &mut dyn Iterator<Item = &&Name>| {
        let typed = letters(fact);
        let is_near =
            |other: &&&Name| is_slip(&typed, &letters(other)) || is_slip(&letters(other), &typed);
        among.take(COMPARISONS).find(is_near).map(|it| it.as_str().to_owned())
    };
    let mut warn = |place, fact: &Name, lack: &str, other: String| {
        let (fact, other) = (Shown(fact.as_str()), Shown(&other));
        let cause =
            format!("nothing {lack} the object's fact {fact}, and the sheets also have {other}");
        report.add(place, Fault::new(Code::SimilarName, cause).help("spell the two alike"));
    };
    for &(fact, place) in writes.iter().filter(|(fact, _)| !read.contains(fact)) {
        if let Some(other) = resembled(fact, &mut read.iter()) {
            warn(place, fact, "reads", other);
        }
    }
    for (fact, place) in reads.iter().filter(|(fact, _)| !written.contains(fact)) {
        if let Some(other) = resembled(fact, &mut written.intersection(&read)) {
            warn(*place, fact, "writes", other);
        }
    }
}

/// A row that is misspelt leaves its actor with the defaults, and no other sign.
fn check_rows(rows: &Names, mentions: &Mentions, report: &mut Report) {
    if rows.defined.is_empty() {
        return;
    }
    let named: FxHashSet<&Name> = mentions.actors.iter().map(|&(name, _)| name).collect();
    let unlisted = || named.iter().filter(|name| !rows.defined.contains_key(name));
    for (name, &place) in rows.defined.iter().filter(|(name, _)| !named.contains(name)) {
        let typed = letters(name);
        let is_meant = |other: &&&Name| {
            let rows = mentions.actors.iter().filter(|it| it.0 == **other);
            is_slip(&typed, &letters(other)) && rows.count() > 1
        };
        if let Some(meant) = unlisted().take(COMPARISONS).filter(is_meant).min() {
            let cause = format!("no rule names the actor {}", Shown(name.as_str()));
            report.add(
                place,
                Fault::new(Code::SimilarName, cause).did_you_mean(Some(meant.as_str())),
            );
        }
    }
}

fn compare<'a>(
    item: &str,
    mentions: &[(&'a Name, Place)],
    defined: impl Iterator<Item = &'a Name>,
    report: &mut Report,
) {
    let mut rows: FxHashMap<&Name, usize> = defined.map(|name| (name, FAMILIAR)).collect();
    let mut seen = FxHashSet::default();
    let is_new = |&&(name, at): &&(&'a Name, _)| {
        let Place { file, tab, row, .. } = at;
        seen.insert((name, file, tab, row))
    };
    let mentions: Vec<_> = mentions.iter().filter(is_new).collect();
    mentions.iter().for_each(|(name, _)| *rows.entry(name).or_default() += 1);

    // Names one slip apart have a form in common once each has lost at most one letter.
    let mut familiar: FxHashMap<String, &Name> = FxHashMap::default();
    for (&name, &count) in rows.iter().filter(|&(_, &count)| count > 1) {
        // It takes less to suspect a name that has the very same letters.
        for form in forms(&letters(name)).take(if count < FAMILIAR { 1 } else { usize::MAX }) {
            familiar.entry(form).and_modify(|it| *it = name.min(it)).or_insert(name);
        }
    }
    for &(name, place) in mentions.into_iter().filter(|(name, _)| rows[name] == 1) {
        let typed = letters(name);
        let mut candidates = forms(&typed).filter_map(|form| familiar.get(&form));
        if let Some(meant) = candidates.find(|meant| match letters(meant) {
            letters if rows[*meant] < FAMILIAR => letters == typed && !typed.is_empty(),
            letters => is_slip(&typed, &letters),
        }) {
            let cause = format!("only this row names the {item} {}", Shown(name.as_str()));
            report.add(
                place,
                Fault::new(Code::SimilarName, cause).did_you_mean(Some(meant.as_str())),
            );
        }
    }
}

/// Without punctuation, spaces and the difference between full-width letters and plain ones.
fn letters(name: &Name) -> Vec<char> {
    name.folded().nfkc().filter(|it| it.is_alphanumeric()).collect()
}

fn forms(letters: &[char]) -> impl Iterator<Item = String> {
    let places = if letters.len() <= *LETTERS.end() { letters.len() } else { 0 };
    let without = |gap: usize| letters[..gap].iter().chain(&letters[gap + 1..]).collect();
    std::iter::once(letters.iter().collect()).chain((0..places).map(without))
}

/// Names in a series, such as `door1` and `door2` or `planA` and `planB`, differ on purpose.
fn is_slip(typed: &[char], meant: &[char]) -> bool {
    let same_start = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (typed_rest, meant_rest) = (&typed[same_start..], &meant[same_start..]);
    let is_plain =
        |rest: &[char]| rest.first().is_none_or(|&it| it.is_alphabetic() && it < '\u{3000}');
    let is_long = LETTERS.contains(&meant.len());
    match (typed_rest, meant_rest) {
        ([], []) => !typed.is_empty(),
        _ if !is_plain(typed_rest) || !is_plain(meant_rest) => false,
        // A doubled letter, which is a slip in the shortest name.
        ([extra, rest @ ..], _)
            if rest == meant_rest && typed[..same_start].last() == Some(extra) =>
        {
            true
        }
        ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other => is_long,
        ([] | [_], [] | [_]) => false,
        ([_, rest @ ..], _) if rest == meant_rest => is_long,
        (_, [_, rest @ ..]) if rest == typed_rest => is_long,
        // Changing one letter turns too many short words into others.
        ([_, rest @ ..], [_, other @ ..]) => rest == other && is_long && meant.len() > 6,
        _ => false,
    }
}
