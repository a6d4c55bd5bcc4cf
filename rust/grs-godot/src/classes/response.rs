use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::Texture2D;
use godot::prelude::*;
use grs_core::database::story;
use grs_core::pacing::{self, Beat};
use grs_core::{ActorId, Name, Response};
use grs_story::Offered;

use super::GrsActor;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{convert, files, portraits, process, translation};

/// One line, or other response, that an actor plays.
///
/// The response's `type` is `say`, `log`, or a word of your own, such as `anim`. The signals
/// `responded` and `finished` pass the same object, so you can keep it and compare it. A `GrsStory`
/// also hands out texts that are not spoken, such as an option or a note, as responses of the type
/// `story.label`.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsResponse {
    /// The actor that plays the response, or null once that actor has been freed.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,
    /// The speaker's name as the player should see it: its `display_name` from the actors sheet or
    /// else its `actor_name`, in the player's language.
    #[var(get, no_set)]
    display_name: PhantomVar<GString>,
    /// The concept that the response answers.
    #[var(get, no_set)]
    concept: PhantomVar<GString>,
    /// The name of the rule that fired.
    #[var(get, no_set)]
    rule: PhantomVar<GString>,
    /// The name of the conversation that the line belongs to, or empty.
    #[var(get, no_set)]
    conversation: PhantomVar<GString>,
    /// The channel that the response is spoken on, such as `radio`, or empty. It comes from the
    /// concept's row in the concepts sheet.
    #[var(get, no_set)]
    channel: PhantomVar<GString>,
    /// The line's `id` cell. If that cell is blank, this is a key made from the name of the line's
    /// group and its text.
    #[var(get, no_set)]
    id: PhantomVar<GString>,
    // gdext files help under the Rust name, so the class's own help describes this one.
    #[var(rename = type, get = get_type, no_set)]
    kind: PhantomVar<GString>,
    /// The line's text in the player's language, with its facts filled in. It follows a change
    /// of language at once.
    #[var(get, no_set)]
    text: PhantomVar<GString>,
    /// The line's text for a `RichTextLabel`. Tags that the writer typed work, but a fact that is
    /// filled in cannot add tags.
    #[var(get, no_set)]
    bbcode: PhantomVar<GString>,
    /// How many seconds the response lasts, or -1 if it lasts until you call `GrsActor.finish()`.
    #[var(no_set)]
    duration: f64,
    /// The path of the line's clip for this speaker and language, or empty. To play the clip yourself,
    /// load it with `GRS.load_clip()`.
    #[var(get, no_set)]
    audio: PhantomVar<GString>,
    /// The line's cells in your own `x_` columns, by header, such as `x_face`. Blank cells are left
    /// out.
    #[var(no_set)]
    extra: VarDictionary,
    /// True if the response was cut short. This is set just before the actor emits `finished`.
    #[var(get, no_set)]
    interrupted: PhantomVar<bool>,

    /// True if the response was playing when the game was saved, and is now continuing after a
    /// load. `duration` is then the time that remains.
    #[var(get, no_set)]
    resumed: PhantomVar<bool>,
    /// How many seconds of a `resumed` response had already played when the game was saved.
    #[var(get, no_set)]
    offset: PhantomVar<f64>,

    /// True if the response is a line or an option of a `GrsStory`'s talk.
    #[var(get, no_set)]
    is_of_talk: PhantomVar<bool>,
    /// The listener of the talk that the response belongs to, or null.
    #[var(get, no_set)]
    listener: PhantomVar<Option<Gd<GrsActor>>>,
    /// True for an option that is offered but cannot be chosen.
    #[var(get, no_set)]
    is_locked: PhantomVar<bool>,
    /// For a locked option, this is its `locked` cell in the player's language.
    #[var(get, no_set)]
    locked_text: PhantomVar<GString>,
    /// The `locked_text` for a `RichTextLabel`.
    #[var(get, no_set)]
    locked_bbcode: PhantomVar<GString>,
    /// For the option that is taken if the player chooses none, this is after how many seconds. For any
    /// other, it is 0.
    #[var(get, no_set)]
    timeout: PhantomVar<f64>,
    /// The line's tags `wait`, `speed` and `mark`, in order. Each dictionary has the tag's `type` and
    /// `value`, and `at`, which is how many characters a `RichTextLabel` shows before it.
    #[var(get, no_set)]
    pacing: PhantomVar<Array<VarDictionary>>,
    option: Option<Offered>,
    source: Arc<Response>,
    /// The response and its `locked` text as they have read since the language last changed.
    reworded: Mutex<[Option<Arc<Response>>; 2]>,
    /// The flag is shared with the outbox, so that setting it needs no bind.
    was_interrupted: Arc<AtomicBool>,
}

