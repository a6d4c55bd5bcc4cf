//! Merges several databases as the game would, and indexes them for searching.

use std::cell::OnceCell;
use std::sync::Arc;

use grs_core::database::conversation::Conversation;
use grs_core::database::{
    Condition, Criterion, Database, Group, Line, ResponseKind, Rule, Source, Term, Titles,
};
use grs_core::logic::{Demands, Logic, ValueSet};
use grs_core::{Catalog, LinkError, Name, Value, supplied};
use grs_import::Sources;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::view::{Link, Words, searchable};
use crate::vocabulary::Vocabulary;

/// One database, with its folder and the rows that it came from.
#[derive(Clone)]
pub struct FolderDatabase {
    pub folder: String,
    pub database: Arc<Database>,
    /// The row of each definition. It is empty if the database came from a `.tres`.
    pub sources: Arc<Sources>,
}

impl FolderDatabase {
    pub fn stored(folder: &str, database: Arc<Database>) -> Self {
        Self { folder: folder.to_owned(), database, sources: Arc::default() }
    }

    pub fn link(&self, source: &Source) -> Link {
        self.cell_link(source, &[])
    }

    /// Links to the first of these columns that the row's sheet has, or else to the whole row.
    pub fn cell_link(&self, source: &Source, headers: &[&str]) -> Link {
        let column = self.sources.column(source, headers);
        Link::Row {
            folder: self.folder.clone(),
            sheet: source.sheet.to_string(),
            row: source.row,
            column,
        }
    }
}

pub struct Library {
    pub databases: Vec<FolderDatabase>,
    /// The rules in the order of their rows, and then the groups that no rule reaches.
    pub entries: Vec<Entry>,
    pub groups: Vec<GroupEntry>,
    pub vocabulary: Vocabulary,
    pub titles: Titles,
    /// How many of each database's rules a later database replaces.
    pub replaced: Vec<usize>,
    rule_places: FxHashMap<Name, usize>,
    /// The index of each criterion, for each database, since criteria are private to their
    /// database.
    criterion_places: Vec<FxHashMap<Name, usize>>,
    catalog: OnceCell<Result<Catalog, LinkError>>,
}

pub struct Entry {
    pub name: Name,
    /// What a writer is shown. It differs from the name for a story's row.
    pub title: Name,
    pub db: usize,
    /// The rule, or `None` if the entry is a group that no rule reaches.
    pub rule: Option<Arc<Rule>>,
    /// What the rule needs of the facts, or `None` if no query could match it.
    pub demands: Option<Demands>,
    /// Indices into the library's groups: those that the rule lists, then those that they draw
    /// from.
    pub groups: Vec<usize>,
    /// The speakers that the rule names. It is empty if anyone may say the rule.
    pub speakers: Vec<Name>,
    pub concepts: Vec<Name>,
    pub conditions: Vec<Arc<Condition>>,
    /// The conversation that the rule starts, if it starts one.
    pub conversation: Option<Arc<Conversation>>,
    /// The rules that hold the criteria and writes of that conversation's rows.
    pub row_rules: Vec<Arc<Rule>>,
}

pub struct GroupEntry {
    pub db: usize,
    pub group: Arc<Group>,
    /// Each line's text and id in searchable form, which is made at the first search.
    searchable: OnceCell<Vec<String>>,
    keys: OnceCell<Vec<Name>>,
}

impl GroupEntry {
    /// Returns the lines that match a search. A word may also be in the group's name or in
    /// `context`.
    pub fn find<'a>(
        &'a self,
        words: &'a Words,
        context: &'a str,
    ) -> impl Iterator<Item = (usize, &'a Line)> {
        let is_found = move |&(index, line): &(usize, &Line)| {
            line.inner_group().is_none()
                && (words.is_empty()
                    || words.are_in(&[&self.texts()[index], self.group.name.folded(), context]))
        };
        self.group.lines.iter().enumerate().filter(is_found)
    }

    /// Returns the key of each line.
    pub fn keys(&self) -> &[Name] {
        self.keys.get_or_init(|| grs_core::line_keys(&self.group).collect())
    }

    fn texts(&self) -> &[String] {
        let text = |line: &Line| match &line.id {
            Some(id) => searchable(&format!("{} {id}", line.text)),
            None => searchable(&line.text),
        };
        self.searchable.get_or_init(|| self.group.lines.iter().map(text).collect())
    }
}

