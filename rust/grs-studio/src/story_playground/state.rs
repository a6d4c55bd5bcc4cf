//! Shows the party's items, the quests, the feelings and the facts, each as a value that can be edited.

use std::collections::BTreeSet;

use grs_core::database::Database;
use grs_core::layer::{Who, under};
use grs_core::{Name, Value, supplied};
use grs_import::value_from_text;
use grs_story::names::{ALIVE, FATE, HAS, QUEST, STAGE, UNSTARTED, unspaced};
use grs_story::{STORY, Status};

use super::StoryPlayground;
use crate::playthrough::Action;
use crate::view::{Listing, Mark, Row, Tone, Words};
use crate::wording::{self, sentence};

const HERE: &str = "Tested at this node";
const PARTY: &str = "Party";
const QUESTS: &str = "Quests";
const ITEMS: &str = "Items";
const FEELINGS: &str = "Feelings";
const FATES: &str = "Characters";
const WORLD: &str = "The world's facts";
/// The start of the title of an actor's facts.
const FACTS_OF: &str = "Facts of ";
/// Stands between the two names in the key of a feeling.
const ABOUT: &str = " about ";
const MOST_ROWS: usize = 200;

/// A name with its value. One that is still as in a new game is shown after the others, and faintly.
struct Entry {
    name: String,
    value: String,
    is_set: bool,
}

fn entry(name: impl ToString, value: Option<String>, blank: &str) -> Entry {
    Entry {
        name: name.to_string(),
        is_set: value.is_some(),
        value: value.unwrap_or_else(|| blank.to_owned()),
    }
}

impl StoryPlayground {
    fn databases(&self) -> impl Iterator<Item = &Database> {
        self.library.databases.iter().map(|it| &*it.database)
    }

    /// Lists the groups of values. Pass the keys of a group and of one of its rows to [`Self::edit`].
    pub fn state(&self, search: &str, limit: usize) -> Listing {
        let party = Vec::from_iter(self.game.party_names().iter().map(Name::to_string)).join(", ");
        let mut groups = vec![
            (HERE.to_owned(), Mark::Speech, self.tested_here()),
            (QUESTS.to_owned(), Mark::Winner, self.quests()),
            (ITEMS.to_owned(), Mark::Dictionary, self.items()),
            (FEELINGS.to_owned(), Mark::Actor, self.feelings()),
            (WORLD.to_owned(), Mark::World, self.world_facts()),
        ];
        groups.extend(
            self.actors_facts()
                .map(|(name, facts)| (format!("{FACTS_OF}{name}"), Mark::Actor, facts)),
        );
        groups.push((FATES.to_owned(), Mark::Actor, self.fates()));
        groups.push((PARTY.to_owned(), Mark::Actor, vec![entry("members", Some(party), "")]));
        let words = Words::new(search);
        let group = |(title, mark, mut entries): (String, Mark, Vec<Entry>)| {
            let title_cell = Tone::Strong.of(&title);
            entries.retain(|it| {
                words.are_in_cells(&[
                    Tone::Plain.of(&it.name),
                    Tone::Plain.of(&it.value),
                    title_cell.clone(),
                ])
            });
            if entries.len() > MOST_ROWS {
                entries.sort_by_key(|it| !it.is_set);
            }
            let more = entries.len().checked_sub(MOST_ROWS).filter(|&it| it > 0);
            let more = more.map(|it| {
                Row::new(
                    "",
                    None,
                    [Tone::Faint.of(format!("and {it} more, which the filter finds"))],
                )
            });
            let row = |Entry { name, value, is_set }| {
                let tone = if is_set { Tone::Plain } else { Tone::Faint };
                Row {
                    field: Some((1, String::clone(&value))),
                    ..Row::new(&name, None, [tone.of(&name), tone.of(value)])
                }
            };
            let children = Vec::from_iter(entries.into_iter().take(MOST_ROWS).map(row).chain(more));
            (!children.is_empty()).then(|| Row {
                children,
                is_open: true,
                ..Row::new(title, mark, [title_cell])
            })
        };
        Listing::of(groups.into_iter().filter_map(group), limit, |row| row)
    }

