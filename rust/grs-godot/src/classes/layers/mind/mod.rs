mod arguments;
mod lifecycle;
mod reaction;

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, Name, Span};
use grs_mind::{Limits, Reaction, Tags};

use self::arguments::{Typed, memory_fact, sender};
use self::reaction::GrsReaction;
use super::member;
use crate::arguments::{AnyValue, FactTable};
use crate::classes::GrsActor;
use crate::classes::explanation::GrsExplanation;
use crate::hooks::LayerNode;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{convert, engine, names, process};

pub const NODE: LayerNode = LayerNode::new(GrsMind::emit_signals);

/// Lets a character answer typed text, and gives it a mood.
///
/// Add one as a child of a `GrsActor`, and call `react` with what the player types. The lexicon
/// finds tags in the text, and ordinary rules choose the answer, which the actor says. All that the
/// mind remembers is kept with the actor's memory.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsMind {
    /// How many characters of a text are read.
    #[export(range = (1.0, 4000.0))]
    text_limit: i64,

    /// How many of each sender's latest texts can be repeated.
    #[export(range = (0.0, 64.0))]
    texts_remembered: i64,

    /// How many senders' texts are kept. Whoever has been silent longest is forgotten first.
    #[export(range = (1.0, 1024.0))]
    senders_remembered: i64,

    /// Its parent, or null if that is no actor.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// From 0 to 100. It starts as the actors sheet says, or at 50.
    #[var(get, set)]
    mood: PhantomVar<f64>,

    /// The face that the actors sheet gives for the mood, or empty.
    #[var(get, no_set)]
    face: PhantomVar<GString>,

    /// The name of the question that waits for an answer, or empty.
    #[var(get, no_set)]
    pending_question: PhantomVar<GString>,

    actor_id: Option<ActorId>,
    /// The mood and the face that listeners last knew of. `None` until it is ready.
    announced: Option<(f64, Name)>,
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
            announced: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => self.join(),
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => self.quit(),
            NodeNotification::READY => self.start_announcing(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        member::warnings(
            &self.base(),
            "This actor has a GrsMind already, and the two share one mood.",
        )
    }
}

#[godot_api]
impl GrsMind {
    /// Emitted for each call of `react`, after the actor has started to speak.
    #[signal]
    fn reacted(reaction: Gd<GrsReaction>);

    /// Emitted when the mood or its face has changed, by a load or a reset too.
    #[signal]
    fn mood_changed(mood: f64, face: GString);

    /// Takes one turn. `kind` is the concept: `say` for typed text, or one of the game's own. `from`
    /// is a name, an actor or an actor's parent, `values` holds numbers that rules see as `value.NAME`, and `tags` are the
    /// game's own. It cuts off what the actor is saying, unless that has a higher priority.
    #[func(gd_self)]
    fn react(
        this: Gd<Self>,
        kind: StringName,
        from: Variant,
        #[opt(default = "")] text: GString,
        #[opt(default = &FactTable::default())] values: FactTable,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray,
    ) -> Gd<GrsReaction> {
        GrsReaction::create(match Self::hear(&this, "react", &from, &text) {
            Ok((actor, typed)) => {
                grs_mind::react(&RUNTIME, &GodotHost, actor, &typed.stimulus(&kind, &values, &tags))
            }
            Err(why) => Arc::new(RUNTIME.with(|engine| {
                Reaction::failed(engine, ActorId::NOBODY, why.trim_end_matches('.'))
            })),
        })
    }

    /// What `react` would do, and which tags it would find. It changes nothing.
    #[func(gd_self)]
    fn explain(
        this: Gd<Self>,
        kind: StringName,
        from: Variant,
        #[opt(default = "")] text: GString,
        #[opt(default = &FactTable::default())] values: FactTable,
        #[opt(default = &PackedStringArray::new())] tags: PackedStringArray,
    ) -> Option<Gd<GrsExplanation>> {
        let (actor, typed) = Self::hear(&this, "explain", &from, &text).ok()?;
        let stimulus = typed.stimulus(&kind, &values, &tags);
        let (query, tags) = grs_mind::query_for(&RUNTIME, &GodotHost, actor, &stimulus)?;
        let mut explanation = RUNTIME.explain(&GodotHost, actor, &query)?;
        let advice = explanation.hint.map(|hint| format!("\n  {hint}")).unwrap_or_default();
        explanation.hint = Some(format!("Tags: {}{advice}", Tags(&tags)));
        Some(GrsExplanation::create(explanation))
    }

    /// Says a question of the questions sheet, once the actor has finished its line, and leaves it
    /// pending. Returns false if the actor cannot speak.
    #[func(gd_self)]
    fn ask(this: Gd<Self>, question: StringName) -> bool {
        Self::actor_for(&this, "ask").is_ok_and(|actor| {
            let asked =
                grs_mind::ask(&RUNTIME, &GodotHost, actor, &names::of_string_name(&question));
            convert::checked("ask", asked).unwrap_or_default()
        })
    }

    /// The actor's fact `mem.NAME`, or `default` if it has none.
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

    /// Sets the actor's fact `mem.NAME` for that many turns, or with 0 for ever. Null erases it.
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

    /// Forgets the recent texts and the pending question. The mood and the memories stay.
    #[func]
    fn reset(&self) {
        self.actor_id.into_iter().for_each(|id| RUNTIME.with(|engine| grs_mind::reset(engine, id)));
    }

    /// A text as it is compared with the lexicon: in lower case and hiragana, with only its letters
    /// and digits, and with none of them more than twice in a row.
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
        // Lets handlers use this mind.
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
    member::no_actor("GrsMind")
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

    /// The error has been reported.
    fn actor_for(this: &Gd<Self>, method: &str) -> Result<ActorId, String> {
        if !process::require_main_thread(method) {
            return Err("it was called from another thread".into());
        }
        reported(method, this.bind().actor_id.ok_or_else(no_actor))
    }

    /// The error has been reported.
    fn hear(
        this: &Gd<Self>,
        method: &str,
        from: &Variant,
        text: &GString,
    ) -> Result<(ActorId, Typed), String> {
        let (actor, from) = (Self::actor_for(this, method)?, reported(method, sender(from))?);
        Ok((actor, Typed::new(&from, text, this.bind().limits())))
    }
}
