//! The Playground's story mode plays talks and conversations step by step, and can step back.
//!
//! It keeps the steps and not the states, so it can play the same steps again after the sheets change.

mod choices;
mod state;
mod transcript;

use std::rc::Rc;

use grs_core::Name;
use serde::Serialize;
use transcript::Recorder;

use crate::headless_host::HeadlessHost;
use crate::library::Library;
use crate::playthrough::{self, Action, Playthrough, SEED, SavedTest, Step};
use crate::view::{Link, Paragraph, Tone};
use crate::wording::{self, counted, with_code};

/// The most steps whose paragraphs are shown, since a long text is slow to lay out.
const STEPS_SHOWN: usize = 150;

pub struct StoryPlayground {
    library: Rc<Library>,
    seed: u64,
    start: Playthrough,
    game: Playthrough<Recorder>,
    /// The steps so far, each with what happened in it.
    taken: Vec<(Step, Vec<Paragraph>)>,
    /// The steps that have been taken back, the next last.
    ahead: Vec<Step>,
    /// Why the last step that was tried could not be taken.
    refusal: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct View {
    pub headline: Vec<Paragraph>,
    pub transcript: Vec<Paragraph>,
    pub steps_taken: usize,
    /// The step that Step Forward would take.
    pub next_step: Option<String>,
    pub is_talking: bool,
    pub seed: u64,
    pub clock: String,
}

fn new_game(library: &Library, seed: u64) -> Playthrough {
    let mut host = HeadlessHost::empty(seed, ());
    // The error is ignored here, since the view reports that the library does not link.
    library.databases.iter().for_each(|db| _ = host.load(&db.folder, db.database.clone()));
    Playthrough::new(host, seed)
}

impl StoryPlayground {
    pub fn new(library: Rc<Library>) -> Self {
        let start = new_game(&library, SEED);
        let (game, (taken, ahead, refusal)) =
            (start.duplicate(Recorder::default()), Default::default());
        Self { library, seed: SEED, start, game, taken, ahead, refusal }
    }

    /// Switches to the latest library, and takes the same steps again as far as they still go.
    pub fn follow(&mut self, library: &Rc<Library>) {
        if !Rc::ptr_eq(&self.library, library) {
            self.library = library.clone();
            self.set_seed(self.seed);
        }
    }

    pub fn set_seed(&mut self, seed: u64) {
        (self.seed, self.start) = (seed, new_game(&self.library, seed));
        self.go_to(self.taken.len());
    }

    /// Goes back or forward to the moment after this many steps.
    pub fn go_to(&mut self, count: usize) {
        self.ahead.extend(self.taken.drain(..).rev().map(|it| it.0));
        (self.game, self.refusal) = (self.start.duplicate(Recorder::default()), None);
        while self.taken.len() < count && self.step_forward() {}
    }

    /// Takes the next of the steps that were taken back. Returns whether it could.
    pub fn step_forward(&mut self) -> bool {
        let Some(step) = self.ahead.last().cloned() else { return false };
        let (text, is_taken) = (step.to_string(), self.try_step(step));
        self.refusal.iter_mut().for_each(|why| {
            *why = format!("The next step, `{text}`, can no longer be taken. {why}")
        });
        self.ahead.pop_if(|_| is_taken).is_some()
    }

    /// A refused step leaves the game as it was.
    fn try_step(&mut self, step: Step) -> bool {
        let game = self.game.duplicate(Recorder::default());
        self.refusal = game.take(&step).err();
        if self.refusal.is_none() {
            let paragraphs = transcript::describe(&self.library, &game);
            self.taken.push((step, paragraphs));
            self.game = game;
        }
        self.refusal.is_none()
    }

    pub fn take(&mut self, step: impl Into<Step>) {
        let step = step.into();
        if self.ahead.last().is_some_and(|it| it.action == step.action && step.seed.is_none()) {
            self.step_forward();
        } else if self.try_step(step) {
            self.ahead.clear();
        }
    }

    /// Takes a step that is written as in a tests sheet.
    pub fn take_typed(&mut self, text: &str) {
        let (text, seed) = Action::split_seed(text);
        match Action::parse(text) {
            Ok(action) => self.take(Step { action, seed }),
            Err(why) => self.refusal = Some(wording::sentence(&why)),
        }
    }

