//! Compares a translation's tags with those of its line.

use std::collections::BTreeSet;

use grs_core::bbcode;
use grs_core::pacing::{self, Beat};
use grs_core::template::{self, Piece};

/// Returns the text with the branch at `index` of each choice, or else the last, and with a digit for
/// each value.
fn version(pieces: &[Piece], index: usize) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Literal(text) | Piece::Stray(text) => (*text).to_owned(),
        Piece::Fact(_) | Piece::Count => "1".to_owned(),
        Piece::Choice(choice) => {
            let branch = choice.branches.get(index).or(choice.branches.last());
            branch.map(|it| version(&it.pieces, index)).unwrap_or_default()
        }
    };
    pieces.iter().map(text).collect()
}

fn versions(text: &str) -> Vec<String> {
    let mut count = 1;
    template::visit(text, |piece| {
        if let Piece::Choice(choice) = piece {
            count = choice.branches.len().max(count);
        }
    });
    let pieces = Vec::from_iter(template::pieces(text));
    (0..count).map(|index| version(&pieces, index)).collect()
}

fn marks(versions: &[String]) -> BTreeSet<String> {
    let beats = versions.iter().flat_map(|it| pacing::tags(it)).filter_map(|it| pacing::beat(it.1));
    beats.filter_map(|it| if let Beat::Mark(name) = it { Some(name) } else { None }).collect()
}

pub(super) fn mistake(source: &str, translation: &str) -> Option<String> {
    [source, translation].iter().any(|it| it.contains(['[', ']'])).then_some(())?;
    let (own, theirs) = (versions(source), versions(translation));
    if let Some(mark) = marks(&own).symmetric_difference(&marks(&theirs)).next() {
        return Some(format!(
            "`[mark={mark}]` is in only one of the line and its translation, and the game waits for it by that name"
        ));
    }
    let read = |texts: &[String]| {
        Vec::from_iter(texts.iter().map(|it| bbcode::Markup::of(&pacing::without_tags(it))))
    };
    let (own, theirs) = (read(&own), read(&theirs));
    let most =
        |count: fn(&bbcode::Markup) -> usize| own.iter().map(count).max().unwrap_or_default();
    theirs.iter().find_map(|markup| {
        let is_new = |name: &&String| own.iter().all(|it| !it.effects.contains(name));
        let unknown =
            markup.effects.iter().find(is_new).map(|name| {
                format!("`[{name}]` is no tag of Godot's, and the line does not have it")
            });
        // A stage direction such as `[laughs]` is text, and is translated.
        let is_shown_too = |text: &&String| own.iter().any(|it| it.shown.contains(text));
        let is_extra = |text: &&String| {
            markup.shown.len() > most(|it| it.shown.len()) || text.contains(['=', '/'])
        };
        let shown = markup.shown.iter().filter(|it| !is_shown_too(it)).find(is_extra);
        let open = markup.open.first().filter(|_| markup.open.len() > most(|it| it.open.len()));
        unknown
            .or(shown.map(|text| format!("`{text}` is no tag here, so the player will see it")))
            .or(open.map(|name| format!("`[{name}]` is never closed")))
    })
}
