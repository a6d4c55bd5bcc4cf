//! The rules sheet. A rule lists groups of responses, or has responses on its own rows.

use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::{
    Comparison, Condition, Database, Effects, Extra, Listed, NameKind, Operand, Pattern, Rule,
    Source, Term, Test,
};
use grs_core::{Name, Span, Value, limits};
use rustc_hash::FxHashSet;

use super::flags::{self, Flags, Owner};
use super::responses::{
    self, GROUP_KEYWORD, OF_RESPONSE, check_row_without_response, response_cell,
};
use super::{criteria, line_rows};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    COOLDOWN, CellType, Choices, Column, EFFECTS, Evidence, FLAGS, NAME, Recognition, SheetSpec,
    WAS,
};
use crate::syntax::{self, KnownTerms, Parser};
use crate::table::{Block, Cells, Record, Sheet};

pub(crate) const RULE_KEYWORD: &str = "rule";
/// Names the sheet that the rules below it came from.
const SHEET_KEYWORD: &str = "sheet";

const EVERYONE: [&str; 7] = ["anyone", "anybody", "everyone", "everybody", "any", "all", "*"];
const FOR_A_HEADING: &str = "if the row is a heading, move its text to a `notes` column";

pub(crate) const WHO: &Column =
    &Column::new("who", CellType::Name, "Who may say it. Blank is anyone; Em|Bo is either.")
        .with_synonyms(&["speaker", "actor", "character"])
        .with_evidence(Evidence::Strong)
        .with_width(9);

pub(crate) const CONCEPT: &Column =
    &Column::new("concept", CellType::Notation, "What has happened, such as hit.")
        .with_choices(Choices::NamesOf("concepts"))
        .with_synonyms(&["event"])
        .with_evidence(Evidence::Strong);

pub(crate) const CRITERIA: &Column = &Column::new(
    "criteria",
    CellType::Notation,
    "What must be true, with spaces between: Hurt !Met health<30 map=\"old town\". The rule \
     that tests the most wins.",
)
.with_choices(Choices::NamesOf("criteria"))
.with_synonyms(&["condition", "conditions", "if"])
.with_evidence(Evidence::Strong)
.with_width(18);

pub(crate) const RESPONSES: &Column = &Column::new(
    "responses",
    CellType::Notation,
    "Groups from the responses tab, in place of lines on this one.",
)
.with_choices(Choices::NamesOf("responses"))
.with_evidence(Evidence::Strong);

pub(crate) const APPLY_ACTOR: &Column = &Column::new(
    "applyactor",
    CellType::Notation,
    "Facts for the speaker to remember: met:1, seen:++1, or alert:1:30 for 30 seconds.",
)
.with_evidence(Evidence::Strong);

pub(crate) const APPLY_WORLD: &Column = &Column::new(
    "applyworld",
    CellType::Notation,
    "Facts for everyone to remember, written like applyactor.",
)
.with_evidence(Evidence::Strong);

/// The columns that only a rule's named row may fill.
pub(crate) const OF_RULE: &[&Column] =
    &[WHO, CONCEPT, CRITERIA, RESPONSES, APPLY_ACTOR, APPLY_WORLD, COOLDOWN];

const RULE_NAME: &Column = &NAME.with_note(
    "Names the rule, with no spaces. Rows below with no name are more lines for it. A # before \
     the name switches it off.",
);

const RULE_FLAGS: &Column = &FLAGS
    .with_note(
        "norepeat: only once. first or last: before or after all other rules. On a row with no \
         name, they are that line's.",
    )
    .with_choices(Choices::Words(&["norepeat", "first", "last", "norepeat peractor"]));

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "rules",
    item: "rule",
    columns: &[&[RULE_NAME], OF_RULE, OF_RESPONSE, &[RULE_FLAGS, EFFECTS, WAS]],
    key_if_nameless: Some(CONCEPT),
    recognition: Recognition::BestFit,
    near_miss_help: Some("head its columns `name`, `who`, `concept`, `criteria` and `response`"),
    stands_alone: true,
    saved_as: Some(NameKind::Rule),
    ..SheetSpec::DEFAULT
};

