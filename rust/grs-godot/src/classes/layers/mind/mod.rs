mod arguments;
mod lifecycle;
mod reaction;

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, Name, Span};
use grs_mind::{Limits, Reaction, Tags};

use self::arguments::{TypedText, memory_fact, sender};
use self::reaction::GrsReaction;
use super::actor_child;
use crate::arguments::{AnyValue, FactTable};
use crate::classes::GrsActor;
use crate::classes::explanation::GrsExplanation;
use crate::hooks::LayerNode;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{convert, engine, names, process};

pub const NODE: LayerNode = LayerNode::new(GrsMind::emit_signals);

/// Lets a character answer text that the player types, and gives the character a mood.
///
/// Add a `GrsMind` as a child of a `GrsActor`, and pass it the player's text:
/// `mind.react("say", "Player", text)`. The lexicon sheet turns words in the text into tags,
/// ordinary rules choose an answer by those tags, and the actor says it. All that the mind
/// remembers is kept with the actor's memory.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsMind {
    /// How many characters of a typed text the mind reads. The rest is ignored.
    #[export(range = (1.0, 4000.0))]
    text_limit: i64,

    /// How many of each sender's latest texts the mind remembers, so that rules can tell when a
    /// text is a repeat.
    #[export(range = (0.0, 64.0))]
    texts_remembered: i64,

    /// How many senders the mind remembers texts for. The sender who has been silent longest is
    /// forgotten first.
    #[export(range = (1.0, 1024.0))]
    senders_remembered: i64,

    /// The `GrsActor` that is this mind's parent, or null if the parent is not an actor.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// The character's mood, from 0 to 100. It starts at the value in the actors sheet, or at 50.
    #[var(get, set)]
    mood: PhantomVar<f64>,

    /// The name of the face that the actors sheet gives for the current mood, or empty if it gives
    /// none.
    #[var(get, no_set)]
    face: PhantomVar<GString>,

    /// The name of the question that the character has asked and is waiting to have answered, or
    /// empty if there is none.
    #[var(get, no_set)]
    pending_question: PhantomVar<GString>,

    actor_id: Option<ActorId>,
    /// The mood and the face that listeners last knew of. This is `None` until the mind is ready.
    last_signalled: Option<(f64, Name)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsMind {
    fn init(base: Base<Node>) -> Self {
        let Limits { characters, texts, senders } = Limits::default();
        Self {
            text_limit: characters as i64,
            texts_remembered: texts as i64,
            senders_remembered: senders as i64,
            actor: PhantomVar::default(),
            mood: PhantomVar::default(),
            face: PhantomVar::default(),
            pending_question: PhantomVar::default(),
            actor_id: None,
            last_signalled: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => self.attach(),
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => self.detach(),
            NodeNotification::READY => self.start_signalling(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        actor_child::warnings(
            &self.base(),
            "This actor has a GrsMind already, and the two share one mood.",
        )
    }
}

#[godot_api]
impl GrsMind {
    /// Emitted for each call of `react()`, after the actor has started to speak.
    #[signal]
    fn reacted(reaction: Gd<GrsReaction>);

    /// Emitted when `mood` or `face` changes, including when a load or a reset changes it.
    #[signal]
    fn mood_changed(mood: f64, face: GString);

    /// Has the character react to something that the player typed or did, which counts as one turn.
    /// The reaction interrupts what the actor is saying, unless that has a higher priority.
    ///
    /// `kind` is the concept: `say` for typed text, or one of your own, such as `gift`. `from` is
    /// the sender: a name, a `GrsActor` or an actor's parent. `values` holds numbers, which rules
    /// see as `value.NAME`. `tags` are added to the tags that the lexicon finds in `text`.
    #[func(gd_self)]
    fn react(
        this: Gd<Self>,
        kind: StringName,
        from: Variant,
        #[opt(default = "")] text: GString,
        #[opt(default = &FactTable::none())] values: FactTable,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray,
    ) -> Gd<GrsReaction> {
        GrsReaction::create(match Self::read_arguments(&this, "react", &from, &text) {
            Ok((actor, typed)) => {
                grs_mind::react(&RUNTIME, &GodotHost, actor, &typed.stimulus(&kind, &values, &tags))
            }
            Err(why) => Arc::new(RUNTIME.with(|engine| {
                Reaction::failed(engine, ActorId::NOBODY, why.trim_end_matches('.'))
            })),
        })
    }

    /// Returns what `react()` would do with the same arguments, and which tags it would find,
    /// without changing anything.
    #[func(gd_self)]
    fn explain(
        this: Gd<Self>,
        kind: StringName,
        from: Variant,
        #[opt(default = "")] text: GString,
        #[opt(default = &FactTable::none())] values: FactTable,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray,
    ) -> Option<Gd<GrsExplanation>> {
        let (actor, typed) = Self::read_arguments(&this, "explain", &from, &text).ok()?;
        let stimulus = typed.stimulus(&kind, &values, &tags);
        let (query, tags) = grs_mind::query_for(&RUNTIME, &GodotHost, actor, &stimulus)?;
        let mut explanation = RUNTIME.explain(&GodotHost, actor, &query)?;
        let advice = explanation.hint.map(|hint| format!("\n  {hint}")).unwrap_or_default();
        explanation.hint = Some(format!("Tags: {}{advice}", Tags(&tags)));
        Some(GrsExplanation::create(explanation))
    }

    /// Has the actor ask a question from the questions sheet, once the actor has finished its
    /// current line. The question then becomes the `pending_question`. Returns false if the actor
    /// cannot speak.
    #[func(gd_self)]
    fn ask(this: Gd<Self>, question: StringName) -> bool {
        Self::actor_for(&this, "ask").is_ok_and(|actor| {
            let asked =
                grs_mind::ask(&RUNTIME, &GodotHost, actor, &names::of_string_name(&question));
            convert::checked("ask", asked).unwrap_or_default()
        })
    }

    /// Returns the actor's fact `mem.NAME`, or `default` if there is no such fact. `recall("gift")`
    /// reads `mem.gift`.
    #[func(gd_self)]
    fn recall(
        this: Gd<Self>,
        name: StringName,
        #[opt(default = &AnyValue::default())] default: AnyValue,
    ) -> Variant {
        let actor = this.bind().actor_id;
        let store = actor.and_then(|actor| RUNTIME.with(|engine| engine.actor_store(actor)));
        let value =
            store.and_then(|store| RUNTIME.read_fact(&GodotHost, store, &memory_fact(&name)));
        value.map_or(default.0, |value| convert::variant(Some(&value)))
    }

    /// Sets the actor's fact `mem.NAME`, or erases it if `value` is null. The fact lasts for
    /// `turns` calls of `react()`, or for ever if `turns` is 0.
    #[func(gd_self)]
    fn remember(this: Gd<Self>, name: StringName, value: Variant, #[opt(default = 0)] turns: i64) {
        let fact = memory_fact(&name);
        let prepared = convert::value(&fact, &value).and_then(|value| {
            Ok((this.bind().actor_id.ok_or_else(no_actor)?, value, lifetime(turns)?))
        });
        if let Some((actor, value, span)) = convert::checked("remember", prepared) {
            engine::update(|engine| {
                engine
                    .actor_store(actor)
                    .map(|store| engine.write_fact_for(store, &fact, value, span))
            });
        }
    }

    /// Forgets the recently typed texts and the pending question. The mood and the `mem.` facts
    /// stay.
    #[func]
    fn reset(&self) {
        self.actor_id.into_iter().for_each(|id| RUNTIME.with(|engine| grs_mind::reset(engine, id)));
    }

    /// Returns a text in the form in which it is compared with the lexicon. That form is in lower
    /// case and hiragana, has only letters and digits, and has no character more than twice in a
    /// row.
    #[func]
    fn normalize(text: GString) -> GString {
        let start = text.left(Limits::default().characters as i64);
        (&grs_mind::normalize(&start.to_string())).into()
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<GrsActor>> {
        object(self.actor_id?.0)
    }

    #[func]
    fn get_mood(&self) -> f64 {
        let mood = |id| RUNTIME.with(|engine| grs_mind::mood(engine, id));
        self.actor_id.map_or(grs_mind::FIRST_MOOD, mood)
    }

    #[func]
    fn set_mood(&mut self, value: f64) {
        let Some(actor) = self.actor_id else { return godot_error!("GRS: {}", no_actor()) };
        if value.is_nan() {
            return godot_error!("GRS: a mood cannot be NaN.");
        }
        // Releasing the bind lets signal handlers use this mind.
        let _unbound = self.base_mut();
        engine::update(|engine| grs_mind::set_mood(engine, actor, value));
    }

    #[func]
    fn get_face(&self) -> GString {
        let face = self.actor_id.map(|id| RUNTIME.with(|engine| grs_mind::face(engine, id)));
        face.as_ref().map(convert::string).unwrap_or_default()
    }

    #[func]
    fn get_pending_question(&self) -> GString {
        let question =
            self.actor_id.and_then(|id| RUNTIME.with(|it| grs_mind::pending_question(it, id)));
        question.as_ref().map(convert::string).unwrap_or_default()
    }
}

fn no_actor() -> String {
    actor_child::no_actor("GrsMind")
}

fn reported<T>(method: &str, result: Result<T, String>) -> Result<T, String> {
    result.inspect_err(|why| _ = convert::checked::<()>(method, Err(why.clone())))
}

fn lifetime(turns: i64) -> Result<Span, String> {
    match u32::try_from(turns) {
        Ok(0) => Ok(Span::ZERO),
        Ok(turns @ ..=grs_core::limits::TURNS) => Ok(Span::Turns(turns)),
        _ => Err(format!("a memory lasts 0 to {} turns, not {turns}.", grs_core::limits::TURNS)),
    }
}

impl GrsMind {
    fn limits(&self) -> Limits {
        let within = |setting: i64, least, most| setting.clamp(least, most) as usize;
        Limits {
            characters: within(self.text_limit, 1, 4000),
            texts: within(self.texts_remembered, 0, 64),
            senders: within(self.senders_remembered, 1, 1024),
        }
    }

    /// Returns the mind's actor, on the main thread only. Any error has already been reported.
    fn actor_for(this: &Gd<Self>, method: &str) -> Result<ActorId, String> {
        if !process::require_main_thread(method) {
            return Err("it was called from another thread".into());
        }
        reported(method, this.bind().actor_id.ok_or_else(no_actor))
    }

    /// Reads the arguments that `react` and `explain` share. Any error has already been reported.
    fn read_arguments(
        this: &Gd<Self>,
        method: &str,
        from: &Variant,
        text: &GString,
    ) -> Result<(ActorId, TypedText), String> {
        let (actor, from) = (Self::actor_for(this, method)?, reported(method, sender(from))?);
        Ok((actor, TypedText::new(&from, text, this.bind().limits())))
    }
}
