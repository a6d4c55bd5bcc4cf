//! The Feelings view shows a list of characters, a graph of feelings, and the reasons for each.

use grs_core::Name;
use grs_core::database::Listed;
use grs_social::Why;
use grs_social::names::EMOTIONS;
use serde::Serialize;

use super::Log;
use super::web::{Character, FeelingsReport};
use crate::view::{Link, Listing, Mark, Paragraph, Row, Span, Tone, Words};
use crate::wording::{clock, number};

/// The key of the row "Everyone". No name in a sheet can hold this character.
pub const EVERYONE: &str = "|";

#[derive(Debug, Default, Serialize)]
pub struct Graph {
    /// Whether the first node belongs in the middle.
    pub has_centre: bool,
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// An edge from each member to its parent, as indices into `nodes`.
    pub memberships: Vec<[usize; 2]>,
    pub remark: String,
}

#[derive(Debug, Serialize)]
pub struct Node {
    pub name: Name,
    pub title: Span,
    pub has_members: bool,
}

#[derive(Debug, Serialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: Span,
    /// The strength of the feeling, from 0 to 1.
    pub strength: f64,
    pub is_inherited: bool,
}

fn amount(number: f64) -> Span {
    let tone = if number > 0.0 {
        Tone::Good
    } else if number < 0.0 {
        Tone::Bad
    } else {
        Tone::Faint
    };
    tone.of(Why::signed(number))
}

impl Log {
    pub fn characters(&self, search: &str, limit: usize) -> Listing {
        let words = Words::new(search);
        let listed = self.web.iter().flat_map(|web| &web.listed);
        let rows = listed.map(|(name, parents)| {
            Row::new(
                name,
                Mark::Actor,
                [Tone::Plain.of(name), Tone::Faint.of(Listed(parents, ", "))],
            )
        });
        let everyone = Row::new(EVERYONE, Mark::World, [Tone::Plain.of("Everyone")]);
        let rows = [everyone].into_iter().chain(rows.filter(|row| words.are_in_cells(&row.cells)));
        Listing::of(rows, limit, |row| row)
    }

    /// Returns the feelings around `centre`, or `None` until the game has sent them.
    fn web_around(&self, centre: &str) -> Option<&FeelingsReport> {
        self.web.as_ref().filter(|web| web.centre == centre)
    }

    pub fn feelings(&self, centre: &str) -> Option<Graph> {
        let web = self.web_around(centre)?;
        let place = |name: &Name| web.drawn.iter().position(|it| it.name == *name);
        let node = |it: &Character| Node {
            name: it.name.clone(),
            title: Tone::Plain.of(&it.name),
            has_members: it.has_members,
        };
        let arrows = web.feelings.iter().filter_map(|why| {
            let (from, to) = (place(&why.judge)?, place(&why.subject)?);
            let (label, is_inherited) = (amount(why.affinity.round()), why.inheritance().is_some());
            Some(Arrow { from, to, label, strength: why.affinity.abs() / 100.0, is_inherited })
        });
        let has_centre = web.focus().is_some();
        let memberships = web.drawn.iter().enumerate().flat_map(|(member, it)| {
            it.parents.iter().filter_map(place).map(move |parent| [member, parent])
        });
        let remark = match web.total {
            0 => "The game has loaded no factions sheet.".to_owned(),
            total if total > web.drawn.len() && !has_centre => {
                format!("The {} of {} with the strongest feelings.", web.drawn.len(), number(total))
            }
            _ => String::new(),
        };
        Some(Graph {
            has_centre,
            nodes: web.drawn.iter().map(node).collect(),
            arrows: arrows.collect(),
            memberships: memberships.filter(|ends| !has_centre || ends.contains(&0)).collect(),
            remark,
        })
    }

    /// Explains what `judge` feels about `subject` if that feeling is drawn, and otherwise
    /// describes the whole graph.
    pub fn reasons(&self, centre: &str, judge: &str, subject: &str) -> Vec<Paragraph> {
        let Some(web) = self.web_around(centre).filter(|web| web.total > 0) else {
            return Vec::new();
        };
        let (judge, subject) = (Name::new(judge), Name::new(subject));
        match web.feelings.iter().find(|why| why.judge == judge && why.subject == subject) {
            Some(why) => feeling_details(why),
            None => web
                .focus()
                .map(character_summary)
                .into_iter()
                .flatten()
                .chain(web.index())
                .collect(),
        }
    }
}

impl FeelingsReport {
    fn focus(&self) -> Option<&Character> {
        self.drawn.first().filter(|first| first.name == Name::new(&self.centre))
    }

    /// Lists each arrow as a link, since arrows may be too close together to click.
    fn index(&self) -> Vec<Paragraph> {
        let advice = match self.feelings.is_empty() {
            true => "No feelings yet.",
            false => {
                "Choose a feeling to see why. A dashed arrow is inherited, and a dotted line leads to a parent."
            }
        };
        let feelings = self.feelings.iter().map(|why| {
            let link = Link::Feeling { judge: why.judge.clone(), subject: why.subject.clone() };
            let pair = Tone::Faint.of(format!("{} about {}", why.judge, why.subject)).to(link);
            Paragraph::of([pair, Tone::Plain.of("  "), amount(why.affinity)])
        });
        [Paragraph::from(Tone::Faint.of(advice)).apart()].into_iter().chain(feelings).collect()
    }
}

fn character_summary(it: &Character) -> Vec<Paragraph> {
    let kin = (!it.parents.is_empty())
        .then(|| Tone::Faint.of(format!("  in {}", Listed(&it.parents, ", "))));
    let emotion =
        EMOTIONS.iter().zip(it.emotion).map(|(part, it)| format!("{part} {}", Why::signed(it)));
    let mut paragraphs = vec![
        Paragraph::of([Tone::Title.of(&it.name)].into_iter().chain(kin)),
        Tone::Plain.of(Vec::from_iter(emotion).join(", ")).into(),
    ];
    paragraphs.extend(it.memories.iter().rev().map(|memory| {
        let when = memory.at.map(|at| format!(" at {}", clock(at))).unwrap_or_default();
        let text = format!("  {}{when}, {}", memory.deed, memory.route(&it.name));
        Paragraph::of([amount(memory.judgement), Tone::Plain.of(text)])
    }));
    paragraphs
}

fn feeling_details(why: &Why) -> Vec<Paragraph> {
    let certainty = Tone::Faint.of(format!("Certainty {}", why.certainty.round()));
    let opening = [Tone::Title.of(why.headline()), certainty].into_iter();
    let opening = opening.chain(why.inheritance().map(|line| Tone::Plain.of(line)));
    let parts = why.parts().into_iter().map(|(number, reason)| {
        Paragraph::of([amount(number), Tone::Plain.of(format!("  {reason}"))]).apart()
    });
    opening.map(Paragraph::from).chain(parts).collect()
}
