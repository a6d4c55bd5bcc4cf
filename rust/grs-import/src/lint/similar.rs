//! Finds a name that stands in one cell only, and is a slip of the finger away from a familiar one.
//! Actors, concepts and facts need no definition, so nothing else would catch it.

use std::collections::BTreeSet;

use grs_core::{Name, supplied};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, FactMention, Mentions, Names};
use crate::registry::LayersInUse;
use crate::sheets::{actors, concepts, facts};
use crate::spelling::{LETTERS, is_slip, letters, to_compare};

/// A name in this many rows is taken to be spelt as it was meant.
const FAMILIAR: usize = 3;

pub(super) fn check(draft: &Draft, mentions: &Mentions, layers: &LayersInUse, report: &mut Report) {
    let listed = draft.character_lists().flat_map(|it| it.defined.keys());
    compare("actor", &mentions.actors, listed, report);
    draft.character_lists().for_each(|rows| check_rows(rows, mentions, report));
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
        layers.iter().flat_map(|layer| layer.concepts()).map(|concept| -> &Name { concept });
    compare(
        "concept",
        &mentions.concepts,
        draft.names(&concepts::SPEC).defined.keys().chain(asked),
        report,
    );
    check_prefixes(mentions, layers, report);
    check_channels(draft, report);
    layers.iter().for_each(|layer| layer.lint(draft, mentions, report));
    if !draft.has_sheet(&facts::SPEC) {
        let facts = mentions.facts.iter().filter(|it| layers.supplier(&it.fact).is_none());
        let facts: Vec<_> = facts.map(|it| (&it.fact, it.place)).collect();
        let of_layers: Vec<Name> = layers.families().map(|family| family.name.into()).collect();
        let given = supplied::all().map(|(fact, _)| fact).into_iter().chain(&of_layers);
        compare("fact", &facts, given, report);
    }
}

/// Finds a slip in the first part of a layer's fact, as in `afinity.Sam`.
fn check_prefixes(mentions: &Mentions, layers: &LayersInUse, report: &mut Report) {
    let prefixes = Vec::from_iter(layers.families().filter_map(|it| it.name.strip_suffix('.')));
    let unsupplied = mentions.facts.iter().filter(|it| layers.supplier(&it.fact).is_none());
    let mut seen = FxHashSet::default();
    for FactMention { fact, place, .. } in
        unsupplied.filter(|it| !prefixes.is_empty() && !it.is_write)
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

/// Finds a channel that only concepts or only actors have, beside a like one that the others have.
fn check_channels(draft: &Draft, report: &mut Report) {
    let concepts = draft.database.concepts.iter().zip(draft.rows(&concepts::SPEC));
    let spoken = Vec::from_iter(
        concepts.filter_map(|(it, row)| Some((it.channel.as_ref()?, row.place(concepts::CHANNEL)))),
    );
    let actors = draft.database.actors.iter().zip(draft.rows(&actors::SPEC));
    let held = Vec::from_iter(actors.flat_map(|(it, row)| {
        it.channels.iter().map(|channel| (channel, row.place(actors::CHANNELS)))
    }));
    for (cells, others, item) in [(&spoken, &held, "actor"), (&held, &spoken, "concept")] {
        let known = BTreeSet::from_iter(others.iter().map(|it| it.0));
        let candidates = to_compare(known.iter().copied());
        for &(name, place) in cells.iter().filter(|it| !known.contains(it.0)) {
            let typed = letters(name);
            let is_meant = |other: &[char]| is_slip(&typed, other) || typed == other;
            if let Some((meant, _)) = candidates.iter().find(|it| is_meant(&it.1)) {
                let cause =
                    format!("no {item} in the sheets has the channel {}", Shown(name.as_str()));
                let fault = Fault::new(Code::SimilarName, cause).did_you_mean(Some(meant.as_str()));
                report.add(place, fault);
            }
        }
    }
}

/// Finds a misspelt row, which leaves its actor with the defaults and gives no other sign.
fn check_rows(rows: &Names, mentions: &Mentions, report: &mut Report) {
    if rows.defined.is_empty() {
        return;
    }
    let named: FxHashSet<&Name> = mentions.actors.iter().map(|&(name, _)| name).collect();
    let mut uses: FxHashMap<&Name, usize> = FxHashMap::default();
    mentions.actors.iter().for_each(|(name, _)| *uses.entry(name).or_default() += 1);
    let mut unlisted = to_compare(named.iter().copied().filter(|name| !rows.has(name)));
    unlisted.retain(|(name, _)| uses[name] > 1);
    for (name, &place) in rows.defined.iter().filter(|(name, _)| !named.contains(name)) {
        let typed = letters(name);
        let near = unlisted.iter().filter(|(_, other)| is_slip(&typed, other));
        if let Some(meant) = near.map(|it| it.0).min() {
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
        // A name with the very same letters is suspected even if the other name is not familiar.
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

fn forms(letters: &[char]) -> impl Iterator<Item = String> {
    let places = if letters.len() <= *LETTERS.end() { letters.len() } else { 0 };
    let without = |gap: usize| letters[..gap].iter().chain(&letters[gap + 1..]).collect();
    std::iter::once(letters.iter().collect()).chain((0..places).map(without))
}
