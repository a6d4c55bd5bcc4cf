//! The lexicon sheet: the words by which each tag is found in typed text.

use grs_core::Name;
use grs_core::database::Database;
use grs_core::database::mind::{Tag, Word};
use grs_mind::names::{ACROSTIC, ANSWER, BUILT_IN_TAGS};
use grs_mind::{Limits, normalize};

use super::matching;
use crate::codec::{Decoder, Defined, Writer, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Choices, Column, Naming, Recognition, SheetSpec, WAS,
};
use crate::sheets::{criteria, responses};
use crate::syntax::unquoted;
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells};

const TAG_KEYWORD: &str = "tag";
/// Starts a word of the tag above.
const WORD_KEYWORD: &str = "word";

const TAG: &Column = &Column::new(
    "tag",
    CellType::Notation,
    "What the words mean, such as greeting. Blank goes on with the tag above.",
);

const WORD: &Column = &Column::new(
    "word",
    CellType::Notation,
    "Words or phrases, with | between: hi|hello|good morning.",
)
.with_aliases(&["words"]);

const WEIGHT: &Column =
    &responses::WEIGHT.with_note("How sure the tag is if this word is found, up to 1. Blank is 1.");

const MATCH: &Column = &criteria::MATCH
    .with_note("Blank finds the whole word. Add part, endings or typos to find more, or negates for a word such as not.")
    .with_choices(Choices::Words(&matching::KEYWORDS))
    .per_row();

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "lexicon",
    item: "tag",
    key: TAG,
    columns: &[&[TAG, WORD, WEIGHT, MATCH, WAS]],
    required: &[TAG, WORD],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "tag",
        code: Code::UnknownTag,
        help: "give it a row in a lexicon sheet; if the game supplies the tag, the row needs no word",
    }),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let count = header.count(&[TAG, WORD]);
    (count > 0 && header.is_shown_by(true, count == 2)).then_some(Certainty::Likely)
}

/// Reads what a row says of each of its words, and returns a word that lacks only its text.
fn word_settings(cells: &mut impl Cells, language: &str) -> Word {
    Word {
        text: "".into(),
        weight: cells.get(WEIGHT, weight).unwrap_or(1.0),
        matching: cells
            .get(MATCH, |parser, text| matching::parse(parser, text, language))
            .unwrap_or_default(),
    }
}

pub(super) struct Lexicon;

impl SheetImport for Lexicon {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some((name, index)) = draft.define_or_continue(block.head, report, tag) else { return };
        let (language, tags) = (draft.language(), &mut draft.database.mind.tags);
        if index == tags.len() {
            tags.push(Tag { name, words: Vec::new() });
        }
        for row in block.rows() {
            let settings = word_settings(&mut (row, &mut *report), language);
            let texts = row.parse(WORD, report, words).unwrap_or_default();
            if let Some(fault) = matching::unused_typos(&settings.matching, &texts) {
                report.add(row.place(MATCH), fault);
            }
            let words = texts.into_iter().map(|text| Word { text, ..settings.clone() });
            tags[index].words.extend(words);
        }
    }

    fn sort(&self, database: &mut Database) {
        let tags = &mut database.mind.tags;
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        tags.iter_mut().for_each(|tag| tag.words.sort_by(|a, b| a.text.cmp(&b.text)));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[TAG_KEYWORD, WORD_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for tag in &database.mind.tags {
            out.start(TAG_KEYWORD, tag.name.as_str());
            for word in &tag.words {
                out.start(WORD_KEYWORD, word.text.as_str());
                out.unless(WEIGHT, word.weight, 1.0);
                out.cell(MATCH, matching::text(&word.matching));
            }
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        if keyword == TAG_KEYWORD {
            line.database.mind.tags.push(Tag { name: tag(line.title())?, words: Vec::new() });
            return Ok(());
        }
        let word = Word { text: word(line.title())?, ..word_settings(line, "") };
        let Some(tag) = line.database.mind.tags.last_mut() else { return Err(line.unreadable()) };
        tag.words.push(word);
        Ok(())
    }

    fn verify(&self, database: &Database, _: &Defined) -> Result<(), Fault> {
        unique(TAG_KEYWORD, database.mind.tags.iter().map(|it| &it.name)).map(drop)
    }
}

fn tag(text: &str) -> Result<Name, Fault> {
    let tag = syntax::word(text)?;
    let is_taken = BUILT_IN_TAGS.contains(&tag.folded())
        || tag == *ANSWER
        || tag.folded().starts_with(ACROSTIC);
    match is_taken {
        true => {
            Err(Fault::new(Code::BadName, format!("GRS itself gives {} a meaning", Shown(text)))
                .help("choose another name for the tag"))
        }
        false => Ok(tag),
    }
}

fn words(parser: &mut Parser, text: &str) -> Result<Vec<Name>, Fault> {
    let items = text.split(['|', '｜', '\n']).map(str::trim).filter(|item| !item.is_empty());
    if text.contains([',', ';', '、', '，']) {
        let cause = format!("{} is one phrase, since punctuation does not count", Shown(text));
        let help = "put `|` between words that each count, or leave the punctuation out";
        parser.note(Fault::new(Code::SuspectCell, cause).help(help));
    }
    if text.contains('*') {
        let fault =
            Fault::new(Code::SuspectCell, format!("the `*` in {} is no wildcard", Shown(text)));
        parser.note(
            fault.help(
                "to find the word inside longer ones, write `part` or `endings` under `match`",
            ),
        );
    }
    Ok(parser.each(items, |_, item| word(&unquoted(item).unwrap_or_else(|| item.to_owned()))))
}

fn word(text: &str) -> Result<Name, Fault> {
    let most = Limits::default().characters;
    if text.chars().nth(most).is_some() {
        return Err(Fault::new(Code::Limit, format!("a word may have at most {most} characters")));
    }
    if normalize(text).is_empty() {
        let cause =
            format!("{} can never be found, since only letters and digits count", Shown(text));
        return Err(Fault::new(Code::BadWord, cause)
            .help("text with no letters or digits has the tag `empty`"));
    }
    Ok(Name::new(text))
}

fn weight(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.fraction(text, "a weight above 0 and up to 1", |it| it > 0.0 && it <= 1.0)
}
