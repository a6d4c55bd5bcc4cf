//! The Mind layer's columns of the actors sheet.

use grs_core::Name;
use grs_core::database::Character;
use grs_core::database::mind::Temperament;
use grs_mind::MOODS;

use crate::codec::{Decoder, Writer};
use crate::declaration::ActorColumns;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{CellType, Column};
use crate::syntax::{self, Parser};
use crate::syntax::{amounts_text, pair, split_list};
use crate::table::{Cells, Record};

const MOOD: &Column =
    &Column::new("mood", CellType::Number, "The mood at the start, from 0 to 100. Blank is 50.");

pub(super) const LIKES: &Column =
    &Column::new("likes", CellType::Notation, "How each tag moves the mood: cat:10 rude:-20.");

const FACES: &Column = &Column::new(
    "faces",
    CellType::Notation,
    "Each face with the mood that it starts at: sad:0 calm:30 glad:70.",
);

fn temperament(cells: &mut impl Cells) -> Temperament {
    Temperament {
        mood: cells.get(MOOD, mood),
        likes: cells.get(LIKES, likes).unwrap_or_default(),
        faces: cells.get(FACES, faces).unwrap_or_default(),
    }
}

pub(super) struct TemperamentColumns;

impl ActorColumns for TemperamentColumns {
    fn columns(&self) -> &'static [&'static Column] {
        &[MOOD, LIKES, FACES]
    }

    fn read<'a>(
        &self,
        actor: &mut Character,
        _: &mut Draft<'a>,
        row: Record<'a>,
        report: &mut Report,
    ) {
        actor.mind = temperament(&mut (row, report));
    }

    fn encode(&self, actor: &Character, out: &mut Writer) {
        out.optional(MOOD, actor.mind.mood);
        out.cell(LIKES, amounts_text(&actor.mind.likes));
        out.cell(FACES, amounts_text(&actor.mind.faces));
    }

    fn decode(&self, actor: &mut Character, line: &mut Decoder) {
        actor.mind = temperament(line);
    }
}

fn mood(parser: &mut Parser, text: &str) -> Result<f64, Fault> {
    parser.number_as(text, "a mood from 0 to 100", |it| MOODS.contains(&it).then_some(it))
}

fn likes(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    let in_range = |like: f64| (like.abs() <= 1000.0).then_some(like);
    parser.amounts(
        text,
        "write `cat:10 rude:-20`, with spaces only between tags",
        |parser, like| parser.number_as(like, "a number from -1000 to 1000", in_range),
    )
}

/// Parses faces with the mood that each starts at. Faces with no numbers get equal bands.
fn faces(parser: &mut Parser, text: &str) -> Result<Vec<(Name, f64)>, Fault> {
    if !text.contains([':', '=']) {
        let names = syntax::names(parser, text)?;
        let count = names.len() as f64;
        let start = |place: u32| MOODS.end() * f64::from(place) / count;
        return Ok(names.into_iter().zip((0..).map(start)).collect());
    }
    let mut faces = parser.each(split_list(text), |parser, item| {
        let help = "write `sad:0 calm:30 glad:70`, or only the names, for equal bands";
        let (face, start) = pair(item, help)?;
        Ok((face, mood(parser, start)?))
    });
    faces.sort_by(|a, b| a.1.total_cmp(&b.1));
    match faces.windows(2).find(|pair| pair[0].1 == pair[1].1) {
        Some([(first, start), (second, _)]) => {
            let (first, second) = (Shown(first.as_str()), Shown(second.as_str()));
            Err(Fault::new(
                Code::BadList,
                format!("{first} and {second} both start at the mood {start}"),
            ))
        }
        _ => Ok(faces),
    }
}