/// Reads the columns that mean the same in a sheet and in the stored text. The caller adds the
/// rest.
fn rule(name: Name, cells: &mut impl Cells, flags: Flags, source: Source) -> Rule {
    Rule {
        name,
        tier: flags.tier,
        once: flags.no_repeat,
        per_actor: flags.per_actor,
        cooldown: cells.get(COOLDOWN, Parser::span).unwrap_or(Span::ZERO),
        actor_writes: cells.get(APPLY_ACTOR, Parser::writes).unwrap_or_default(),
        world_writes: cells.get(APPLY_WORLD, Parser::writes).unwrap_or_default(),
        terms: Vec::new(),
        groups: Vec::new(),
        effects: Effects::default(),
        extra: Extra::default(),
        source,
    }
}

fn encode_rule(rule: &Rule, out: &mut Writer) {
    let Rule { tier, once: no_repeat, per_actor, .. } = *rule;
    out.start(RULE_KEYWORD, rule.name.as_str());
    out.cell(CRITERIA, Listed(&rule.terms, " "));
    out.cell(FLAGS, Flags { tier, no_repeat, per_actor, ..Flags::default() }.text());
    out.cell(RESPONSES, Listed(&rule.groups, " "));
    out.cell(APPLY_ACTOR, Listed(&rule.actor_writes, " "));
    out.cell(APPLY_WORLD, Listed(&rule.world_writes, " "));
    out.unless(COOLDOWN, rule.cooldown, Span::ZERO);
    out.cell(EFFECTS, Listed(&rule.effects, "; "));
    out.extra(&rule.extra);
}

pub(crate) struct Rules;

impl SheetImport for Rules {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let row = block.head;
        let parse = |text: &str| {
            let is_heading = row.filled_columns().count() == 1;
            syntax::word(text).map_err(|it| if is_heading { it.help(FOR_A_HEADING) } else { it })
        };
        let Some(name) = draft.define(row, report, parse) else { return };
        match block.tail.iter().any(|row| row.key().is_some()) {
            true => {
                line_rows::add_rule_of_lines(draft, name, &Vec::from_iter(block.rows()), report)
            }
            false => add_rule(draft, name, block, report),
        }
    }

    fn read_sheet<'a>(&self, draft: &mut Draft<'a>, sheet: &'a Sheet, report: &mut Report) {
        let mut blocks = if sheet.is_nameless() { Vec::new() } else { sheet.blocks(report) };
        blocks.dedup_by(|block, above| {
            let repeats = line_rows::repeats(block, above);
            above.tail.extend(block.rows().take_while(|_| repeats));
            repeats
        });
        blocks.iter().for_each(|block| self.read(draft, block, report));
    }

    fn finish(&self, draft: &mut Draft, report: &mut Report) {
        line_rows::read_nameless(draft, report);
    }

    fn sort(&self, database: &mut Database) {
        database.rules.sort_by(|a, b| (&a.source.sheet, &a.name).cmp(&(&b.source.sheet, &b.name)));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[RULE_KEYWORD, SHEET_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for rules in database.rules.chunk_by(|a, b| a.source.sheet == b.source.sheet) {
            out.start(SHEET_KEYWORD, &rules[0].source.sheet);
            rules.iter().for_each(|rule| encode_rule(rule, out));
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        if keyword == SHEET_KEYWORD {
            line.sheet = line.title().into();
            return Ok(());
        }
        let source = Source { sheet: Arc::clone(&line.sheet), row: line.next_row_number()? };
        let flags = line.get(FLAGS, Flags::parse).unwrap_or_default();
        let mut rule = rule(line.name()?, line, flags, source);
        rule.terms = match line.fields.take(CRITERIA).unwrap_or_default() {
            Cow::Borrowed(text) => line.parser.terms(text, &mut line.known_terms, |_| true)?,
            Cow::Owned(text) => line.parser.terms(&text, &mut KnownTerms::default(), |_| true)?,
        };
        if rule.terms.len() > limits::TERMS_PER_RULE {
            return Err(damaged("a rule has too many terms"));
        }
        rule.groups = line.get(RESPONSES, syntax::names).unwrap_or_default();
        (rule.effects, rule.extra) = (line.effects(), line.extra());
        line.database.rules.push(Arc::new(rule));
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        let criteria = FxHashSet::from_iter(database.criteria.iter().map(|it| &it.name));
        // Many rules share one term, which is checked once.
        let mut checked = FxHashSet::default();
        for rule in &database.rules {
            for term in &rule.terms {
                if let Term::Named(references) = term
                    && checked.insert(references.as_ptr())
                {
                    let names = references.iter().map(|it| &it.criterion);
                    expect_known(criteria::KEYWORD, &criteria, names)?;
                }
            }
            expect_known(GROUP_KEYWORD, &defined.groups, &rule.groups)?;
        }
        Ok(())
    }
}

/// Adds the rule on a block's first row. The rows below it are more lines.
pub(super) fn add_rule<'a>(
    draft: &mut Draft<'a>,
    name: Name,
    block: &Block<'a>,
    report: &mut Report,
) {
    let row = block.head;
    refuse_misplaced_cells(block, report);
    let rule = Rule {
        groups: groups_of(draft, &name, block, report),
        extra: if response_cell(row).is_some() { Extra::default() } else { row.extra() },
        ..read_rule(draft, name, Vec::new(), row, report)
    };
    warn_of_likely_mistakes(row, report);
    draft.database.rules.push(Arc::new(rule));
    draft.rule_rows.push(row);
}

