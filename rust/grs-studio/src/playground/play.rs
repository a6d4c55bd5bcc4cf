//! Plays the playground's query and its follow-ups, and writes down what happens.

use std::any::Any;

use grs_core::database::Titles;
use grs_core::{ConversationChange, Event, Name, QueryOutcome, Refusal, StoreId, Time, Trace};
use grs_mind::Reaction;
use grs_social::{Change, Changes};
use rustc_hash::FxHashMap;

use super::Playground;
use crate::headless_host::Observer;
use crate::view::{Link, Paragraph, Span, Tone};
use crate::wording::{self, clock, seconds, sentence, with_code};

/// The most queries in one play, since replies may go round for ever.
const MOST_QUERIES: usize = 60;
/// The most changes shown for one deed, which every actor witnesses.
const MOST_CHANGES: usize = 40;
const MOST_PARAGRAPHS: usize = 600;

#[derive(Default)]
pub(super) struct TranscriptWriter {
    pub has_played: bool,
    pub titles: Titles,
    heard: Vec<Paragraph>,
    queries: usize,
    /// The name of the actor that owns each fact store.
    owners: FxHashMap<StoreId, Name>,
    /// The facts that a rule has just erased. The transcript already says so, and must not repeat
    /// it.
    erased: Vec<Name>,
}

impl Observer for TranscriptWriter {
    const WANTS_TRACES: bool = true;

    fn trace(&mut self, trace: Trace) {
        (self.has_played, self.queries) =
            (true, self.queries + usize::from(trace.conversation.is_none()));
        self.heard.extend(describe(&trace, &self.titles));
        if let QueryOutcome::Fired(firing) = trace.outcome {
            self.erased = firing
                .written
                .into_iter()
                .filter(|it| it.value.is_none())
                .map(|it| it.fact)
                .collect();
        }
    }

    fn on_event(&mut self, now: Time, event: Event) {
        match event {
            Event::Problem(problem) => {
                let text = with_code(&sentence(&problem.to_string()), Tone::Doubtful);
                self.heard.push(Paragraph::of(text).indented());
            }
            Event::FactChanged { store, name, value: None } if !self.erased.contains(&name) => {
                let owner = self.owners.get(&store).map_or("The world", Name::as_str);
                self.heard.push(stamped(now, [Tone::Good.of(format!("{owner} forgets {name}."))]));
            }
            Event::Conversation(name, change) if change != ConversationChange::Started => {
                self.heard.push(stamped(now, [Tone::Faint.of(wording::change(&name, &change))]));
            }
            Event::LayerEvent(_, event) => {
                let lines = describe_layer_event(&*event).into_iter().take(MOST_CHANGES);
                self.heard
                    .extend(lines.map(|line| Paragraph::from(Tone::Good.of(line)).indented()));
            }
            _ => {}
        }
    }
}

/// Describes the changes of mood or feelings in a layer's event.
pub(crate) fn describe_layer_event(event: &dyn Any) -> Vec<String> {
    if let Some(Reaction { mood, delta, face, .. }) =
        event.downcast_ref::<Reaction>().filter(|it| it.delta != 0.0)
    {
        let face =
            if face.is_empty() { String::new() } else { format!(", and the face is {face}") };
        return vec![format!("The mood moves by {delta:+} to {mood}{face}.")];
    }
    let changes = event.downcast_ref::<Changes>().into_iter().flat_map(|changes| &changes.0);
    changes.map(Change::to_string).collect()
}

fn stamped(at: Time, spans: impl IntoIterator<Item = Span>) -> Paragraph {
    Paragraph::of([Tone::Faint.of(format!("{}   ", clock(at)))].into_iter().chain(spans))
}

