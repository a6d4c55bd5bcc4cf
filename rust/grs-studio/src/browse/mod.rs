//! The Browse view searches rules and lines.

mod chain;
mod page;

use std::collections::BTreeSet;

pub use chain::{Chain, Node, NodeKind, chain};
use grs_core::database::{Rule, Term};
use grs_core::{Name, supplied, template};
pub use page::{Page, page};
use serde::{Deserialize, Serialize};

use crate::library::{Entry, Library};
use crate::view::{Listing, Mark, Paragraph, Row, Span, Tone, Words};
use crate::vocabulary::suggestions;
use crate::wording::{self, counted, some_of};

/// The Browse view's search fields. Each field that is not empty narrows the search.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    pub text: String,
    pub speaker: String,
    pub concept: String,
    pub fact: String,
    pub criterion: String,
}

#[derive(Debug, Serialize)]
pub struct Found {
    pub listing: Listing,
    pub summary: Vec<Paragraph>,
}

/// Returns the names that a search field matches: the exact name if it is known, or else all that
/// contain the text. Returns `None` if nothing is typed.
fn matching_names(typed: &str, known: &BTreeSet<Name>) -> Option<BTreeSet<Name>> {
    let name = Some(Name::new(typed.trim())).filter(|name| !name.is_empty())?;
    let partly = (!known.contains(&name)).then(|| suggestions(typed, known));
    Some(match partly.filter(|found| !found.is_empty()) {
        Some(found) => found.into_iter().cloned().collect(),
        None => [name].into(),
    })
}

/// Lists the entries that match a search. Pass a row's key to [`find`] to get its entry.
pub fn search(library: &Library, search: &Search, limit: usize) -> Found {
    let known = &library.vocabulary;
    let speakers = matching_names(&search.speaker, &known.actors);
    let concepts = matching_names(&search.concept, &known.concepts);
    let facts = matching_names(&search.fact, &known.all_facts());
    let criteria = matching_names(&search.criterion, &known.criteria);
    let words = Words::new(&search.text);
    let admits = |entry: &Entry, fact: &Name, named: &[Name], wanted: &Option<BTreeSet<Name>>| {
        wanted.as_ref().is_none_or(|wanted| match named {
            [] => wanted.iter().any(|name| entry.admits(fact, name)),
            named => named.iter().any(|name| wanted.contains(name)),
        })
    };
    let passes = |entry: &&Entry| {
        admits(entry, &supplied::WHO, &entry.speakers, &speakers)
            && admits(entry, &supplied::CONCEPT, &entry.concepts, &concepts)
            && criteria.as_ref().is_none_or(|it| entry.rules().any(|rule| lists(rule, it)))
            && facts.as_ref().is_none_or(|it| !uses(library, entry, it).is_empty())
            && library.has_words(entry, &words)
    };
    let mut found: Vec<&Entry> = library.entries.iter().filter(passes).collect();
    let is_only_allowed = |entry: &&Entry| {
        (
            speakers.is_some() && entry.speakers.is_empty(),
            concepts.is_some() && entry.concepts.is_empty(),
        )
    };
    found.sort_by_key(is_only_allowed);

    let mut summary = Vec::new();
    summary.extend(criteria.iter().flat_map(|names| definitions(library, names)));
    let rules = found.iter().filter(|entry| entry.rule.is_some()).count();
    let unused = Some(found.len() - rules).filter(|&count| count > 0);
    let unused = unused.map(|count| format!(", and {} that no rule uses", counted(count, "group")));
    summary.push(Tone::Faint.of(counted(rules, "rule") + &unused.unwrap_or_default()).into());
    let replaced = library.databases.iter().zip(&library.replaced).filter(|it| *it.1 > 0);
    summary.extend(replaced.map(|(db, &count)| {
        let (rules, folder) = (counted(count, "rule"), &db.folder);
        Tone::Doubtful.of(format!("A later database replaces {rules} of {folder}, by name.")).into()
    }));
    let listing = Listing::of(found, limit, |entry| {
        let ways = facts.as_ref().map(|facts| uses(library, entry, facts).join(", "));
        row(library, entry, &words, ways)
    });
    Found { listing, summary }
}

/// Returns the key of an entry's row. Names hold no colon, so a group's key is never a rule's.
fn key(entry: &Entry) -> String {
    format!("{}{}", if entry.rule.is_some() { "" } else { "group:" }, entry.name)
}