    fn fact(&self, who: Option<&Name>, fact: &Name) -> Entry {
        entry(fact, self.game.fact(who, fact).as_ref().map(wording::value), "")
    }

    /// Returns the facts that the present node's rows test, as its npc sees them.
    fn tested_here(&self) -> Vec<Entry> {
        let Some(position) = self.game.position() else { return Vec::new() };
        let dialog = self
            .databases()
            .flat_map(|it| &it.story.dialogs)
            .filter(|it| it.npc == position.npc)
            .last();
        let steps =
            dialog.and_then(|it| it.node(&position.node)).into_iter().flat_map(|it| it.steps());
        let conditions = steps
            .filter_map(|it| self.library.rule(&it.rule))
            .flat_map(|it| it.conditions.iter().skip(it.implied_terms()));
        let facts = BTreeSet::from_iter(
            conditions
                .flat_map(|it| it.facts())
                .filter(|it| ![&*supplied::FROM, &supplied::WHO].contains(it)),
        );
        facts.into_iter().map(|fact| self.fact(Some(&position.npc), fact)).collect()
    }

    fn quests(&self) -> Vec<Entry> {
        let text =
            |prefix, quest| self.game.fact(None, &under(prefix, quest)).map(|it| it.to_string());
        let at = |quest| match text(QUEST, quest)? {
            open if open == Status::Open.as_str() => text(STAGE, quest),
            status => Some(status).filter(|it| it != UNSTARTED),
        };
        let quests = BTreeSet::from_iter(
            self.databases().flat_map(|it| &it.story.quests).map(|it| &it.name),
        );
        quests.into_iter().map(|quest| entry(quest, at(quest), UNSTARTED)).collect()
    }

    fn items(&self) -> Vec<Entry> {
        let count =
            |item| self.game.fact(None, &under(HAS, item)).filter(|it| *it != Value::Int(0));
        let items =
            BTreeSet::from_iter(self.databases().flat_map(|it| &it.story.items).map(|it| &it.id));
        items
            .into_iter()
            .map(|item| entry(item, count(item).map(|it| it.to_string()), "0"))
            .collect()
    }

    fn characters(&self) -> BTreeSet<&Name> {
        let listed = self.databases().flat_map(|it| &it.actors).map(|it| &it.name);
        self.databases().flat_map(|it| &it.story.dialogs).map(|it| &it.npc).chain(listed).collect()
    }

    fn fates(&self) -> Vec<Entry> {
        let how = |npc| {
            self.game.fact(None, &under(FATE, &unspaced(npc))).filter(|it| it.to_name() != *ALIVE)
        };
        let has_story = self.game.host.uses(&STORY);
        self.characters()
            .into_iter()
            .filter(|_| has_story)
            .map(|npc| entry(npc, how(npc).map(|it| it.to_string()), ALIVE.as_str()))
            .collect()
    }

    /// Returns what each character feels about the party, and about anyone else whom a row names.
    fn feelings(&self) -> Vec<Entry> {
        let known = &self.library.vocabulary;
        let named = known
            .facts
            .iter()
            .filter_map(|it| grs_core::layer::after(grs_social::names::AFFINITY, it));
        let subjects = BTreeSet::from_iter(
            named.filter(|it| known.actors.contains(it)).chain(self.game.party_names()),
        );
        let judges = self
            .databases()
            .flat_map(|it| &it.social.factions)
            .map(|it| &it.name)
            .filter(|it| known.actors.contains(it));
        let pairs = BTreeSet::from_iter(judges)
            .into_iter()
            .flat_map(|judge| subjects.iter().map(move |it| (judge, it)));
        // Reading a feeling may add its subject to the society, which must not change the game.
        let feelings = self.game.duplicate(()).with(|engine| {
            grs_social::View::with(engine, |view| {
                let feeling = |(judge, subject): (&Name, &Name)| {
                    let value = view
                        .affinity(&Who::Named(judge.clone()), &Who::Named(subject.clone()))
                        .ok()?;
                    Some(entry(
                        format!("{judge}{ABOUT}{subject}"),
                        (value != 0.0).then(|| wording::value(&Value::Float(value))),
                        "0",
                    ))
                };
                Ok(pairs.filter(|(judge, subject)| judge != subject).filter_map(feeling).collect())
            })
        });
        feelings.unwrap_or_default()
    }

