//! Reads a database back from text, with the parsers that read the sheets' cells. It goes straight
//! to definitions, since a game waits for this, and keeps whatever memory it has once used.

use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::{
    Character, Concept, ConceptTiming, Condition, Criterion, Database, Effects, Fact, Group, Line,
    Rule, Source, Term, Verb, nesting_problems,
};
use grs_core::{Name, Score, Span, limits};
use rustc_hash::FxHashSet;

use super::fields::Fields;
use super::{
    ACTOR, CONCEPT, CRITERION, FACT, FORMAT_VERSION, GROUP, LINE, ROWS, RULE, SHEET, VERB,
};
use crate::column::Column;
use crate::diagnostic::{Code, Diagnostic, Fault, Place, Shown};
use crate::layers::{check_effect, mind, performer, social, story};
use crate::patches;
use crate::read::{Flags, fact_kind, response_kind};
use crate::syntax::{self, KnownTerms, Parser, Spaces};

/// `path` is for the diagnostic.
pub fn decode(path: &str, version: i64, text: &str) -> Result<Database, Box<Diagnostic>> {
    let refuse = |cause: String, help: &str| {
        Box::new(Diagnostic::new(
            Place::file(path),
            Fault::new(Code::BadDatabase, cause).help(help),
        ))
    };
    if version > FORMAT_VERSION {
        let cause = format!(
            "this database has format version {version}, and this GRS reads up to {FORMAT_VERSION}"
        );
        return Err(refuse(cause, "update GRS"));
    }
    let database = if version < 1 { Err(damaged("it has no format version")) } else { read(text) };
    database.map_err(|fault| {
        let help = "open the project in the editor, which builds it again from the sheets";
        refuse(format!("this database is damaged: {}", fault.into_cause()), help)
    })
}

pub(crate) fn damaged(cause: impl Into<String>) -> Fault {
    Fault::new(Code::BadDatabase, cause)
}

struct Decoder<'a> {
    parser: Parser,
    database: Database,
    terms: KnownTerms<'a>,
    sheet: Arc<str>,
    /// The last group, and its lines so far.
    group: Option<Group>,
    lines: Vec<Line>,
}

fn read(text: &str) -> Result<Database, Fault> {
    let (definitions, rows) = match text.trim_end().rsplit_once('\n') {
        Some((definitions, last)) if last.starts_with(ROWS) => (definitions, &last[ROWS.len()..]),
        _ => return Err(damaged("its end is missing")),
    };
    let mut rows = rows.split_whitespace().map(|row| row.parse().ok());
    let mismatch = || damaged("its row numbers do not match its rules");
    let mut decoder = Decoder {
        parser: Parser::new(false),
        database: Database::default(),
        terms: KnownTerms::default(),
        sheet: "".into(),
        group: None,
        lines: Vec::new(),
    };
    let mut fields = Fields::default();
    for line in definitions.lines().filter(|line| !line.is_empty()) {
        let unreadable = || damaged(format!("the line {} makes no sense", Shown(line)));
        match fields.split(line).ok_or_else(unreadable)? {
            LINE if decoder.group.is_some() => decoder.line(&mut fields)?,
            RULE => decoder.rule(&mut fields, rows.next().flatten().ok_or_else(mismatch)?)?,
            GROUP => decoder.group(&mut fields)?,
            CRITERION => decoder.criterion(&mut fields)?,
            CONCEPT => decoder.concept(&mut fields)?,
            FACT => decoder.fact(&mut fields)?,
            SHEET => decoder.sheet = fields.title.as_ref().into(),
            VERB => decoder.verb(&mut fields)?,
            ACTOR => decoder.actor(&mut fields)?,
            other => {
                let Decoder { parser, database, .. } = &mut decoder;
                let is_read = patches::stored::read(other, &mut fields, &mut database.renames)?
                    || mind::stored::read(other, &mut fields, parser, &mut database.mind)?
                    || social::stored::read(other, &mut fields, parser, &mut database.social)?
                    || story::stored::read(other, &mut fields, parser, &mut database.story)?
                    || performer::stored::read(
                        other,
                        &mut fields,
                        parser,
                        &mut database.behaviours,
                    )?;
                is_read.then_some(()).ok_or_else(unreadable)?;
            }
        }
        decoder.parser.take_error().map_or(Ok(()), Err)?;
        if !fields.are_all_taken() {
            return Err(unreadable());
        }
    }
    rows.next().map_or(Ok(()), |_| Err(mismatch()))?;
    decoder.close_group();
    check(&decoder.database)?;
    Ok(decoder.database)
}