#[godot_api]
impl IRefCounted for GrsResponse {
    fn to_string(&self) -> GString {
        (&format!("{} ({}): {}", self.source.rule, self.source.kind.as_str(), self.source.text))
            .into()
    }
}

#[godot_api]
impl GrsResponse {
    /// Returns the response as plain values, to send to `GrsActor.play_remote()` on another peer.
    /// The dictionary has the response's properties from `actor` to `interrupted`, with the actor's
    /// name as `actor`. It also has `facts`, `via` and `part`, which `play_remote()` needs.
    #[func]
    pub fn to_dictionary(&self) -> VarDictionary {
        let mut facts = VarDictionary::new();
        for (name, value) in &self.source.facts {
            facts.set(name.as_str(), &convert::variant(Some(value)));
        }
        let via: VarArray = self.source.via.iter().map(|key| key.as_str().to_variant()).collect();
        vdict! {
            "actor" => &self.get_actor().map_or("".to_variant(), |actor| actor.get("actor_name")),
            "concept" => &self.get_concept(),
            "rule" => &self.get_rule(),
            "conversation" => &self.get_conversation(),
            "channel" => &self.get_channel(),
            "id" => &self.get_id(),
            "type" => &self.get_type(),
            "text" => &self.get_text(),
            "bbcode" => &self.get_bbcode(),
            "duration" => self.duration,
            "audio" => &self.get_audio(),
            "extra" => &self.extra.duplicate_shallow(),
            "interrupted" => self.get_interrupted(),
            "facts" => &facts,
            "via" => &via,
            "part" => self.source.part as i64,
        }
    }

    /// Loads the speaker's `portrait` from the actors sheet, or returns null if it has none. `{face}` in
    /// the path is the line's `x_face`, or else the face of the speaker's mind, or else `neutral`.
    #[func]
    fn load_portrait(&self) -> Option<Gd<Texture2D>> {
        portraits::of(&self.source)
    }

    #[func]
    fn get_is_of_talk(&self) -> bool {
        self.source.listener.is_some() || story::is_of_talks(&self.source.concept)
    }

    #[func]
    fn get_listener(&self) -> Option<Gd<GrsActor>> {
        object(self.source.listener?.0)
    }

    #[func]
    fn get_is_locked(&self) -> bool {
        self.option.as_ref().is_some_and(|it| it.locked.is_some())
    }

    #[func]
    fn get_display_name(&self) -> GString {
        let (Response { actor, speaker, .. }, is_of_story) = (&*self.source, self.get_is_of_talk());
        speaker.as_ref().map(|name| display_name(*actor, name, is_of_story)).unwrap_or_default()
    }

    #[func]
    fn get_locked_text(&self) -> GString {
        self.lock().as_ref().map_or("", |it| &it.text).into()
    }

    #[func]
    fn get_locked_bbcode(&self) -> GString {
        files::safe_bbcode(self.lock().as_ref().map_or("", |it| &it.bbcode)).as_ref().into()
    }

    #[func]
    fn get_timeout(&self) -> f64 {
        self.option.as_ref().and_then(|it| it.timeout).unwrap_or_default().seconds()
    }

    #[func]
    fn get_pacing(&self) -> Array<VarDictionary> {
        let line = self.line();
        let paced = files::safe_bbcode(line.paced.as_deref().unwrap_or_default());
        let entry = |(at, beat): (usize, Beat)| {
            let (kind, value) = match beat {
                Beat::Wait(seconds) => ("wait", seconds.to_variant()),
                Beat::Speed(factor) => ("speed", factor.to_variant()),
                Beat::Mark(name) => ("mark", name.to_variant()),
            };
            vdict! { "type" => kind, "value" => &value, "at" => at as i64 }
        };
        pacing::beats(&paced).into_iter().map(entry).collect()
    }

