use std::sync::Arc;

use godot::prelude::*;
use grs_core::Response;

use super::GrsActor;
use crate::convert;
use crate::runtime::object;

/// One response that an actor plays.
///
/// Its `type` is `say`, `log`, or the game's own word, such as `anim`. The signals `responded` and
/// `finished` pass the same object, so it can be kept and compared.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsResponse {
    /// Who plays it, or null once that actor has been freed.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,
    /// The concept that it answers.
    #[var(no_set)]
    concept: GString,
    /// The name of the rule that fired.
    #[var(no_set)]
    rule: GString,
    /// The line's `id`, or else a key made from its group's name and its text.
    #[var(no_set)]
    id: GString,
    // gdext files help under the Rust name, so the class's own help describes this one.
    #[var(rename = type, no_set)]
    kind: GString,
    /// The text in the player's language, with its facts filled in.
    #[var(no_set)]
    text: GString,
    /// The text for a `RichTextLabel`: the writer's tags work, and inserted facts stay text.
    #[var(no_set)]
    bbcode: GString,
    /// How many seconds it lasts, or -1 if it lasts until `GrsActor.finish()`.
    #[var(no_set)]
    duration: f64,
    /// The resource path in its `audio` column, or empty.
    #[var(no_set)]
    audio: GString,
    /// The cells of the game's own columns that are not blank, by header, such as `x_face`.
    #[var(no_set)]
    extra: VarDictionary,
    /// Whether it was cut short. It is set just before `finished`.
    #[var(no_set)]
    interrupted: bool,

    source: Arc<Response>,
}

#[godot_api]
impl IRefCounted for GrsResponse {
    fn to_string(&self) -> GString {
        (&format!("{} ({}): {}", self.rule, self.kind, self.text)).into()
    }
}

#[godot_api]
impl GrsResponse {
    /// Its properties as plain values, with the actor's name as `actor`, and what
    /// `GrsActor.play_remote()` needs besides.
    #[func]
    fn to_dictionary(&self) -> VarDictionary {
        let mut facts = VarDictionary::new();
        for (name, value) in &self.source.facts {
            facts.set(name.as_str(), &convert::variant(Some(value)));
        }
        let via: VarArray = self.source.via.iter().map(|key| key.as_str().to_variant()).collect();
        vdict! {
            "actor" => &self.get_actor().map_or("".to_variant(), |actor| actor.get("actor_name")),
            "concept" => &self.concept,
            "rule" => &self.rule,
            "id" => &self.id,
            "type" => &self.kind,
            "text" => &self.text,
            "bbcode" => &self.bbcode,
            "duration" => self.duration,
            "audio" => &self.audio,
            "extra" => &self.extra.duplicate_shallow(),
            "interrupted" => self.interrupted,
            "facts" => &facts,
            "via" => &via,
            "part" => self.source.part as i64,
        }
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<GrsActor>> {
        object(self.source.actor.0)
    }
}

impl GrsResponse {
    pub fn create(response: Arc<Response>) -> Gd<Self> {
        let mut extra = VarDictionary::new();
        response.extra.iter().for_each(|(header, cell)| extra.set(header.as_str(), cell.as_str()));
        Gd::from_object(Self {
            actor: PhantomVar::default(),
            concept: convert::string(&response.concept),
            rule: convert::string(&response.rule),
            id: convert::string(&response.id),
            kind: response.kind.as_str().into(),
            text: (&response.text).into(),
            bbcode: (&response.bbcode).into(),
            duration: response.duration.map_or(-1.0, |time| time.seconds()),
            audio: (&response.audio).into(),
            extra,
            interrupted: false,
            source: response,
        })
    }

    pub fn mark_interrupted(&mut self) {
        self.interrupted = true;
    }
}