fn describe(trace: &Trace, titles: &Titles) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    if let Some([typed, tags]) = trace
        .asked
        .first
        .first()
        .filter(|_| trace.conversation.is_none())
        .and_then(wording::stimulus)
    {
        paragraphs
            .push(stamped(trace.at, [Tone::Plain.of(typed), Tone::Faint.of(format!("   {tags}"))]));
    }
    paragraphs.extend(
        trace
            .counted
            .iter()
            .map(|(who, it)| stamped(trace.at, [Tone::Good.of(wording::written(who, it))])),
    );
    if let Some(why) = wording::silence(trace) {
        let asked = Tone::Faint.of(format!("“{}”: ", trace.concept));
        let tone = if matches!(trace.outcome, QueryOutcome::Fired(_)) {
            Tone::Faint
        } else {
            Tone::Doubtful
        };
        paragraphs.push(stamped(trace.at, [asked, tone.of(titles.put_in_message(&why))]));
    }
    let (QueryOutcome::Fired(firing), Some(speaker)) = (&trace.outcome, trace.asked.first.first())
    else {
        return paragraphs;
    };
    for played in &firing.played {
        let rule =
            Tone::Faint.of(titles.get(&firing.rule)).to(Link::Rule { name: firing.rule.clone() });
        let (who, line) = (
            Tone::Strong.of(format!("{}   ", speaker.who)),
            wording::response(&played.kind, &played.text),
        );
        paragraphs.push(stamped(trace.at, [who, line, Tone::Plain.of("   "), rule]));
    }
    let written = firing.written.iter().map(|it| Tone::Good.of(wording::written(&speaker.who, it)));
    let effects = firing.effects.iter().map(|it| Tone::Good.of(wording::effect(it)));
    paragraphs.extend(written.chain(effects).map(|text| Paragraph::from(text).indented()));
    paragraphs
}

impl Playground {
    pub fn transcript(&self) -> &[Paragraph] {
        &self.transcript
    }

    /// Sends the query, and lets time pass until nobody has more to say.
    pub fn play(&mut self) {
        let Some(snapshot) = self.snapshot().filter(|_| !self.concept.is_empty()) else { return };
        if let Some(Refusal::CoolingDown(left)) = snapshot.refusal {
            self.advance(left.seconds());
        }
        self.with_prompt(|prompt| self.host.send(self.actor(), prompt));
        while self.host.observer.borrow().queries < MOST_QUERIES
            && self.host.advance_to_next_turn(|it| self.advance(it))
        {}
        if self.host.runtime.with(|engine| engine.time_to_next_turn().is_some()) {
            let text = format!("Stopped after {MOST_QUERIES} queries: the replies go on.");
            self.host.observer.get_mut().heard.push(Tone::Doubtful.of(text).into());
        }
        self.host.runtime.update(&self.host, grs_core::Engine::stop_all);
        self.flush_transcript();
    }

    pub fn wait(&mut self, seconds_to_wait: f64) {
        let Some(span) = Time::from_seconds(seconds_to_wait) else { return };
        let now = self.host.runtime.with(|engine| engine.clock());
        let text = Tone::Faint.of(format!("{} pass.", seconds(span)));
        self.host.observer.get_mut().heard.push(stamped(now, [text]));
        self.advance(span.seconds());
        self.flush_transcript();
    }

    fn advance(&self, seconds: f64) {
        let host = &self.host;
        host.observer.borrow_mut().owners = host.runtime.with(|engine| {
            let owner = |id| Some((engine.actor_store(id)?, engine.actor_name(id)?.clone()));
            engine.present_actors().into_iter().filter_map(owner).collect()
        });
        let go_on = || {
            let mut writer = host.observer.borrow_mut();
            writer.erased.clear();
            writer.queries < MOST_QUERIES
        };
        go_on();
        host.runtime.advance(host, seconds, go_on);
    }

    fn flush_transcript(&mut self) {
        let writer = self.host.observer.get_mut();
        writer.queries = 0;
        let mut heard = std::mem::take(&mut writer.heard).into_iter();
        self.transcript.extend(heard.next().map(Paragraph::apart).into_iter().chain(heard));
        self.transcript.drain(..self.transcript.len().saturating_sub(MOST_PARAGRAPHS));
    }
}