    fn world_facts(&self) -> Vec<Entry> {
        let known = &self.library.vocabulary;
        let of_story =
            self.library.entries.iter().filter(|it| it.is_of_story()).flat_map(|it| &it.conditions);
        let tested = of_story.flat_map(|it| it.facts()).filter(|it| {
            !(supplied::includes(it)
                || self.game.host.supplies(it)
                || known.written_on_speakers.contains(it))
        });
        let mut facts = self.game.with(|engine| engine.fact_names(engine.world_store()));
        facts.extend(tested.cloned());
        facts.iter().map(|fact| self.fact(None, fact)).collect()
    }

    fn actors_facts(&self) -> impl Iterator<Item = (Name, Vec<Entry>)> {
        let of_actor = |engine: &grs_core::Engine, actor| {
            let facts = engine.stored_facts(engine.actor_store(actor)?).into_iter();
            Some((
                engine.actor_name(actor)?.clone(),
                facts.map(|(fact, it)| entry(fact, Some(wording::value(&it)), "")).collect(),
            ))
        };
        self.game
            .with(|engine| {
                Vec::from_iter(
                    engine.actors_in_scene().into_iter().filter_map(|it| of_actor(engine, it)),
                )
            })
            .into_iter()
    }

    /// Changes a value, as a step that can be taken back.
    pub fn edit(&mut self, group: &str, key: &str, text: &str) {
        match self.step_for(group, &Name::new(key), text.trim()) {
            Ok(action) => self.take(action),
            Err(why) => self.refusal = Some(sentence(&why)),
        }
    }

    fn step_for(&self, group: &str, name: &Name, text: &str) -> Result<Action, String> {
        let kind = self
            .databases()
            .flat_map(|it| &it.facts)
            .find(|it| it.name == *name)
            .and_then(|it| it.kind);
        let value = || (!text.is_empty()).then(|| value_from_text(kind, text)).transpose();
        let set =
            |fact: Name, owner: Option<Name>| Ok(Action::Set { fact, owner, value: value()? });
        let feel = |judge: &str, subject: &str| {
            let value = value()?
                .map_or(Some(0.0), |it| it.number())
                .ok_or("a feeling is a number from -100 to 100")?;
            Ok(Action::Feel { judge: judge.into(), subject: subject.into(), value })
        };
        match group {
            PARTY => Action::parse(&format!("party {text}")),
            QUESTS => self.game.story_step(
                &under(QUEST, name),
                Some(&Value::text(text)).filter(|_| !text.is_empty()),
            ),
            ITEMS => self.game.story_step(&under(HAS, name), value()?.as_ref()),
            FATES if text.is_empty() || Name::new(text) == *ALIVE => {
                Err("to undo a death, step back to before it".into())
            }
            FATES => Ok(Action::Kill { npc: name.clone(), how: text.into() }),
            FEELINGS => name
                .as_str()
                .split_once(ABOUT)
                .map_or(Err(String::new()), |(judge, subject)| feel(judge, subject)),
            HERE if STORY.family(name).is_some_and(|it| it.name != grs_story::names::PARTY) => {
                self.game.story_step(name, value()?.as_ref())
            }
            HERE => {
                let npc = self.game.position().map(|it| it.npc);
                let subject = match name.folded() {
                    "affinity" => self.game.party_names().into_iter().next(),
                    _ => grs_core::layer::after(grs_social::names::AFFINITY, name),
                };
                match npc.as_ref().zip(subject).filter(|_| self.game.host.supplies(name)) {
                    Some((judge, subject)) => feel(judge.as_str(), subject.as_str()),
                    None => set(
                        name.clone(),
                        npc.filter(|_| self.library.vocabulary.written_on_speakers.contains(name)),
                    ),
                }
            }
            _ => set(name.clone(), group.strip_prefix(FACTS_OF).map(Name::new)),
        }
    }
}
