//! The layer's entry points, and the order in which an update moves things on.

use std::sync::Arc;

use grs_core::layer::{LayerContext, QueryOptions};
use grs_core::{ActorId, Engine, Name, Problem, Query, Response, Value, supplied};

use crate::characters::actor_with_id;
use crate::definitions::StoryLayer;
use crate::session::{self, Readiness, Session};
use crate::state::{State, key};
use crate::{STORY, StoryEvent, fates, names};

/// Words for the player, translated and filled in.
pub type Text = Arc<Response>;

/// The story as the game calls it. A method that returns an error has changed nothing.
pub struct Story<'a> {
    pub(crate) context: &'a LayerContext<'a>,
    pub(crate) layer: Arc<StoryLayer>,
    /// The listener whose talk the methods for talks mean. See [`Self::of`].
    pub(crate) listener: Option<ActorId>,
}

impl Story<'_> {
    /// Runs a call from the game that may change something. What follows from it happens in the
    /// next update, as the game's call into the runtime ends.
    pub fn direct<T>(context: &LayerContext, work: impl FnOnce(&Story) -> T) -> T {
        let result = Self::look(context, |story| {
            if story.session(|it| it.readiness == Readiness::Waiting) {
                story.count_bag();
                story.session(|it| it.readiness = it.readiness.max(Readiness::Called));
            }
            // The game's own code may run within `work`, and must not start an update in the middle
            // of it.
            let _inside = context.enter(STORY.name, None);
            story.finish_cut_talks();
            work(story)
        });
        context.with(|engine| engine.mark_dirty(&STORY));
        result
    }

    pub fn look<T>(context: &LayerContext, look: impl FnOnce(&Story) -> T) -> T {
        look(&Story {
            context,
            layer: context.with(|engine| StoryLayer::of(engine)),
            listener: None,
        })
    }

    /// Brings the game's scene into line with the story, after a load or a change of scene.
    pub fn present(&self) {
        self.count_bag();
        let earlier = self.session(|session| {
            session.has_asked_to_present = false;
            std::mem::replace(&mut session.readiness, Readiness::Presented)
        });
        self.show_scene(earlier == Readiness::Presented);
        self.resume_talks();
        self.with(|engine| engine.mark_dirty(&STORY));
    }

    pub(crate) fn update_layer(context: &LayerContext) {
        Self::look(context, |story| story.run_update(story.session(|it| it.readiness)));
    }

    fn run_update(&self, readiness: Readiness) {
        self.end_talks_of_the_absent();
        if readiness >= Readiness::Called {
            // A line's effects may move a quest on, which the options then see.
            self.check_quests();
            while self.step_talks() {
                // A row's verb may have changed the scene.
                self.end_talks_of_the_absent();
                self.check_quests();
            }
        }
        self.finish_cut_talks();
        self.with(|engine| fates::take_dead_out_of_play(&self.layer, engine));
        if readiness == Readiness::Presented {
            self.show_deaths();
            self.open_unread_note();
        }
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.context.with(work)
    }

    pub(crate) fn state<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        self.with(|engine| look(State::of(engine)))
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        self.with(|engine| State::change(engine, change))
    }

    pub(crate) fn session<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        self.with(|engine| Session::change(engine, change))
    }

    pub(crate) fn tell(&self, event: StoryEvent) {
        self.with(|engine| session::tell(engine, event));
    }

    pub(crate) fn report(&self, problem: String) {
        self.with(|engine| engine.report(Problem::OfLayer(problem)));
    }

    /// Tells the engine that one of the layer's own facts has changed.
    pub(crate) fn touch(&self, prefix: &str, name: &Name) {
        self.with(|engine| engine.touch(&grs_core::layer::under(prefix, &names::unspaced(name))));
    }

    /// Renders a text about a character, whose name and gender go before the leader's.
    pub(crate) fn text_about(&self, rule: Option<&Name>, id: &Name, name: &Name) -> Option<Text> {
        let (rule, fact) = (rule?, &*supplied::GENDER);
        let at_death = self.state(|state| state.deaths.get(&key(id))?.gender.clone());
        let of_actor = || self.context.fact_of(self.with(|it| actor_with_id(it, id))?, fact);
        let gender = at_death.map(|it| it.0).or_else(of_actor);
        let gender = (fact.clone(), gender.unwrap_or_else(|| Value::text("")));
        self.text(Some(rule), vec![(supplied::WHO.clone(), Value::Text(name.clone())), gender])
    }

    /// Renders a cell's text, with the facts of the party's leader.
    pub(crate) fn text(&self, rule: Option<&Name>, facts: Vec<(Name, Value)>) -> Option<Text> {
        let rule = rule?;
        self.context.render_line(self.leader(), &Query::new(names::PART.clone(), facts), rule)
    }
}

/// Builds the query that an item's effects run with.
pub(crate) fn item_query(item: &Name) -> Query {
    Query::new(names::PART.clone(), vec![(names::ITEM.clone(), Value::Text(item.clone()))])
}

/// Builds a query that only these rules may answer.
pub(crate) fn query_among<'a>(
    concept: &Name,
    facts: Vec<(Name, Value)>,
    rules: impl IntoIterator<Item = &'a Name>,
) -> Query {
    Query::new(concept.clone(), facts).on(QueryOptions {
        policy: grs_core::layer::InterruptPolicy::Insists,
        only_rules: Some(rules.into_iter().cloned().collect()),
        ..QueryOptions::default()
    })
}