fn name(text: &str) -> Result<Name, Fault> {
    syntax::name(text, Spaces::Refused)
}

impl<'a> Decoder<'a> {
    /// `None` if the field is absent.
    fn parse<T>(
        &mut self,
        fields: &mut Fields,
        column: Column,
        parse: impl FnOnce(&mut Parser, &str) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        fields.parse(column, &mut self.parser, parse)
    }

    fn effects(&mut self, fields: &mut Fields) -> Result<Effects, Fault> {
        let verbs = &self.database.verbs;
        let effects =
            fields.parse(Column::Effects, &mut self.parser, |it, text| it.effects(text, verbs));
        Ok(effects?.unwrap_or_default())
    }

    fn verb(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let parameters =
            self.parse(fields, Column::Arguments, Parser::parameters)?.unwrap_or_default();
        self.database.verbs.push(Verb { name: name(&fields.title)?, parameters });
        Ok(())
    }

    fn actor(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let mind = mind::stored::read_temperament(fields, &mut self.parser)?;
        let story = story::stored::read_remains(fields, &mut self.parser)?;
        self.database.actors.push(Character {
            name: syntax::spaced_name(&fields.title)?,
            mind,
            story,
        });
        Ok(())
    }

    fn fact(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let kind = self.parse(fields, Column::Type, |_, text| fact_kind(text))?;
        let default =
            self.parse(fields, Column::Default, |parser, text| parser.value_of(kind, text))?;
        self.database.facts.push(Fact { name: name(&fields.title)?, kind, default });
        Ok(())
    }

    fn concept(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let timing = ConceptTiming {
            priority: self.parse(fields, Column::Priority, Parser::priority)?,
            cooldown: self.parse(fields, Column::Cooldown, Parser::seconds)?.unwrap_or_default(),
            wait: self.parse(fields, Column::Wait, Parser::seconds)?.unwrap_or_default(),
        };
        self.database.concepts.push(Concept { name: syntax::spaced_name(&fields.title)?, timing });
        Ok(())
    }

    fn criterion(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let fact = name(&fields.take(Column::Fact).unwrap_or_default())?;
        let pattern = self.parser.pattern(&fields.take(Column::Match).unwrap_or_default())?;
        let criterion = Criterion {
            name: name(&fields.title)?,
            condition: Arc::new(Condition { fact, pattern }),
            weight: self
                .parse(fields, Column::Weight, Parser::criterion_weight)?
                .unwrap_or(Score::ONE),
            optional: self.parse(fields, Column::Optional, Parser::yes_or_no)?.unwrap_or_default(),
        };
        self.database.criteria.push(criterion);
        Ok(())
    }

    fn rule(&mut self, fields: &mut Fields<'a>, row: u32) -> Result<(), Fault> {
        let flags = self.parse(fields, Column::Flags, Flags::parse)?.unwrap_or_default();
        let rule = Rule {
            name: name(&fields.title)?,
            terms: self.rule_terms(fields.take(Column::Criteria).unwrap_or_default())?,
            tier: flags.tier,
            once: flags.no_repeat,
            per_actor: flags.per_actor,
            cooldown: self.parse(fields, Column::Cooldown, Parser::span)?.unwrap_or(Span::ZERO),
            effects: self.effects(fields)?,
            groups: self.parse(fields, Column::Responses, syntax::names)?.unwrap_or_default(),
            actor_writes: self
                .parse(fields, Column::ApplyActor, Parser::writes)?
                .unwrap_or_default(),
            world_writes: self
                .parse(fields, Column::ApplyWorld, Parser::writes)?
                .unwrap_or_default(),
            extra: std::mem::take(&mut fields.extra),
            source: Source { sheet: Arc::clone(&self.sheet), row },
        };
        self.database.rules.push(Arc::new(rule));
        Ok(())
    }

    fn rule_terms(&mut self, cell: Cow<'a, str>) -> Result<Vec<Term>, Fault> {
        let terms = match cell {
            Cow::Borrowed(text) => self.parser.terms(text, &mut self.terms)?,
            Cow::Owned(text) => self.parser.terms(&text, &mut KnownTerms::default())?,
        };
        match terms.len() <= limits::TERMS_PER_RULE {
            true => Ok(terms),
            false => Err(damaged("a rule has too many terms")),
        }
    }