/// Returns the index of the entry with this row key or rule name.
pub fn find(library: &Library, wanted: &str) -> Option<usize> {
    let unused = || library.entries.iter().rposition(|it| it.rule.is_none() && key(it) == wanted);
    library.place_of_rule(&Name::new(wanted)).or_else(unused)
}

fn row(library: &Library, entry: &Entry, words: &Words, ways: Option<String>) -> Row {
    let line = library.sample(entry, words).or_else(|| library.lines(entry).next());
    let line = line
        .map_or(Tone::Faint.of("no response"), |it| wording::response(it.kind.as_str(), &it.text));
    let (mark, asked) = match entry.rule {
        Some(_) => (None, Tone::Faint.of(ways.unwrap_or_else(|| speakers_and_concepts(entry)))),
        None => (Some(Mark::Warning), Tone::Doubtful.of("no rule uses this group")),
    };
    Row::new(key(entry), mark, [Tone::Plain.of(&entry.title), asked, line])
}

/// Describes who says a rule, and for which concepts.
fn speakers_and_concepts(entry: &Entry) -> String {
    let or =
        |names: &[Name], any: &str| if names.is_empty() { any.to_owned() } else { some_of(names) };
    match entry.concepts.first().filter(|_| entry.is_of_story()).map(wording::concept) {
        Some(kind) if entry.speakers.is_empty() => kind.to_owned(),
        Some(kind) => format!("{} · {kind}", some_of(&entry.speakers)),
        None => {
            format!("{} · {}", or(&entry.speakers, "anyone"), or(&entry.concepts, "any concept"))
        }
    }
}

fn lists(rule: &Rule, criteria: &BTreeSet<Name>) -> bool {
    rule.terms.iter().any(|term| match term {
        Term::Named(references) => references.iter().any(|it| criteria.contains(&it.criterion)),
        Term::InPlace(_) => false,
    })
}

/// Lists the ways in which an entry uses any of the facts.
fn uses(library: &Library, entry: &Entry, facts: &BTreeSet<Name>) -> Vec<&'static str> {
    let mut tested = entry.conditions.iter().flat_map(|condition| condition.facts());
    let mut writes = entry.rules().flat_map(|rule| rule.writes());
    let lines = || entry.groups.iter().flat_map(|&group| &library.groups[group].group.lines);
    let mut shown = lines().flat_map(|line| template::facts_in(&line.text));
    let mut passed = lines().flat_map(|line| &line.then).flat_map(|then| &then.facts);
    let own = entry.rules().flat_map(|rule| rule.facts_taken());
    let mut taken = own.chain(lines().flat_map(|line| {
        line.effects.facts().chain(line.then.iter().flat_map(|it| it.facts_taken()))
    }));
    let ways = [
        ("tests it", tested.any(|fact| facts.contains(fact))),
        ("writes it", writes.any(|write| facts.contains(&write.fact))),
        ("shows it", shown.any(|fact| facts.contains(&fact))),
        (
            "passes it on",
            passed.any(|(fact, _)| facts.contains(fact)) || taken.any(|it| facts.contains(it)),
        ),
    ];
    ways.into_iter().filter_map(|(way, applies)| applies.then_some(way)).collect()
}

/// Shows a criterion's definition in each database that has it, if the search matches only one.
fn definitions(library: &Library, names: &BTreeSet<Name>) -> Vec<Paragraph> {
    let Some(name) = names.first().filter(|_| names.len() == 1) else { return Vec::new() };
    let define = |db: usize| {
        let criterion = library.criterion(db, name)?;
        let mut spans = vec![Tone::Strong.of(&criterion.name), Tone::Plain.of(" is ")];
        spans.extend(page::criterion_spans(criterion));
        let db = &library.databases[db];
        spans.extend(db.sources.of_criterion(name).iter().flat_map(|it| page::place_spans(db, it)));
        Some(Paragraph::of(spans))
    };
    (0..library.databases.len()).filter_map(define).collect()
}

fn joined(parts: impl IntoIterator<Item = Span>, separator: &str) -> Vec<Span> {
    parts.into_iter().flat_map(|part| [Tone::Faint.of(separator), part]).skip(1).collect()
}
