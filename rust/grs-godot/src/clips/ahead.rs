//! Chooses the clips to load ahead: those that may follow a line that is playing, and then those
//! with which the characters in the scene may start to speak.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use godot::classes::Os;
use godot::prelude::*;
use grs_core::database::ResponseKind;
use grs_core::{ActorId, Catalog, Name, Response, Upcoming};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::{self, Reason};
use crate::runtime::RUNTIME;
use crate::{settings, translation};

const LINES_AFTER_ONE: usize = 32;
const MOST_SOON: usize = 256;
const LINES_PER_SPEAKER: usize = 256;
/// Each look for a file costs the main thread a few microseconds.
const LOOKS_PER_FRAME: usize = 8;

static HAS_CAST_CHANGED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Plan {
    /// What the plan was made for. A change of any of these starts it again.
    catalog: Weak<Catalog>,
    voice_path: Option<Rc<str>>,
    locales: Vec<String>,
    soon: VecDeque<(ActorId, Upcoming)>,
    /// The characters whose lines have been asked for.
    speakers: FxHashSet<Name>,
    /// Those whose lines are not all loaded. They take turns, so that each gets a share of the cache.
    turns: VecDeque<(ActorId, Name, Option<std::vec::IntoIter<Upcoming>>)>,
}

thread_local! {
    static PLAN: RefCell<Plan> = RefCell::default();
    /// The first few lines that have started in this frame.
    static STARTED: RefCell<Vec<Arc<Response>>> = const { RefCell::new(Vec::new()) };
    static HAS_THREADS: bool = Os::singleton().has_feature("threads");
}

/// Call this when an actor has entered or left the scene.
pub fn note_cast() {
    HAS_CAST_CHANGED.store(true, Ordering::Relaxed);
}

pub fn note_line(line: &Arc<Response>) {
    STARTED.with_borrow_mut(|started| {
        if started.len() < LOOKS_PER_FRAME {
            started.push(Arc::clone(line));
        }
    });
}

/// Releases Godot's objects while Godot is still there.
pub fn clear() {
    drop((PLAN.take(), STARTED.take()));
    cache::clear();
}

pub fn end_frame() {
    let (catalog, voice_path) =
        (RUNTIME.with(|it| Arc::clone(it.catalog())), settings::voice_path());
    let (mut plan, started) = (PLAN.take(), STARTED.take());
    cache::update();
    let is_voiced = voice_path.is_some() || catalog.has_audio();
    let player = || translation::locale_of(ActorId::NOBODY, false);
    let locales = if is_voiced { super::locales(player, None) } else { Vec::new() };
    let catalog = Arc::downgrade(&catalog);
    if !plan.catalog.ptr_eq(&catalog)
        || (&plan.voice_path, &plan.locales) != (&voice_path, &locales)
    {
        // What has played stays, since a level's database may come and go in the middle of a talk.
        cache::keep_only_of(|_| false);
        plan = Plan { catalog, voice_path, locales, ..Plan::default() };
        note_cast();
    }
    if is_voiced && HAS_THREADS.with(|it| *it) && settings::clip_cache_bytes() > 0 {
        plan.follow_cast();
        started.iter().for_each(|line| plan.follow(line));
        plan.load();
    }
    PLAN.set(plan);
}

impl Plan {
    fn follow_cast(&mut self) {
        if !HAS_CAST_CHANGED.swap(false, Ordering::Relaxed) {
            return;
        }
        let cast = RUNTIME.with(|engine| {
            let named = |actor| Some((actor, engine.actor_name(actor)?.clone()));
            Vec::from_iter(engine.present_actors().into_iter().filter_map(named))
        });
        let present = FxHashMap::from_iter(cast.iter().map(|(actor, name)| (name, *actor)));
        let was_full = cache::is_full();
        if cache::keep_only_of(|name| present.contains_key(name)) && was_full {
            // Those who stay get another chance at the room that is free now.
            (self.speakers, self.turns) = Default::default();
        }
        self.speakers.retain(|name| present.contains_key(name));
        self.turns.retain(|it| present.contains_key(&it.1));
        let newcomers = cast.iter().filter(|it| self.speakers.insert(it.1.clone()));
        self.turns.extend(newcomers.map(|(actor, name)| (*actor, name.clone(), None)));
    }

    fn follow(&mut self, line: &Response) {
        let next = RUNTIME.with(|engine| engine.lines_after(line, LINES_AFTER_ONE));
        next.into_iter().rev().for_each(|it| self.soon.push_front((line.actor, it)));
        self.soon.truncate(MOST_SOON);
    }

    fn next_in_turn(&mut self) -> Option<(ActorId, Upcoming)> {
        let (actor, name, lines) = self.turns.pop_front()?;
        let own = || RUNTIME.with(|it| it.first_lines_of(&name, LINES_PER_SPEAKER)).into_iter();
        let mut lines = lines.unwrap_or_else(own);
        let next = lines.next()?;
        self.turns.push_back((actor, name, Some(lines)));
        Some((actor, next))
    }

    fn load(&mut self) {
        for _ in (0..LOOKS_PER_FRAME).take_while(|_| cache::has_free_thread()) {
            let is_soon = !self.soon.is_empty();
            let in_turn = |plan: &mut Self| (!cache::is_full()).then(|| plan.next_in_turn())?;
            let Some((actor, next)) = self.soon.pop_front().or_else(|| in_turn(self)) else {
                continue;
            };
            let (line, Upcoming { speaker, key, .. }) = (next.line(), &next);
            let is_spoken = line.kind == ResponseKind::Say && !line.text.is_empty();
            let default = self.voice_path.as_deref().filter(|_| is_spoken);
            let Some(pattern) = Some(&*line.audio).filter(|it| !it.is_empty()).or(default) else {
                continue;
            };
            let locales = super::locales(|| translation::locale_of(actor, false), None);
            if let Some(path) = super::existing(pattern, speaker.as_str(), key.as_str(), &locales) {
                cache::request(
                    &path,
                    if is_soon { Reason::Soon } else { Reason::Speaker(speaker.clone()) },
                );
            }
        }
    }
}