    /// Starts a new game with a test's seed, and takes these steps.
    pub fn replay(&mut self, steps: &[Step]) {
        (self.taken, self.ahead) = (Vec::new(), steps.iter().rev().cloned().collect());
        self.set_seed(SEED);
        self.go_to(steps.len());
    }

    /// Opens a talk at the node of a row of dialog, as things stand. Returns false for any other rule.
    pub fn take_row(&mut self, rule: &Name) -> bool {
        let library = self.library.clone();
        let dialogs = library
            .rule(rule)
            .into_iter()
            .flat_map(|it| &library.databases[it.db].database.story.dialogs);
        let mut nodes = dialogs.flat_map(|dialog| {
            dialog.nodes.iter().enumerate().map(move |(index, it)| (dialog, index, it))
        });
        let has_row = |node: &grs_core::database::story::Node| {
            node.steps().any(|it| it.rule == *rule || it.locked.as_ref() == Some(rule))
        };
        let Some((dialog, index, node)) = nodes.find(|it| has_row(it.2)) else { return false };
        if self.game.position().is_some() {
            self.take(Action::Leave);
        }
        self.take(Action::Talk {
            npc: dialog.npc.clone(),
            node: (index > 0).then(|| node.name.clone()),
            listener: None,
        });
        true
    }

    /// Returns the steps so far as a tests sheet, with the folder that it belongs in.
    pub fn as_test(&self) -> Result<(String, &str), String> {
        let mut steps = Vec::from_iter(self.taken.iter().map(|it| it.0.clone()));
        let first = steps.first_mut().ok_or("There are no steps to save yet.")?;
        first.seed = first.seed.or(Some(self.seed).filter(|&it| it != SEED));
        let test = SavedTest {
            name: "from the Playground".to_owned(),
            note: String::new(),
            steps: &steps,
        };
        // `grs test` loads one folder, so the test goes to one that can play it alone.
        let plays_alone = |db: &&crate::library::FolderDatabase| {
            let game = new_game(&Library::new(vec![(*db).clone()]), SEED);
            steps.iter().all(|step| game.take(step).is_ok())
        };
        let db = self.library.databases.iter().rev().find(plays_alone);
        let db =
            db.ok_or("A test plays one folder's sheets, and these steps need several folders.")?;
        Ok((
            playthrough::tests_sheet(&new_game(&Library::new(vec![db.clone()]), SEED), &[test]),
            &db.folder,
        ))
    }

    pub fn view(&self) -> View {
        let position = self.game.position();
        let title = match (&position, self.library.catalog()) {
            (_, Err(error)) => {
                Tone::Bad.of(format!("These databases cannot be loaded together: {error}."))
            }
            (Some(position), _) => {
                Tone::Strong.of(format!("Talking to {}, at {}", position.npc, position.node))
            }
            (None, _) => Tone::Strong.of("What does the player do?"),
        };
        let refusal = self.refusal.iter().map(|why| Paragraph::of(with_code(why, Tone::Bad)));
        View {
            headline: [title.into()].into_iter().chain(refusal).collect(),
            transcript: self.transcript(),
            steps_taken: self.taken.len(),
            next_step: self.ahead.last().map(Step::to_string),
            is_talking: position.is_some(),
            seed: self.seed,
            clock: wording::clock(self.game.with(|engine| engine.clock())),
        }
    }

    fn transcript(&self) -> Vec<Paragraph> {
        let hidden = self.taken.len().saturating_sub(STEPS_SHOWN);
        let mut paragraphs =
            Vec::from_iter((hidden > 0).then(|| {
                Tone::Faint.of(format!("{} before these", counted(hidden, "step"))).into()
            }));
        for (count, (step, happened)) in self.taken.iter().enumerate().skip(hidden) {
            let back = Tone::Faint.of("back to here").to(Link::Step { count });
            paragraphs.push(
                Paragraph::of([
                    Tone::Strong.of(transcript::worded(&step.action)),
                    Tone::Plain.of("    "),
                    back,
                ])
                .apart(),
            );
            paragraphs.extend(happened.iter().cloned().map(Paragraph::indented));
        }
        paragraphs
    }
}
