//! The former names of things, which old saves still hold.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Database, Swap};
use crate::Name;

/// The most renames that are followed from one name, so that a cycle of renames ends.
const LONGEST_CHAIN: usize = 1000;

/// What a name in a save stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameKind {
    Rule,
    Group,
    Line,
    Fact,
    Concept,
    /// An actor, an npc or a faction, since one name serves all three.
    Character,
    Question,
    Deed,
    Node,
    Item,
    Stock,
    Quest,
    Stage,
    Behaviour,
}

impl NameKind {
    pub const ALL: [Self; 14] = [
        Self::Rule,
        Self::Group,
        Self::Line,
        Self::Fact,
        Self::Concept,
        Self::Character,
        Self::Question,
        Self::Deed,
        Self::Node,
        Self::Item,
        Self::Stock,
        Self::Quest,
        Self::Stage,
        Self::Behaviour,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Group => "group",
            Self::Line => "line",
            Self::Fact => "fact",
            Self::Concept => "concept",
            Self::Character => "character",
            Self::Question => "question",
            Self::Deed => "deed",
            Self::Node => "node",
            Self::Item => "item",
            Self::Stock => "stock",
            Self::Quest => "quest",
            Self::Stage => "stage",
            Self::Behaviour => "behaviour",
        }
    }

    /// Returns the kind that owns names of this kind: an npc owns a node, and a quest owns a stage.
    pub fn owner(self) -> Option<Self> {
        match self {
            Self::Node => Some(Self::Character),
            Self::Stage => Some(Self::Quest),
            _ => None,
        }
    }
}

/// A name with its kind and its owner, which tell it from others that are spelt alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FullName {
    pub kind: NameKind,
    pub owner: Option<Name>,
    pub name: Name,
}

impl FullName {
    pub fn new(kind: NameKind, name: &Name) -> Self {
        Self { kind, owner: None, name: name.clone() }
    }

    pub fn within(kind: NameKind, owner: &Name, name: &Name) -> Self {
        Self { kind, owner: Some(owner.clone()), name: name.clone() }
    }

