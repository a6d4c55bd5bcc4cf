//! Finds what would show a player braces, brackets or the wrong plural.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use grs_core::database::conversation::owners_and_fields;
use grs_core::template::{self, Category, ChoiceKind, Piece};
use grs_core::{Name, nearest, supplied};
use grs_import::{LAYERS, ScriptLine};
use grs_studio::vocabulary::Vocabulary;

use super::{Catalogue, Finding, Message, tags};
use crate::{Release, speakers};

pub(super) struct KnownFacts<'a> {
    release: &'a Release,
    facts: OnceCell<BTreeSet<Name>>,
    pub characters: BTreeSet<Name>,
}

impl<'a> KnownFacts<'a> {
    pub fn new(release: &'a Release) -> Self {
        Self { release, facts: OnceCell::new(), characters: speakers::characters(&release.script) }
    }

    fn facts(&self) -> &BTreeSet<Name> {
        self.facts.get_or_init(|| {
            let databases =
                || self.release.others().databases.iter().chain([&self.release.script.database]);
            let known = Vocabulary::of_all(databases());
            let lines = databases().flat_map(|it| &it.groups).flat_map(|group| &group.lines);
            let passed = lines.flat_map(|line| &line.then).flat_map(|then| {
                then.facts.iter().map(|it| &it.0).chain(then.copies.iter().map(|it| &it.0))
            });
            let mut facts = known.all_facts();
            facts.extend(passed.chain(supplied::all().map(|it| it.0)).cloned());
            // Sheets in a language with little gender have no reason to name this fact.
            facts.insert(supplied::GENDER.clone());
            facts
        })
    }

    fn has(&self, fact: &Name) -> bool {
        let is_owner = |owner: &Name| {
            self.facts().contains(owner)
                || self.characters.contains(&owner.as_str().replace('_', " ").as_str().into())
                || self.characters.contains(owner)
        };
        self.facts().contains(fact)
            || LAYERS.iter().any(|layer| layer.family(fact).is_some())
            || owners_and_fields(fact)
                .any(|(owner, field)| is_owner(&owner) && self.facts().contains(&field))
    }

    fn unknown(&self, source: &str, text: &str) -> Option<String> {
        let own = Vec::from_iter(template::facts_in(source));
        let fact = template::facts_in(text).find(|it| !own.contains(it) && !self.has(it))?;
        let lost = own.iter().find(|&fact| template::facts_in(text).all(|it| it != *fact));
        let near = || nearest(fact.as_str(), self.facts().iter().map(Name::as_str));
        Some(match lost.map(Name::as_str).or_else(near) {
            Some(meant) => format!("no sheet has the fact `{fact}`; did you mean `{meant}`?"),
            None => format!(
                "no sheet has the fact `{fact}`; if the game sets it, add it to the facts sheet"
            ),
        })
    }
}

/// Returns the first mistake in each of a file's translations of a line.
pub(super) fn find(entry: &ScriptLine, catalogue: &Catalogue, known: &KnownFacts) -> Vec<Finding> {
    let (source, locale) = (&entry.line.text, &catalogue.locale);
    let in_form = |text: &String| {
        // What the sheet's own text does on purpose, a translation may do too.
        let own = grs_import::mistake_in_text(text)
            .filter(|it| grs_import::mistake_in_text(source).as_ref() != Some(it));
        let cause = own
            .or_else(|| known.unknown(source, text))
            .or_else(|| mangled(source, text))
            .or_else(|| template::form_problem(text, locale).map(|it| it.to_string()))
            .or_else(|| tags::mistake(source, text))?;
        Some((text.clone(), cause))
    };
    let shared_id = |key: &str| {
        let mut others = known.release.others().namesakes(entry);
        let other = others.find(|it| it.line.id.as_ref().is_some_and(|id| id.as_str() == key))?;
        Some(format!("the folder {} has this id too, for \"{}\"", other.folder, other.line.text))
    };
    let finding = |key: &str, message: &Message| {
        let (text, cause) = message.forms.iter().find_map(in_form).or_else(|| {
            Some((
                message.text().to_owned(),
                missing_form(source, message, locale).or_else(|| shared_id(key))?,
            ))
        })?;
        Some(Finding {
            translation: Some(text),
            ..Finding::of(entry, locale, &catalogue.file, cause)
        })
    };
    catalogue
        .versions(entry)
        .filter(|it| !it.2.is_fuzzy)
        .filter_map(|it| finding(&it.1, it.2))
        .collect()
}

fn lost_fact(source: &str, text: &str) -> Option<Name> {
    let kept = Vec::from_iter(template::facts_in(text));
    // A language may have no need of a choice, but what the line shows should reach every player.
    let shown = |piece: &Piece| match piece {
        Piece::Fact(written) => Some(Name::new(template::fact_and_format(written).0)),
        Piece::Choice(it) if it.kind != ChoiceKind::Select && kept.is_empty() => {
            Some(Name::new(template::fact_and_format(it.argument).0))
        }
        _ => None,
    };
    template::find(source, |piece| {
        shown(piece).filter(|it| !kept.contains(it) && template::sum_in(it.as_str()).is_none())
    })
}

/// Finds a placeholder that has been written in another program's way.
fn mangled(source: &str, text: &str) -> Option<String> {
    let fact = lost_fact(source, text)?;
    let forms = ["(", "<", "%", "$", "{{"].map(|start| format!("{start}{fact}"));
    let form = forms
        .iter()
        .map(String::as_str)
        .chain(["%s", "%d"])
        .find(|it| text.contains(it) && !source.contains(it))?;
    Some(format!("`{form}` is no placeholder; write `{{{fact}}}`"))
}

/// Returns a translation that leaves out a fact which its line shows.
pub(super) fn left_out(entry: &ScriptLine, catalogue: &Catalogue) -> Option<Finding> {
    let source = Some(&entry.line.text).filter(|it| it.contains('{'))?;
    catalogue.versions(entry).filter(|it| it.2.is_used()).find_map(|(.., message)| {
        // A plural form may spell its number out.
        let text = message.forms.last().filter(|it| {
            grs_import::mistake_in_text(it).is_none() && mangled(source, it).is_none()
        })?;
        let cause = format!("it has no `{{{}}}`", lost_fact(source, text)?);
        Some(Finding {
            translation: Some(text.clone()),
            ..Finding::of(entry, &catalogue.locale, &catalogue.file, cause)
        })
    })
}

/// Checks the forms of one of gettext's plural entries.
fn missing_form(source: &str, message: &Message, locale: &str) -> Option<String> {
    (message.is_plural && template::facts_in(source).next().is_some()).then_some(())?;
    if let Some(empty) = message.forms.iter().position(String::is_empty) {
        return Some(format!("its plural form {empty} is empty"));
    }
    let mut needed = Category::of_usual_numbers(locale, ChoiceKind::Plural);
    needed.sort_by_key(|it| *it as u8);
    needed.dedup();
    let (found, needed) = (message.forms.len(), needed.len());
    (found < needed)
        .then(|| format!("it has {found} of the {needed} plural forms that {locale} needs"))
}