fn refuse_misplaced_cells(block: &Block, report: &mut Report) {
    for row in &block.tail {
        if let Some(column) = row.first_filled(OF_RULE) {
            let cause = format!("`{}` belongs on a rule's named row", column.header);
            let help = "a row with no name is one more response of the rule above; name it to \
                        start a new rule";
            report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
        }
    }
}

pub(super) fn warn_of_likely_mistakes(row: Record, report: &mut Report) {
    if row.filled_columns().count() == 1 {
        let cause = match row.sheet.is_nameless() {
            true => "this row has only a concept, so its rule says nothing",
            false => "this rule has only a name, so it answers every query",
        };
        report.add(row.place(NAME), Fault::new(Code::EmptyRule, cause).help(FOR_A_HEADING));
    }
    let is_everyone = |who: &&str| EVERYONE.iter().any(|it| it.eq_ignore_ascii_case(who));
    if let Some(who) = row.text(WHO).filter(is_everyone) {
        let cause = format!("this rule is only for an actor who is named {}", Shown(who));
        let fault = Fault::new(Code::SuspectCell, cause).help("for anyone, leave the cell blank");
        report.add(row.place(WHO), fault);
    }
}

/// Reads the rule on a row, without its responses. The `implied` terms, which no cell states, come
/// before the row's own.
pub(crate) fn read_rule<'a>(
    draft: &mut Draft<'a>,
    name: Name,
    implied: Vec<Term>,
    row: Record<'a>,
    report: &mut Report,
) -> Rule {
    read_rule_of(Owner::Rule, draft, (name, implied), row, report).0
}

/// Works like [`read_rule`], for a row that may have other flags too.
pub(crate) fn read_rule_of<'a>(
    owner: Owner,
    draft: &mut Draft<'a>,
    (name, implied): (Name, Vec<Term>),
    row: Record<'a>,
    report: &mut Report,
) -> (Rule, Flags) {
    let flags = flags::read(row, owner, report);
    if flags.per_actor && !flags.no_repeat && row.text(COOLDOWN).is_none() {
        let cause = "`peractor` does nothing on a rule with neither `norepeat` nor a cooldown";
        let help = "to give each actor its own rounds, flag the group in a responses sheet";
        report.add(row.place(FLAGS), Fault::new(Code::IgnoredFlag, cause).help(help));
    }
    (read_flagged_rule(draft, name, implied, (row, flags), report), flags)
}