    pub fn renamed(&self, name: &Name) -> Self {
        Self { name: name.clone(), ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename {
    pub from: FullName,
    pub to: Name,
    /// Whether a `was` cell states the rename. If not, it comes from comparing two builds.
    pub is_stated: bool,
}

impl Database {
    /// Returns every name that the database defines and that a save can hold, except for lines.
    pub fn names(&self) -> FxHashSet<FullName> {
        use NameKind::*;
        let mut names = FxHashSet::default();
        let mut add = |kind, all: &mut dyn Iterator<Item = &Name>| {
            names.extend(all.map(|name| FullName::new(kind, name)));
        };
        add(Rule, &mut self.rules.iter().map(|it| &it.name));
        add(Group, &mut self.groups.iter().map(|it| &it.name));
        add(Fact, &mut self.facts.iter().map(|it| &it.name));
        add(Concept, &mut self.concepts.iter().map(|it| &it.name));
        add(Character, &mut self.actors.iter().map(|it| &it.name));
        add(Character, &mut self.social.factions.iter().map(|it| &it.name));
        add(Character, &mut self.story.dialogs.iter().map(|it| &it.npc));
        add(Question, &mut self.mind.questions.iter().map(|it| &it.name));
        add(Deed, &mut self.social.deeds.iter().map(|it| &it.name));
        add(Item, &mut self.story.items.iter().map(|it| &it.id));
        add(Stock, &mut self.story.stocks.iter().map(|it| &it.id));
        add(Quest, &mut self.story.quests.iter().map(|it| &it.name));
        add(Behaviour, &mut self.behaviours.iter().map(|it| &it.name));
        for dialog in &self.story.dialogs {
            names.extend(
                dialog.nodes.iter().map(|it| FullName::within(Node, &dialog.npc, &it.name)),
            );
        }
        for quest in &self.story.quests {
            names.extend(
                quest.stages.iter().map(|it| FullName::within(Stage, &quest.name, &it.name)),
            );
        }
        names
    }
}

/// Returns the prefix of the names that are generated for an npc's or a node's rows of dialog.
pub(super) fn stem(parts: &[&Name]) -> Name {
    let parts = Vec::from_iter(parts.iter().map(|part| part.as_str().trim()));
    Name::new(&parts.join(".").replace(char::is_whitespace, "_"))
}

/// Maps any former name to the present one.
#[derive(Clone, Default)]
pub struct Renames {
    names: FxHashMap<FullName, Name>,
    /// The renames again, keyed by the former name without its kind or owner.
    words: FxHashMap<Name, Name>,
    /// The renamed prefixes of rows of dialog. Rows are named after their npc and their node, and
    /// so follow a rename of either.
    stems: FxHashMap<Name, Name>,
    /// The names that would stop a rename if a database defined them.
    former: FxHashSet<FullName>,
    /// How many databases define each name and line id. It is kept from the first rename on.
    defined: Option<Arc<FxHashMap<FullName, u32>>>,
}

fn names_and_ids(database: &Database) -> FxHashSet<FullName> {
    let ids = database.groups.iter().flat_map(|group| &group.lines).flat_map(|line| &line.id);
    let mut names = database.names();
    names.extend(ids.map(|id| FullName::new(NameKind::Line, id)));
    names
}

impl Renames {
    /// Collects the databases' renames. A former name that any database still defines is not
    /// renamed.
    pub fn link(databases: &[&Database]) -> Self {
        let mut defined = FxHashMap::default();
        let all = || databases.iter().flat_map(|database| &database.renames);
        if all().next().is_none() {
            return Self::default();
        }
        for name in databases.iter().flat_map(|database| names_and_ids(database)) {
            *defined.entry(name).or_default() += 1;
        }
        Self::with_defined(databases, Arc::new(defined))
    }

    /// Follows a change of one database. `all` returns the databases as they are after it. Returns
    /// whether a name may now be renamed that was not before.
    pub(crate) fn relink<'a>(&mut self, change: Swap, all: impl Fn() -> Vec<&'a Database>) -> bool {
        let mut differs = change.both().any(|it| !it.renames.is_empty());
        let Some(mut shared) = self.defined.take() else {
            if differs {
                *self = Self::link(&all());
            }
            return differs;
        };
        let defined = Arc::make_mut(&mut shared);
        for name in change.added.into_iter().flat_map(names_and_ids) {
            differs |= self.former.contains(&name);
            *defined.entry(name).or_default() += 1;
        }
        for name in change.removed.into_iter().flat_map(names_and_ids) {
            differs |= self.former.contains(&name);
            match defined.get_mut(&name) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = defined.remove(&name),
            }
        }
        match differs {
            true => *self = Self::with_defined(&all(), shared),
            false => self.defined = Some(shared),
        }
        // A renamed prefix applies to a name once no database has that name.
        differs || change.removed.is_some()
    }

    fn with_defined(databases: &[&Database], defined: Arc<FxHashMap<FullName, u32>>) -> Self {
        let mut linked = Self { defined: Some(Arc::clone(&defined)), ..Self::default() };
        let all = || databases.iter().flat_map(|database| &database.renames);
        linked.former.extend(all().map(|it| it.from.clone()));
        // A line's key is renamed even if it is also the id of a line.
        let stops = |name: &FullName| name.kind != NameKind::Line && defined.contains_key(name);
        let valid = || all().filter(|it| !stops(&it.from));
        let plain = valid().filter(|it| it.from.owner.is_none());
        linked.names.extend(plain.map(|it| (it.from.clone(), it.to.clone())));
        for Rename { from, to, .. } in valid() {
            linked.words.insert(from.name.clone(), to.clone());
            if from.kind == NameKind::Character {
                linked.stems.insert(stem(&[&from.name]), stem(&[to]));
            }
            let Some((kind, owner)) = from.kind.owner().zip(from.owner.as_ref()) else { continue };
            let present = linked.of(kind, owner);
            let from_now = FullName::within(from.kind, &present, &from.name);
            linked.former.insert(from_now.clone());
            if !stops(&from_now) {
                linked.names.insert(from_now, to.clone());
                for npc in [owner, &present].into_iter().filter(|_| from.kind == NameKind::Node) {
                    linked.stems.insert(stem(&[npc, &from.name]), stem(&[npc, to]));
                }
            }
        }
        linked
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(crate) fn add_line(&mut self, from: &Name, to: &Name) {
        self.names.insert(FullName::new(NameKind::Line, from), to.clone());
    }

    /// Returns the present name, which is the given one unless that has been renamed.
    pub fn of(&self, kind: NameKind, name: &Name) -> Name {
        self.follow(&FullName::new(kind, name)).name
    }

    /// Returns the present name for a word of a cell, whatever kind it is. That is precise enough
    /// for comparing two cells.
    pub(super) fn of_any_kind<'a>(&'a self, word: &'a Name) -> &'a Name {
        let chain = std::iter::successors(Some(word), |word| self.words.get(word));
        chain.take(LONGEST_CHAIN).last().unwrap_or(word)
    }

    /// Returns the present name of an npc's node or a quest's stage.
    pub fn within(&self, kind: NameKind, owner: &Name, name: &Name) -> Name {
        self.follow(&FullName::within(kind, owner, name)).name
    }

    pub fn follow(&self, former: &FullName) -> FullName {
        let owner =
            former.kind.owner().zip(former.owner.as_ref()).map(|(kind, it)| self.of(kind, it));
        let mut name = FullName { owner, ..former.clone() };
        for _ in 0..if self.is_empty() { 0 } else { LONGEST_CHAIN } {
            let Some(next) = self.names.get(&name).cloned().or_else(|| self.by_start(&name)) else {
                break;
            };
            name.name = next;
        }
        name
    }

    /// Whether a rule, a group or a line's id has this name. A renamed prefix does not apply to it.
    fn is_in_use(&self, name: &Name) -> bool {
        let names =
            [NameKind::Rule, NameKind::Group, NameKind::Line].map(|it| FullName::new(it, name));
        self.defined.as_ref().is_some_and(|defined| names.iter().any(|it| defined.contains_key(it)))
    }

    /// Renames by prefix: a line's key starts with its group's name, which may start with a renamed
    /// npc or node.
    fn by_start(&self, FullName { kind, name, .. }: &FullName) -> Option<Name> {
        let text = name.folded();
        match kind {
            NameKind::Line | NameKind::Rule | NameKind::Group if self.is_in_use(name) => None,
            NameKind::Line => text.match_indices(':').find_map(|(colon, _)| {
                let group = FullName::new(NameKind::Group, &text[..colon].into());
                let group = self.names.get(&group).cloned().or_else(|| self.by_start(&group))?;
                Some(Name::new(&[group.folded(), &text[colon..]].concat()))
            }),
            NameKind::Rule | NameKind::Group => text.rmatch_indices('.').find_map(|(dot, _)| {
                let stem = self.stems.get(&text[..dot].into())?;
                Some(Name::new(&[stem.as_str(), &text[dot..]].concat()))
            }),
            _ => None,
        }
    }
}
