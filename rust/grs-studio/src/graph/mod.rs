//! Draws each npc's talk and each quest as a graph: a box for each node or stage, and a label on
//! each way between them.

mod layout;
mod quests;
mod talks;

use grs_core::database::{Listed, Rule, Source};
use grs_core::{Name, pacing};
pub use layout::{Graph, Shape, ShapeKind};

use crate::library::{FolderDatabase, Library};
use crate::view::{Link, Listing, Mark, Row, Span, Tone, Words};
use crate::wording::counted;

const TALK: &str = "talk:";
const QUEST: &str = "quest:";

/// A box with the ways out of it, before it has a position.
struct Vertex {
    kind: ShapeKind,
    /// The first text is the title.
    texts: Vec<Span>,
    /// The rules of the rows that the box shows.
    rules: Vec<Name>,
    ways: Vec<Way>,
}

struct Way {
    texts: Vec<Span>,
    /// The index of the vertex that the way leads to. With none, the last text says where it ends.
    to: Option<usize>,
    /// The row's rule, by which a graph is asked to show the way.
    rule: Option<Name>,
}

/// Makes the texts of one database's rows.
struct Cells<'a> {
    library: &'a Library,
    db: &'a FolderDatabase,
}

impl<'a> Cells<'a> {
    fn rule(&self, name: &Name) -> Option<&'a Rule> {
        self.library.rule(name)?.rule.as_deref()
    }

    /// Returns the text of a rule's first line, or with `part` 1 of an option's reply.
    fn text(&self, rule: &Name, part: usize) -> Option<String> {
        let group = &self.library.groups[*self.library.rule(rule)?.groups.get(part)?].group;
        Some(pacing::without_tags(&group.lines.first()?.text).into_owned())
            .filter(|it| !it.is_empty())
    }

    /// Links to the first of these columns that the row's sheet has.
    fn link(&self, source: &Source, headers: &[&str]) -> Link {
        self.db.cell_link(source, headers)
    }

    fn condition(
        &self,
        rule: &Rule,
        terms: &[grs_core::database::Term],
        header: &str,
    ) -> Option<Span> {
        let text = Tone::Doubtful.of(format!("if {}", Listed(terms, " ")));
        (!terms.is_empty()).then(|| text.to(self.link(&rule.source, &[header])))
    }

    fn changes(&self, rule: &Rule) -> Vec<Span> {
        let cells = [
            ("applyactor", Listed(&rule.actor_writes, " ").to_string()),
            ("applyworld", Listed(&rule.world_writes, " ").to_string()),
            ("effects", Listed(&rule.effects, "; ").to_string()),
        ];
        let filled = cells.into_iter().filter(|(_, text)| !text.is_empty());
        filled
            .map(|(header, text)| Tone::Good.of(text).to(self.link(&rule.source, &[header])))
            .collect()
    }
}

pub fn key_of_talk(npc: &Name) -> String {
    format!("{TALK}{npc}")
}

pub fn key_of_quest(quest: &Name) -> String {
    format!("{QUEST}{quest}")
}

/// Lists the talks and the quests. Pass a row's key to [`graph`].
pub fn list(library: &Library, search: &str, limit: usize) -> Listing {
    let stories = || library.databases.iter().map(|it| &it.database.story);
    let talks = stories().flat_map(|it| &it.dialogs);
    let talks = talks
        .map(|it| (key_of_talk(&it.npc), Mark::Speech, &it.npc, counted(it.nodes.len(), "node")));
    let quests = stories().flat_map(|it| &it.quests);
    let quests = quests.map(|it| {
        (key_of_quest(&it.name), Mark::Winner, &it.name, counted(it.stages.len(), "stage"))
    });
    let rows = talks.chain(quests).map(|(key, mark, name, size)| {
        Row::new(key, mark, [Tone::Plain.of(name), Tone::Faint.of(size)])
    });
    let (words, mut seen) = (Words::new(search), rustc_hash::FxHashSet::default());
    Listing::of(
        rows.filter(|row| words.are_in_cells(&row.cells) && seen.insert(row.key.clone())),
        limit,
        |row| row,
    )
}

/// Lays out the graph with this key. A later database's talk or quest replaces an earlier one's.
pub fn graph(library: &Library, key: &str) -> Option<Graph> {
    let [npc, quest] = [TALK, QUEST].map(|prefix| key.strip_prefix(prefix).map(Name::new));
    library.databases.iter().rev().find_map(|db| {
        let (cells, story) = (Cells { library, db }, &db.database.story);
        let talk = story
            .dialogs
            .iter()
            .find(|it| Some(&it.npc) == npc.as_ref())
            .map(|it| cells.of_talk(it));
        let quest = || {
            story
                .quests
                .iter()
                .find(|it| Some(&it.name) == quest.as_ref())
                .map(|it| cells.of_quest(it))
        };
        talk.or_else(quest).map(layout::arrange)
    })
}

/// Returns the key of the graph that shows a rule, if it is a row of a talk or of a quest.
pub fn key_for_rule(library: &Library, rule: &Name) -> Option<String> {
    let story = &library.databases[library.rule(rule)?.db].database.story;
    let talk = story
        .dialogs
        .iter()
        .find(|it| it.steps().any(|step| step.rule == *rule || step.locked.as_ref() == Some(rule)));
    let has_it = |stage: &grs_core::database::story::Stage| {
        stage.journal.as_ref() == Some(rule) || stage.exits.iter().any(|it| it.rule == *rule)
    };
    let quest = || {
        story
            .quests
            .iter()
            .find(|it| it.title.as_ref() == Some(rule) || it.stages.iter().any(has_it))
    };
    talk.map(|it| key_of_talk(&it.npc)).or_else(|| Some(key_of_quest(&quest()?.name)))
}