/// Works like [`read_rule`], for a row whose flags have been read.
pub(super) fn read_flagged_rule<'a>(
    draft: &mut Draft<'a>,
    name: Name,
    implied: Vec<Term>,
    (row, flags): (Record<'a>, Flags),
    report: &mut Report,
) -> Rule {
    let source = Source { sheet: Arc::clone(&row.sheet.title), row: row.row.number };
    Rule {
        terms: terms(draft, implied, row, report),
        effects: draft.read_effects(row, report),
        ..rule(name, &mut (row, report), flags, source)
    }
}

/// Returns the groups that a rule lists, or the one that it owns, which takes the rule's name.
fn groups_of<'a>(
    draft: &mut Draft<'a>,
    name: &Name,
    block: &Block<'a>,
    report: &mut Report,
) -> Vec<Name> {
    let head = block.head;
    let Some((row, column)) = block.rows().find_map(|row| Some((row, response_cell(row)?))) else {
        block.tail.iter().for_each(|&row| check_row_without_response(row, report));
        return head.parse(RESPONSES, report, syntax::names).unwrap_or_default();
    };
    if head.text(RESPONSES).is_some() {
        let cause = "a rule that lists `responses` cannot have a response of its own too";
        let fault = Fault::new(Code::MisplacedValue, cause);
        report.add(row.place(column), fault.help("move it to a group in a responses sheet"));
        return head.parse(RESPONSES, report, syntax::names).unwrap_or_default();
    }
    let place = head.place(NAME);
    // A rule whose own name is taken has been reported already.
    if draft.names(&SPEC).defined.get(name).is_some_and(|it| it.is_on_row_of(&place)) {
        draft.names_mut(&responses::SPEC).define(name, place, Code::DuplicateName, report);
    }
    responses::add_own_group(draft, name.clone(), block, report);
    vec![name.clone()]
}

/// Returns the term that a fact is this text.
pub(crate) fn equals(fact: &Name, text: &Name) -> Term {
    let test = Test::Compare(Comparison::Equal, Operand::Literal(Value::Text(text.clone())));
    let pattern = Pattern { sides: vec![vec![test]] };
    Term::InPlace(Condition::new(fact.clone(), pattern).into())
}

fn terms<'a>(
    draft: &mut Draft<'a>,
    mut terms: Vec<Term>,
    row: Record<'a>,
    report: &mut Report,
) -> Vec<Term> {
    for column in [CONCEPT, WHO] {
        if let Some(pattern) = row.parse(column, report, Parser::one_of_names) {
            terms.push(Term::InPlace(Condition::new(column.header.into(), pattern).into()));
        }
    }
    let mut known = std::mem::take(&mut draft.known_terms);
    let is_criterion = |name: &Name| draft.names(&criteria::SPEC).defined.contains_key(name);
    let stated = row.parse(CRITERIA, report, |it, text| it.terms(text, &mut known, is_criterion));
    draft.known_terms = known;
    let stated = stated.unwrap_or_default();
    terms.reserve_exact(stated.len());
    terms.extend(stated);
    if terms.len() > limits::TERMS_PER_RULE {
        let cause = format!("a rule may have at most {} terms", limits::TERMS_PER_RULE);
        report.add(row.place(CRITERIA), Fault::new(Code::Limit, cause));
        terms.clear();
    }
    terms
}

/// Returns the column that one of a rule's terms came from.
pub(crate) fn column_of(term: &Term, rule: &Rule, row: Record) -> &'static Column {
    let implied = row.sheet.kind.spec.implied_terms.iter().copied();
    let short = [CONCEPT, WHO].into_iter().filter(|&it| row.text(it).is_some());
    let own = implied.chain(short).zip(&rule.terms).find(|&(_, own)| std::ptr::eq(own, term));
    own.map_or(CRITERIA, |(column, _)| column)
}