    #[func]
    fn get_resumed(&self) -> bool {
        self.source.resumed_at.is_some()
    }

    #[func]
    fn get_offset(&self) -> f64 {
        self.source.resumed_at.unwrap_or_default().seconds()
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<GrsActor>> {
        object(self.source.actor.0)
    }

    #[func]
    fn get_concept(&self) -> GString {
        self.source.concept.as_str().into()
    }

    #[func]
    fn get_rule(&self) -> GString {
        self.source.rule.as_str().into()
    }

    #[func]
    fn get_conversation(&self) -> GString {
        convert::or_empty(self.source.is_of_conversation.then_some(&self.source.rule))
    }

    #[func]
    fn get_channel(&self) -> GString {
        convert::or_empty(self.source.channel.as_ref())
    }

    #[func]
    fn get_id(&self) -> GString {
        self.source.id.as_str().into()
    }

    #[func]
    fn get_type(&self) -> GString {
        self.source.kind.as_str().into()
    }

    #[func]
    fn get_text(&self) -> GString {
        self.line().text.as_str().into()
    }

    #[func]
    fn get_bbcode(&self) -> GString {
        files::safe_bbcode(&self.line().bbcode).as_ref().into()
    }

    #[func]
    fn get_audio(&self) -> GString {
        self.source.audio.as_str().into()
    }

    #[func]
    fn get_interrupted(&self) -> bool {
        self.was_interrupted.load(Ordering::Relaxed)
    }
}

/// Another thread gets the name untranslated, since translations may be scripts.
pub(super) fn display_name(actor: ActorId, name: &Name, is_of_story: bool) -> GString {
    match process::on_main_thread() {
        true => RUNTIME.display_name(&GodotHost, actor, name, is_of_story).as_str().into(),
        false => name.as_str().into(),
    }
}

impl GrsResponse {
    pub fn source(&self) -> Arc<Response> {
        Arc::clone(&self.source)
    }

    pub fn option(&self) -> Option<&Offered> {
        self.option.as_ref()
    }

    fn line(&self) -> Arc<Response> {
        self.in_present_language(&self.source, 0)
    }

    fn lock(&self) -> Option<Arc<Response>> {
        Some(self.in_present_language(self.option.as_ref()?.locked.as_ref()?, 1))
    }

    fn in_present_language(&self, first: &Arc<Response>, slot: usize) -> Arc<Response> {
        let reworded = || self.reworded.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = reworded()[slot].clone().unwrap_or_else(|| Arc::clone(first));
        if !process::on_main_thread() || !translation::is_outdated(&latest) {
            return latest;
        }
        let fresh = Arc::new(RUNTIME.retranslate(&GodotHost, first));
        Arc::clone(reworded()[slot].insert(fresh))
    }

    pub fn of_option(option: Offered) -> Gd<Self> {
        let mut response = Self::create(Arc::clone(&option.label), Arc::default());
        response.bind_mut().option = Some(option);
        response
    }

    /// Wraps a response. Its texts become Godot's strings only when a script reads them.
    pub fn create(response: Arc<Response>, was_interrupted: Arc<AtomicBool>) -> Gd<Self> {
        let extra = convert::extra(&response.extra);
        Gd::from_object(Self {
            actor: PhantomVar::default(),
            display_name: PhantomVar::default(),
            concept: PhantomVar::default(),
            rule: PhantomVar::default(),
            conversation: PhantomVar::default(),
            channel: PhantomVar::default(),
            id: PhantomVar::default(),
            kind: PhantomVar::default(),
            text: PhantomVar::default(),
            bbcode: PhantomVar::default(),
            duration: response.duration.map_or(-1.0, |time| time.seconds()),
            audio: PhantomVar::default(),
            extra,
            interrupted: PhantomVar::default(),
            resumed: PhantomVar::default(),
            offset: PhantomVar::default(),
            is_of_talk: PhantomVar::default(),
            listener: PhantomVar::default(),
            is_locked: PhantomVar::default(),
            locked_text: PhantomVar::default(),
            locked_bbcode: PhantomVar::default(),
            timeout: PhantomVar::default(),
            pacing: PhantomVar::default(),
            option: None,
            source: response,
            reworded: Mutex::default(),
            was_interrupted,
        })
    }
}