    fn group(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        self.close_group();
        let Flags { order, no_repeat: one_round, per_actor, .. } =
            self.parse(fields, Column::Flags, Flags::parse)?.unwrap_or_default();
        let (name, extra) = (name(&fields.title)?, std::mem::take(&mut fields.extra));
        self.group = Some(Group { name, order, one_round, per_actor, lines: Vec::new(), extra });
        Ok(())
    }

    fn close_group(&mut self) {
        if let Some(mut group) = self.group.take() {
            group.lines.reserve_exact(self.lines.len());
            group.lines.append(&mut self.lines);
            self.database.groups.push(Arc::new(group));
        }
    }

    fn line(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        let default = Line::default();
        let flags = self.parse(fields, Column::Flags, Flags::parse)?.unwrap_or_default();
        let line = Line {
            kind: self.parse(fields, Column::ResponseType, response_kind)?.unwrap_or(default.kind),
            text: std::mem::take(&mut fields.title).into_owned(),
            tier: flags.tier,
            once: flags.no_repeat,
            delay: self.parse(fields, Column::Delay, Parser::delay)?,
            odds: self.parse(fields, Column::Odds, Parser::odds)?.unwrap_or(default.odds),
            resay_delay: self
                .parse(fields, Column::ResayDelay, Parser::seconds)?
                .unwrap_or_default(),
            weight: self
                .parse(fields, Column::Weight, Parser::line_weight)?
                .unwrap_or(default.weight),
            then: self.parse(fields, Column::Then, Parser::follow_up)?.map(Arc::new),
            effects: self.effects(fields)?,
            id: fields.take(Column::Id).map(|id| Name::new(&id)),
            audio: fields.take(Column::Audio).unwrap_or_default().into_owned(),
            extra: std::mem::take(&mut fields.extra),
        };
        self.lines.push(line);
        Ok(())
    }
}

/// What a bad merge can leave behind: a name twice, or not at all.
fn check(database: &Database) -> Result<(), Fault> {
    let lines = || database.groups.iter().flat_map(|group| &group.lines);
    unique(FACT, database.facts.iter().map(|it| &it.name))?;
    unique(CONCEPT, database.concepts.iter().map(|it| &it.name))?;
    let rules = unique(RULE, database.rules.iter().map(|it| &it.name))?;
    unique(VERB, database.verbs.iter().map(|it| &it.name))?;
    unique(ACTOR, database.actors.iter().map(|it| &it.name))?;
    mind::stored::check(&database.mind)?;
    social::stored::check(&database.social)?;
    story::stored::check(database, &rules)?;
    performer::stored::check(&database.behaviours, &rules)?;
    database.effects().try_for_each(|effect| check_effect(effect, &database.verbs))?;
    unique("id", lines().filter_map(|line| line.id.as_ref()))?;
    let criteria = unique(CRITERION, database.criteria.iter().map(|it| &it.name))?;
    let groups = unique(GROUP, database.groups.iter().map(|it| &it.name))?;
    let mut checked = FxHashSet::default();
    for rule in &database.rules {
        for term in &rule.terms {
            if let Term::Named(references) = term
                && checked.insert(references.as_ptr())
            {
                expect_known(CRITERION, &criteria, references.iter().map(|it| &it.criterion))?;
            }
        }
        expect_known(GROUP, &groups, &rule.groups)?;
    }
    lines()
        .filter_map(Line::inner_group)
        .try_for_each(|name| expect_known(GROUP, &groups, [&name]))?;
    nesting_problems(&database.groups).first().map_or(Ok(()), |it| Err(damaged(it.to_string())))
}

pub(crate) fn expect_known<'a>(
    item: &str,
    known: &FxHashSet<&Name>,
    names: impl IntoIterator<Item = &'a Name>,
) -> Result<(), Fault> {
    let stranger = names.into_iter().find(|name| !known.contains(name));
    stranger
        .map_or(Ok(()), |name| Err(damaged(format!("no {item} is named {}", Shown(name.as_str())))))
}

pub(crate) fn unique<'a>(
    item: &str,
    mut names: impl Iterator<Item = &'a Name>,
) -> Result<FxHashSet<&'a Name>, Fault> {
    let mut seen = FxHashSet::with_capacity_and_hasher(names.size_hint().0, Default::default());
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(damaged(format!("the {item} {} is in it twice", Shown(name.as_str())))),
        None => Ok(seen),
    }
}
