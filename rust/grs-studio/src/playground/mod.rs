//! The Playground holds one query, the facts that matter to it, and a headless host to play it on.

mod form;
mod play;
mod typing;

use std::rc::Rc;

pub use form::{Field, Holder};
use grs_core::{ActorId, Name, Origin, Refusal, Snapshot, StoreId, Time, Value, supplied};
use play::TranscriptWriter;
pub(crate) use play::describe_layer_event;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::casts::filler_actors;
use crate::headless_host::HeadlessHost;
use crate::library::{Entry, Library};
use crate::prompt::Prompt;
use crate::verdict::Verdict;
use crate::view::{Listing, Paragraph, Tone};
use crate::wording::{self, counted, seconds, some_of, with_code};

const MOST_ACTORS: usize = 200;
const LINES_SHOWN: usize = 3;

pub struct Playground {
    library: Rc<Library>,
    host: HeadlessHost<TranscriptWriter>,
    /// The seed goes up at each fresh start, so that other lines are drawn.
    seed: u64,
    speaker: Name,
    concept: Name,
    /// The text that is typed at the speaker's mind.
    text: String,
    /// The speaker's actor, if the sheets do not name it. It is removed when the speaker changes.
    temporary_speaker: Option<ActorId>,
    /// The facts that the user typed, which a fresh start sets again.
    given: Vec<Given>,
    /// Where each fact is stored, if that was chosen.
    holders: FxHashMap<Name, Holder>,
    /// For each fact whose text is no valid value, that text and the error.
    refused: FxHashMap<Name, (String, String)>,
    transcript: Vec<Paragraph>,
}

struct Given {
    fact: Name,
    value: Value,
    holder: Holder,
    /// The actor who was the speaker when the fact was typed.
    speaker: Name,
}

#[derive(Debug, Serialize)]
pub struct View {
    pub speaker: String,
    pub concept: String,
    /// The typed text, or `None` unless the concept goes to a mind.
    pub text: Option<String>,
    /// The tags found in the typed text.
    pub tags: String,
    pub fields: Vec<Field>,
    pub headline: Vec<Paragraph>,
    pub rules: Listing,
    pub clock: String,
    pub seed: u64,
}

impl Playground {
    pub fn new(library: Rc<Library>, seed: u64) -> Self {
        let first = library.entries.iter().find(|it| !it.concepts.is_empty() && !it.is_of_story());
        let name = |names: Option<&Vec<Name>>| {
            names.and_then(|it| it.first().cloned()).unwrap_or("".into())
        };
        let mut playground = Self {
            speaker: name(first.map(|entry| &entry.speakers)),
            concept: name(first.map(|entry| &entry.concepts)),
            library,
            host: HeadlessHost::empty(seed, TranscriptWriter::default()),
            seed,
            text: String::new(),
            temporary_speaker: None,
            given: Vec::new(),
            holders: FxHashMap::default(),
            refused: FxHashMap::default(),
            transcript: Vec::new(),
        };
        playground.start_afresh();
        playground
    }

    /// Switches to the latest library. If that has changed, the playground starts afresh.
    pub fn follow(&mut self, library: &Rc<Library>) {
        if Rc::ptr_eq(&self.library, library) {
            return;
        }
        if self.library.entries.is_empty() {
            *self = Self::new(library.clone(), self.seed);
            return;
        }
        self.library = library.clone();
        let mut transcript = std::mem::take(&mut self.transcript);
        let note = Paragraph::from(
            Tone::Doubtful.of("The rules have changed, so all that was said is forgotten."),
        );
        if transcript.last().is_some_and(|last| last.text() != note.text()) {
            transcript.push(note.apart());
        }
        self.start_afresh();
        self.transcript = transcript;
    }

    /// Forgets all that was said and remembered, but keeps the facts that the user typed.
    pub fn start_afresh(&mut self) {
        self.set_seed(self.seed.wrapping_add(1));
    }

