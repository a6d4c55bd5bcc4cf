//! Writes down what happens in a step of the story.

use std::any::Any;

use grs_core::database::ResponseKind;
use grs_core::layer::Call;
use grs_core::{ActorId, ConversationChange, Engine, Event, Name, Response, StoreId, Time};
use grs_story::{Status, StoryEvent};

use crate::headless_host::Observer;
use crate::library::Library;
use crate::playthrough::{Action, Playthrough};
use crate::view::{Paragraph, Span, Tone};
use crate::wording::{self, sentence, with_code};

/// The most paragraphs for one step, since a deed has everyone judge it.
const MOST_PARAGRAPHS: usize = 80;

enum Happening {
    Event(Event),
    Remark(Span),
}

#[derive(Default)]
pub(super) struct Recorder(Vec<Happening>);

impl Observer for Recorder {
    fn on_event(&mut self, _: Time, event: Event) {
        self.0.push(Happening::Event(event));
    }

    fn on_verb(&mut self, call: &Call) {
        let effect = wording::effect(&(call.verb.clone(), call.arguments.clone()));
        self.0.push(Happening::Remark(Tone::Faint.of(format!("{effect} (the game's own verb)"))));
    }

    fn on_endless(&mut self) {
        self.0.insert(
            0,
            Happening::Remark(
                Tone::Doubtful.of("These lines would go on for ever, so they were cut off."),
            ),
        );
    }
}

/// Words a step for a reader. An option is shown by its text alone.
pub(super) fn worded(action: &Action) -> String {
    match action {
        Action::Choose { text, .. } => format!("› {text}"),
        Action::Talk { .. } => action.to_string().replacen("talk", "Talk to", 1),
        Action::Converse(name) => format!("Play the conversation {name}"),
        action => sentence(&action.to_string()).trim_end_matches('.').to_owned(),
    }
}

pub(super) fn describe(library: &Library, game: &Playthrough<Recorder>) -> Vec<Paragraph> {
    let happenings = game.host.observer.take().0;
    game.with(|engine| {
        let describe = |happening| match happening {
            Happening::Event(event) => Writer { library, engine }.event(event),
            Happening::Remark(remark) => vec![remark.into()],
        };
        happenings.into_iter().flat_map(describe).take(MOST_PARAGRAPHS).collect()
    })
}

struct Writer<'a> {
    library: &'a Library,
    engine: &'a Engine,
}

fn change(text: String) -> Vec<Paragraph> {
    vec![Tone::Good.of(text).into()]
}

impl Writer<'_> {
    fn name(&self, actor: ActorId) -> String {
        self.engine.actor_name(actor).map(Name::to_string).unwrap_or_default()
    }

    fn owner(&self, store: StoreId) -> String {
        let owner = self
            .engine
            .actors_in_scene()
            .into_iter()
            .find(|&it| self.engine.actor_store(it) == Some(store));
        owner.map_or("The world".to_owned(), |actor| self.name(actor))
    }

    fn text(&self, response: &Response) -> Span {
        let link = self.library.rule(&response.rule).and_then(|entry| {
            let db = &self.library.databases[entry.db];
            let line = response
                .line
                .as_ref()
                .and_then(|(group, index)| db.sources.of_line(&group.name, *index));
            Some(db.link(&line.or_else(|| Some(entry.rule.as_ref()?.source.clone()))?))
        });
        wording::response(response.kind.as_str(), &response.text).to(link)
    }

    fn event(&self, event: Event) -> Vec<Paragraph> {
        match event {
            Event::Started(response) if response.kind == ResponseKind::Label => Vec::new(),
            Event::Started(response) => {
                vec![Paragraph::of([
                    Tone::Strong.of(format!("{}   ", self.name(response.actor))),
                    self.text(&response),
                ])]
            }
            Event::FactChanged { store, name, value: Some(value) } => {
                change(format!("{} has {name} = {}.", self.owner(store), wording::value(&value)))
            }
            Event::FactChanged { store, name, value: None } => {
                change(format!("{} forgets {name}.", self.owner(store)))
            }
            Event::Conversation(_, ConversationChange::Started) | Event::Finished { .. } => {
                Vec::new()
            }
            Event::Conversation(name, what) => {
                vec![Tone::Faint.of(wording::change(&name, &what)).into()]
            }
            Event::Problem(problem) => {
                vec![Paragraph::of(with_code(&sentence(&problem.to_string()), Tone::Doubtful))]
            }
            Event::LayerEvent(_, event) => match (&*event as &dyn Any).downcast_ref() {
                Some(event) => self.story_event(event),
                None => crate::playground::describe_layer_event(&*event)
                    .into_iter()
                    .flat_map(change)
                    .collect(),
            },
        }
    }

    fn story_event(&self, event: &StoryEvent) -> Vec<Paragraph> {
        let shown = |text: &Option<grs_story::Text>| {
            text.iter().map(|it| self.text(it).into()).collect::<Vec<_>>()
        };
        match event {
            StoryEvent::Inventory { item, count, change: step } => {
                change(format!("{step:+} {item}, so the party has {count}."))
            }
            StoryEvent::Quest { name, status: Status::Open, stage, .. } => {
                change(format!("The quest {name} is at the stage {stage}."))
            }
            StoryEvent::Quest { name, status: Status::Done, .. } => {
                change(format!("The quest {name} is done."))
            }
            StoryEvent::Quest { name, .. } => {
                vec![Tone::Bad.of(format!("The quest {name} has failed.")).into()]
            }
            StoryEvent::FateShown(fate, line) => [
                vec![Tone::Bad.of(format!("{} dies ({}).", fate.name, fate.how)).into()],
                shown(line),
            ]
            .concat(),
            StoryEvent::Opened(_, line) => shown(line),
            StoryEvent::NoteOpened(item, text) => vec![Paragraph::of([
                Tone::Faint.of(format!("The note {item} reads:   ")),
                self.text(text),
            ])],
            StoryEvent::TradeRefused { item, needed, held } => {
                vec![
                    Tone::Doubtful
                        .of(format!("A row needs {needed} of {item}, and the party has {held}."))
                        .into(),
                ]
            }
            StoryEvent::TalkEnded(npc) => {
                vec![Tone::Faint.of(format!("The talk with {npc} ends.")).into()]
            }
            _ => Vec::new(),
        }
    }
}
