//! Its definitions in a database's text.

use grs_core::database::Listed;
use grs_core::database::mind::{MindSheets, Question, Tag, Temperament, Word};

use super::cells;
use crate::column::Column;
use crate::diagnostic::Fault;
use crate::stored::{Fields, Writer, damaged, unique};
use crate::syntax::{self, Parser, Spaces};

const TAG: &str = "tag";
/// Of the tag above.
const WORD: &str = "word";
const QUESTION: &str = "question";

/// Row order means nothing.
pub(crate) fn sort(sheets: &mut MindSheets) {
    sheets.tags.sort_by(|a, b| a.name.cmp(&b.name));
    sheets.tags.iter_mut().for_each(|tag| tag.words.sort_by(|a, b| a.text.cmp(&b.text)));
    sheets.questions.sort_by(|a, b| a.name.cmp(&b.name));
}

pub(crate) fn write(sheets: &MindSheets, out: &mut Writer) {
    for tag in &sheets.tags {
        out.start(TAG, tag.name.as_str());
        for word in &tag.words {
            out.start(WORD, word.text.as_str());
            out.unless(Column::Weight, word.weight, 1.0);
            out.optional(Column::Match, word.is_part.then_some(cells::PART));
        }
    }
    for question in &sheets.questions {
        out.start(QUESTION, question.name.as_str());
        out.cell(Column::Expect, Listed(&question.expects, " "));
        out.cell(Column::Turns, question.turns);
    }
}

pub(crate) fn write_temperament(temperament: &Temperament, out: &mut Writer) {
    out.optional(Column::Mood, temperament.mood);
    out.cell(Column::Likes, syntax::amounts_text(&temperament.likes));
    out.cell(Column::Faces, syntax::amounts_text(&temperament.faces));
}

/// Returns whether the line is one of this layer's.
pub(crate) fn read(
    keyword: &str,
    fields: &mut Fields,
    parser: &mut Parser,
    sheets: &mut MindSheets,
) -> Result<bool, Fault> {
    match (keyword, sheets.tags.last_mut()) {
        (TAG, _) => sheets.tags.push(Tag { name: cells::tag(&fields.title)?, words: Vec::new() }),
        (WORD, Some(tag)) => tag.words.push(Word {
            text: cells::word(&fields.title)?,
            weight: fields.parse(Column::Weight, parser, cells::weight)?.unwrap_or(1.0),
            is_part: fields.parse(Column::Match, parser, cells::is_part)?.unwrap_or_default(),
        }),
        (QUESTION, _) => sheets.questions.push(Question {
            name: syntax::name(&fields.title, Spaces::Refused)?,
            expects: fields.parse(Column::Expect, parser, syntax::names)?.unwrap_or_default(),
            turns: fields
                .parse(Column::Turns, parser, Parser::turns)?
                .ok_or_else(|| damaged("a question has no turns"))?,
        }),
        _ => return Ok(false),
    }
    Ok(true)
}

pub(crate) fn read_temperament(
    fields: &mut Fields,
    parser: &mut Parser,
) -> Result<Temperament, Fault> {
    Ok(Temperament {
        mood: fields.parse(Column::Mood, parser, cells::mood)?,
        likes: fields.parse(Column::Likes, parser, cells::likes)?.unwrap_or_default(),
        faces: fields.parse(Column::Faces, parser, cells::faces)?.unwrap_or_default(),
    })
}

pub(crate) fn check(sheets: &MindSheets) -> Result<(), Fault> {
    unique(TAG, sheets.tags.iter().map(|it| &it.name))?;
    unique(QUESTION, sheets.questions.iter().map(|it| &it.name)).map(drop)
}