    /// Starts afresh, and draws as a game does after `GRS.set_seed`.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.host = HeadlessHost::empty(seed, TranscriptWriter::default());
        self.host.observer.get_mut().titles = self.library.titles.clone();
        self.transcript.clear();
        for db in &self.library.databases {
            // The error is ignored here, since the view reports that the library does not link.
            _ = self.host.load(&db.folder, db.database.clone());
        }
        let cast = &self.library.vocabulary.actors;
        cast.iter().take(MOST_ACTORS).for_each(|name| _ = self.host.actor(name));
        // The first filler is the speaker while no name is given, and the second answers if the sheets
        // name nobody else.
        filler_actors()
            .nth(1)
            .filter(|_| cast.len() < 2)
            .into_iter()
            .for_each(|name| _ = self.host.actor(&name));
        self.host.add_casts();
        let speaker = self.speaker.clone();
        self.temporary_speaker = None;
        for Given { fact, value, holder, speaker } in std::mem::take(&mut self.given) {
            self.set_speaker(speaker);
            self.store_fact(fact, Some(value), holder);
        }
        self.set_speaker(speaker);
        self.host.runtime.with(|engine| engine.set_seed(seed));
    }

    pub fn ask(&mut self, speaker: &str, concept: &str) {
        self.concept = Name::new(concept.trim());
        self.set_speaker(Name::new(speaker.trim()));
    }

    fn set_speaker(&mut self, speaker: Name) {
        self.speaker = speaker;
        self.temporary_speaker
            .take()
            .into_iter()
            .for_each(|temporary_speaker| self.host.remove_actor(temporary_speaker));
        if self.host.runtime.find_actor(&self.host, &self.speaker_name()).is_none() {
            self.temporary_speaker = Some(self.actor());
        }
    }

    fn speaker_name(&self) -> Name {
        filler_actors()
            .next()
            .filter(|_| self.speaker.is_empty())
            .unwrap_or_else(|| self.speaker.clone())
    }

    fn actor(&self) -> ActorId {
        self.host.actor(&self.speaker_name())
    }

    /// Stores a fact's value with `holder`, and erases it from the other holders. `None` erases it
    /// from all.
    fn store_fact(&mut self, fact: Name, value: Option<Value>, holder: Holder) {
        let is_seen = |it: &Given| it.holder != Holder::Speaker || it.speaker == self.speaker;
        self.given.retain(|it| it.fact != fact || !is_seen(it));
        let stores =
            [(Holder::Speaker, StoreId(self.actor().0)), (Holder::World, StoreId::DEFAULT_WORLD)];
        for (place, store) in stores {
            let value = value.clone().filter(|_| place == holder);
            self.host
                .runtime
                .with(|engine| engine.write_fact_quietly(store, &fact, value, Time::ZERO));
        }
        self.host.add_actors_named_by(&Vec::from_iter(value.clone().map(|it| (fact.clone(), it))));
        self.refused.remove(&fact);
        self.holders.insert(fact.clone(), holder);
        let speaker = self.speaker.clone();
        self.given.extend(value.map(|value| Given { fact, value, holder, speaker }));
    }

    fn with_prompt<T>(&self, work: impl FnOnce(Prompt) -> T) -> T {
        let own = self.given.iter().filter(|it| it.holder == Holder::Query);
        let facts: Vec<_> = own.map(|it| (it.fact.clone(), it.value.clone())).collect();
        work(Prompt { concept: &self.concept, facts: &facts, text: self.text() })
    }

    fn snapshot(&self) -> Option<Snapshot> {
        let (query, _) = self.with_prompt(|prompt| self.host.query(self.actor(), prompt));
        self.host.runtime.snapshot(&self.host, self.actor(), &query)
    }

    fn clear(&mut self, speaker: Name, concept: Name) {
        (self.speaker, self.concept) = (speaker, concept);
        (self.given, self.holders, self.refused) = Default::default();
        self.start_afresh();
    }

    /// Starts afresh, and also forgets the facts that the user typed.
    pub fn clear_facts(&mut self) {
        self.clear(self.speaker.clone(), self.concept.clone());
    }

    /// Sets up a query that the rule matches, as far as its terms tell.
    pub fn take_rule(&mut self, name: &Name) {
        let library = self.library.clone();
        let Some(entry) = library.rule(name) else { return };
        let pick = |named: &[Name], current: &Name| match named.first() {
            Some(first) if !named.contains(current) => first.clone(),
            _ => current.clone(),
        };
        let mut concept = pick(&entry.concepts, &self.concept);
        if entry.concepts.is_empty()
            && self.host.uses(&grs_mind::MIND)
            && typing::needs_stimulus(entry)
        {
            concept = grs_mind::names::SAY.clone();
        }
        self.clear(pick(&entry.speakers, &self.speaker), concept);
        self.text = self.text_for(entry);
        for (fact, value) in self.example(entry) {
            let holder = self.holder_of(&fact);
            self.store_fact(fact, Some(value), holder);
        }
        let parts =
            entry.conversation.iter().flat_map(|it| it.parts()).filter_map(|it| it.0.fact());
        for (fact, actor) in parts.zip(filler_actors().skip(1)) {
            if self.given.iter().all(|it| it.fact != *fact) {
                self.store_fact(fact.clone(), Some(Value::Text(actor)), Holder::Query);
            }
        }
    }

    /// Sets up a query as the game had it. The transcript starts with `notes`.
    pub fn take_snapshot(&mut self, snapshot: &Snapshot, notes: Vec<Paragraph>) {
        let who = snapshot.facts.iter().find_map(|(fact, value, _)| match value {
            Value::Text(name) if *fact == *supplied::WHO => Some(name),
            _ => None,
        });
        self.clear(who.unwrap_or(&snapshot.who).clone(), snapshot.concept.clone());
        self.text = typing::text_of(snapshot);
        // Stored facts go first, since what is found in the text may depend on them.
        for is_supplied in [false, true] {
            let here = self.snapshot().map(|it| it.facts).unwrap_or_default();
            for found @ (fact, value, origin) in &snapshot.facts {
                // `randomnum` is always fixed, since it would be rolled again after the first play.
                let is_as_here =
                    is_supplied && here.contains(found) && *fact != *supplied::RANDOMNUM;
                let is_wanted = (*origin == Origin::Supplied) == is_supplied
                    && form::is_settable(fact)
                    && !is_as_here;
                if let Some(holder) = Holder::of(*origin).filter(|_| is_wanted) {
                    self.store_fact(fact.clone(), Some(value.clone()), holder);
                }
            }
        }
        self.transcript = notes;
    }

    pub fn view(&self, search: &str, limit: usize) -> View {
        let snapshot = self.snapshot().filter(|_| !self.concept.is_empty());
        let verdict = snapshot.as_ref().and_then(|it| Verdict::new(&self.library, it, None));
        let headline = match (&verdict, self.library.catalog()) {
            (_, Err(error)) => vec![
                Tone::Bad.of(format!("These databases cannot be loaded together: {error}.")).into(),
            ],
            (Some(verdict), _) => {
                self.headline(verdict, snapshot.as_ref().and_then(|it| it.refusal.as_ref()))
            }
            (None, _) => {
                vec![Tone::Faint.of("Choose a concept: something that happens in the game.").into()]
            }
        };
        View {
            speaker: self.speaker.to_string(),
            concept: self.concept.to_string(),
            text: self.text().map(str::to_owned),
            tags: snapshot
                .as_ref()
                .and_then(wording::stimulus)
                .map(|[_, tags]| tags)
                .unwrap_or_default(),
            fields: snapshot.as_ref().map(|it| self.fields(it)).unwrap_or_default(),
            headline,
            rules: verdict.map(|it| it.rules(search, limit)).unwrap_or_default(),
            seed: self.seed,
            clock: wording::clock(self.host.runtime.with(|engine| engine.clock())),
        }
    }

    fn headline(&self, verdict: &Verdict, refusal: Option<&Refusal>) -> Vec<Paragraph> {
        let mut paragraphs: Vec<Paragraph> =
            match (&verdict.explanation.best_titles()[..], &verdict.explanation.mistype) {
                (_, Some(mistype)) => vec![
                    Tone::Title.of("The mind cannot react").into(),
                    Paragraph::of(with_code(&wording::sentence(&mistype.to_string()), Tone::Bad)),
                ],
                ([], _) => vec![
                    Tone::Title.of("No rule can fire").into(),
                    Paragraph::of(with_code(&verdict.nearest_miss(), Tone::Plain)),
                ],
                (offered, _) if verdict.explanation.selection.takes_all() => {
                    vec![Tone::Title.of(format!("On offer: {}", some_of(offered))).into()]
                }
                ([winner], _) => {
                    let title = Tone::Title.of(format!("{winner} wins")).into();
                    let lines = self
                        .library
                        .rule(&verdict.explanation.best[0])
                        .map(|entry| self.lines(entry, verdict));
                    [title].into_iter().chain(lines.into_iter().flatten()).collect()
                }
                (tied, _) => {
                    vec![Tone::Title.of(format!("Chance decides between {}", some_of(tied))).into()]
                }
            };
        if self.host.observer.borrow().has_played {
            paragraphs[0].spans.insert(0, Tone::Faint.of("Next time:  "));
        }
        if let Some(Refusal::CoolingDown(left)) = refusal {
            let text = format!(
                "The concept has {} of cooldown left. Play will wait until it is over.",
                seconds(*left)
            );
            paragraphs.push(Tone::Doubtful.of(text).into());
        }
        paragraphs
    }

    fn lines(&self, entry: &Entry, verdict: &Verdict) -> Vec<Paragraph> {
        if let Some(conversation) = &entry.conversation {
            let group = &self.library.groups[entry.groups[0]].group;
            let rows = conversation.rows.iter().take(LINES_SHOWN).filter_map(|row| {
                Some(Paragraph::of([
                    Tone::Faint.of(format!("{}   ", row.speaker)),
                    verdict.line(group.lines.get(row.line)?),
                ]))
            });
            let more = conversation.rows.len().checked_sub(LINES_SHOWN).filter(|&more| more > 0);
            return rows
                .chain(
                    more.map(|it| {
                        Tone::Faint.of(format!("… and {}", counted(it, "more line"))).into()
                    }),
                )
                .collect();
        }
        let mut lines = self.library.lines(entry);
        let mut spans: Vec<_> =
            lines.by_ref().take(LINES_SHOWN).map(|it| verdict.line(it)).collect();
        match lines.count() {
            0 if spans.is_empty() => spans.push(Tone::Faint.of("This rule has no response.")),
            0 => {}
            more => spans.push(Tone::Faint.of(format!("… and {}", counted(more, "more line")))),
        }
        spans.into_iter().map(Paragraph::from).collect()
    }
}