impl Entry {
    /// Whether the entry was made from a cell of a talk, an item, a quest or a death.
    pub fn is_of_story(&self) -> bool {
        self.concepts.iter().any(grs_story::names::is_its_own) && self.title != self.name
    }

    /// Returns how many of the rule's first terms the writer did not write, since they say which cell
    /// of a story it is.
    pub fn implied_terms(&self) -> usize {
        match self.concepts.first().filter(|_| self.is_of_story()) {
            None => 0,
            Some(concept) if *concept == *grs_story::names::EXIT => 1,
            Some(concept) if *concept == *grs_story::names::PART => 2,
            Some(_) => 3,
        }
    }

    /// Returns the entry's rule, and then those of its conversation's rows.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rule.iter().chain(&self.row_rules).map(Arc::as_ref)
    }

    /// Whether the rule could match when `fact`, which is `who` or `concept`, has this name as its
    /// value.
    pub fn admits(&self, fact: &Name, name: &Name) -> bool {
        let named = if *fact == *supplied::WHO { &self.speakers } else { &self.concepts };
        let allows = |values: &ValueSet| values.contains(Some(&Value::Text(name.clone())));
        match self.demands.as_ref().filter(|_| named.is_empty()) {
            Some(demands) => demands.get(fact).is_none_or(allows),
            None => named.contains(name) || (named.is_empty() && self.rule.is_some()),
        }
    }
}

impl Library {
    /// Merges the databases. A later one's rules and groups replace an earlier one's, as in the
    /// game.
    pub fn new(databases: Vec<FolderDatabase>) -> Self {
        let places = |db: &FolderDatabase| {
            db.database.criteria.iter().map(|it| it.name.clone()).zip(0..).collect()
        };
        let mut library = Self {
            criterion_places: databases.iter().map(places).collect(),
            databases: databases.clone(),
            entries: Vec::new(),
            groups: Vec::new(),
            vocabulary: Vocabulary::default(),
            titles: Titles::of(databases.iter().map(|it| &*it.database)),
            replaced: vec![0; databases.len()],
            rule_places: FxHashMap::default(),
            catalog: OnceCell::new(),
        };
        let mut group_places = FxHashMap::default();
        for (db, FolderDatabase { database, .. }) in databases.iter().enumerate().rev() {
            library.vocabulary.include(database);
            for group in &database.groups {
                group_places.entry(&group.name).or_insert_with(|| {
                    let (group, (searchable, keys)) = (group.clone(), Default::default());
                    library.groups.push(GroupEntry { db, group, searchable, keys });
                    library.groups.len() - 1
                });
            }
        }
        library.add_rules(&databases, &group_places);
        library.add_unused_groups(&group_places);
        library
    }

    fn add_rules(&mut self, databases: &[FolderDatabase], group_places: &FxHashMap<&Name, usize>) {
        let mut taken = FxHashSet::default();
        for (db, FolderDatabase { database, .. }) in databases.iter().enumerate().rev() {
            let conversations =
                FxHashMap::from_iter(database.conversations.iter().map(|it| (&it.name, it)));
            let of_rows =
                FxHashSet::from_iter(conversations.values().flat_map(|it| it.hidden_rules()));
            let of_rows = FxHashMap::from_iter(
                database
                    .rules
                    .iter()
                    .filter(|it| of_rows.contains(&it.name))
                    .map(|it| (&it.name, it)),
            );
            for (rule, logic) in database
                .rules
                .iter()
                .zip(Logic::new(database).rules)
                .filter(|it| !of_rows.contains_key(&it.0.name))
            {
                if !taken.insert(&rule.name) {
                    self.replaced[db] += 1;
                    continue;
                }
                let conversation = conversations.get(&rule.name).copied().cloned();
                let hidden = conversation.iter().flat_map(|it| it.hidden_rules());
                let row_rules =
                    Vec::from_iter(hidden.filter_map(|name| of_rows.get(name).copied().cloned()));
                let mut conditions = self.conditions(db, rule);
                conditions.extend(
                    row_rules.iter().flat_map(|it| self.conditions(db, it).into_iter().skip(1)),
                );
                let demands = logic.and_then(|logic| logic.demands.ok());
                let named = |fact: &Name| match &demands {
                    Some(demands) => demands.texts(fact).unwrap_or_default(),
                    None => {
                        let tests = conditions.iter().filter(|it| it.fact == *fact);
                        tests.flat_map(|it| it.texts()).cloned().collect()
                    }
                };
                self.entries.push(Entry {
                    name: rule.name.clone(),
                    title: self.titles.get(&rule.name).clone(),
                    db,
                    rule: Some(rule.clone()),
                    groups: self.reach(&rule.groups, group_places),
                    speakers: named(&supplied::WHO),
                    concepts: named(&supplied::CONCEPT),
                    demands,
                    conditions,
                    conversation,
                    row_rules,
                });
            }
        }
        let row =
            |entry: &Entry| entry.rule.as_ref().map(|it| (it.source.sheet.clone(), it.source.row));
        self.entries.sort_by_cached_key(|entry| (entry.db, row(entry)));
        self.rule_places = self.entries.iter().map(|it| it.name.clone()).zip(0..).collect();
    }

