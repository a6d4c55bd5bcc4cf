//! The methods of `GrsStory` for talks.

use godot::prelude::*;

use super::{GrsStory, values};
use crate::arguments::AnyValue;
use crate::classes::explanation::GrsExplanation;
use crate::classes::layers::characters::{anyone, who};
use crate::classes::{GrsActor, GrsResponse};
use crate::ids::object;
use crate::names::optional;

#[godot_api(secondary)]
impl GrsStory {
    /// Starts a talk with `npc`. `node` is a node of the dialog sheet; if it is empty, the talk
    /// opens at `start`, or else at the npc's first node. Rules see `listener` as the fact `from`,
    /// and it defaults to the party's leader. Returns false if the talk is refused.
    #[func(gd_self)]
    fn talk(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "talk", |it| {
            it.talk(&who(&npc)?, optional(&node).as_ref(), anyone(&listener.0)?.as_ref())
        })
        .is_some()
    }

    /// Returns true if `talk()` would start a talk with the same arguments. If it would not,
    /// `refusal` says why, and no warning is printed.
    #[func(gd_self)]
    fn can_talk(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        let verdict = Self::query(&this, "can_talk", |it| {
            Ok(it.can_talk(&who(&npc)?, optional(&node).as_ref(), anyone(&listener.0)?.as_ref()))
        });
        verdict.is_some_and(|verdict| Self::note_refusal(&this, verdict).is_ok())
    }

    /// Chooses one of the offered options, given as its `GrsResponse` or its index.
    ///
    /// If the option's criteria no longer hold, it is refused, and `options_offered` is emitted
    /// again with the valid options. If the option is locked, or the party cannot pay for it, it is
    /// refused, and the same options stay on offer.
    #[func(gd_self)]
    fn choose(
        this: Gd<Self>,
        option: Variant,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "choose", |story| {
            Self::in_talk(story, &listener, |it| it.choose(values::choice(&option)?))?
        })
        .is_some()
    }

    /// Ends the talk's current line, so that the talk goes on. Returns false if there is no line,
    /// or if the talk is waiting for `choose()`.
    #[func(gd_self)]
    fn next_line(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::attempt(&this, "next_line", |story| {
            Self::in_talk(story, &listener, |it| it.advance())
        })
        .unwrap_or_default()
    }

    /// Ends the talk early, as when the player walks away. Effects that have already run are not
    /// undone. Returns false if there is no talk.
    #[func(gd_self)]
    fn end_talk(this: Gd<Self>, #[opt(default = &AnyValue::default())] listener: AnyValue) -> bool {
        Self::attempt(&this, "end_talk", |story| {
            Self::in_talk(story, &listener, |it| it.end_talk())
        })
        .unwrap_or_default()
    }

    /// Returns the actor that the player is talking to, or null if there is no talk.
    #[func(gd_self)]
    fn talking_to(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Option<Gd<GrsActor>> {
        object(
            Self::query(&this, "talking_to", |story| {
                Self::in_talk(story, &listener, |it| it.talking_to())
            })??
            .0,
        )
    }

    /// Returns the options on offer. The array is empty unless the talk has come to a choice.
    #[func(gd_self)]
    fn options(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Array<Gd<GrsResponse>> {
        let options = Self::query(&this, "options", |story| {
            Self::in_talk(story, &listener, |it| it.options())
        });
        values::options(&options.unwrap_or_default())
    }

    /// Returns the talk's line, or null if the last one has ended.
    #[func(gd_self)]
    fn current_line(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> Option<Gd<GrsResponse>> {
        let line = Self::query(&this, "current_line", |story| {
            Self::in_talk(story, &listener, |it| it.line())
        });
        line?.as_ref().map(values::response)
    }

    /// Returns the listener of each talk that is going on, oldest first. A talk that was started with
    /// an empty party has null.
    #[func(gd_self)]
    fn listeners(this: Gd<Self>) -> Array<Option<Gd<GrsActor>>> {
        let listeners = Self::query(&this, "listeners", |story| Ok(story.listeners()));
        listeners.into_iter().flatten().map(|it| object(it.0)).collect()
    }

    /// Returns true while the talk waits for a verb that has `waits` in the verbs sheet.
    #[func(gd_self)]
    fn is_waiting(
        this: Gd<Self>,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) -> bool {
        Self::query(&this, "is_waiting", |story| {
            Self::in_talk(story, &listener, |it| it.awaits_verb())
        })
        .unwrap_or_default()
    }

    /// Returns the seconds until an option with a `timeout` is taken, or -1 if none will be.
    #[func(gd_self)]
    fn time_left(this: Gd<Self>, #[opt(default = &AnyValue::default())] listener: AnyValue) -> f64 {
        let left = Self::query(&this, "time_left", |story| {
            Self::in_talk(story, &listener, |it| it.time_left())
        });
        left.flatten().map_or(-1.0, |time| time.seconds())
    }

    /// Holds the `timeout` of the options that are on offer, or lets it run on. Hold it for as long as
    /// your screen has yet to show the options.
    #[func(gd_self)]
    fn hold_timeout(
        this: Gd<Self>,
        is_held: bool,
        #[opt(default = &AnyValue::default())] listener: AnyValue,
    ) {
        Self::query(&this, "hold_timeout", |story| {
            Self::in_talk(story, &listener, |it| it.hold_timeout(is_held))
        });
    }

    /// Returns which line of a dialog node would be said, and why, without changing anything. If
    /// `node` is empty, the current talk's node is used, or else the npc's first.
    #[func(gd_self)]
    fn explain_line(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_line", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), false)
        })
        .map(GrsExplanation::create)
    }

    /// Returns which of a dialog node's rows with a `speaker` would be said, and why the rest would be
    /// skipped, without changing anything.
    #[func(gd_self)]
    fn explain_speakers(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_speakers", |it| {
            it.explain_speakers(&who(&npc)?, optional(&node).as_ref())
        })
        .map(GrsExplanation::create)
    }

    /// Returns which options of a dialog node would be offered, and why the rest would not, without
    /// changing anything.
    #[func(gd_self)]
    fn explain_options(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "")] node: GString,
    ) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_options", |it| {
            it.explain_node(&who(&npc)?, optional(&node).as_ref(), true)
        })
        .map(GrsExplanation::create)
    }
}