    fn add_unused_groups(&mut self, group_places: &FxHashMap<&Name, usize>) {
        let reached: FxHashSet<usize> =
            self.entries.iter().flat_map(|it| &it.groups).copied().collect();
        for (_, unused) in self.groups.iter().enumerate().filter(|(at, _)| !reached.contains(at)) {
            self.entries.push(Entry {
                name: unused.group.name.clone(),
                title: unused.group.name.clone(),
                db: unused.db,
                rule: None,
                demands: None,
                groups: self.reach(std::slice::from_ref(&unused.group.name), group_places),
                speakers: Vec::new(),
                concepts: Vec::new(),
                conditions: Vec::new(),
                conversation: None,
                row_rules: Vec::new(),
            });
        }
    }

    fn conditions(&self, db: usize, rule: &Rule) -> Vec<Arc<Condition>> {
        let mut conditions = Vec::with_capacity(rule.terms.len());
        for term in &rule.terms {
            match term {
                Term::InPlace(condition) => conditions.push(condition.clone()),
                Term::Named(references) => {
                    let criteria =
                        references.iter().filter_map(|it| self.criterion(db, &it.criterion));
                    conditions.extend(criteria.map(|criterion| criterion.condition.clone()));
                }
            }
        }
        conditions
    }

    fn reach(&self, names: &[Name], places: &FxHashMap<&Name, usize>) -> Vec<usize> {
        let find = |name: &Name| places.get(name).map(|&place| (place, &*self.groups[place].group));
        crate::answers::reach(names, find).into_iter().map(|(place, _)| place).collect()
    }

    pub fn place_of_rule(&self, name: &Name) -> Option<usize> {
        self.rule_places.get(name).copied()
    }

    pub fn rule(&self, name: &Name) -> Option<&Entry> {
        Some(&self.entries[self.place_of_rule(name)?])
    }

    pub fn criterion(&self, db: usize, name: &Name) -> Option<&Criterion> {
        self.databases[db].database.criteria.get(*self.criterion_places[db].get(name)?)
    }

    /// Returns an entry's lines, except the rows that only lead to another group.
    pub fn lines<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Line> {
        let lines = entry.groups.iter().flat_map(|&group| &self.groups[group].group.lines);
        lines.filter(|line| line.inner_group().is_none())
    }

    /// Returns the line to show for an entry: one that has the words, and a spoken one if possible.
    pub fn sample<'a>(&'a self, entry: &'a Entry, words: &'a Words) -> Option<&'a Line> {
        let found = |context| {
            let lines = entry.groups.iter().flat_map(|&it| self.groups[it].find(words, context));
            let is_other = |line: &&Line| line.kind != ResponseKind::Say;
            lines.map(|(_, line)| line).min_by_key(is_other)
        };
        found("").or_else(|| found(entry.title.folded()))
    }

    pub fn has_words(&self, entry: &Entry, words: &Words) -> bool {
        let has_line =
            |&it: &usize| self.groups[it].find(words, entry.title.folded()).next().is_some();
        words.are_in(&[entry.title.folded()]) || entry.groups.iter().any(has_line)
    }

    pub fn catalog(&self) -> Result<&Catalog, &LinkError> {
        let databases = || self.databases.iter().map(|it| &*it.database).collect::<Vec<_>>();
        self.catalog.get_or_init(|| Catalog::link(&databases())).as_ref()
    }
}
