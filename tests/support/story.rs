//! Wraps the Story layer's calls to take names.

use grs_core::ActorId;
use grs_core::database::Listed;
use grs_story::{Choice, Offered, Settings, Stack, Story, StoryEvent, Text};

use crate::TestHost;

fn counts(stacks: Vec<Stack>) -> String {
    Vec::from_iter(stacks.iter().map(|it| format!("{}:{}", it.id, it.count))).join(" ")
}

impl TestHost {
    pub fn begin_story(&self, settings: Settings) {
        self.engine(|engine| grs_story::configure(engine, settings, true));
        self.present();
    }

    pub fn begin_story_with(&self, party: &[ActorId]) {
        self.begin_story(Settings {
            party: party.to_vec(),
            waits_for_player: true,
            ..Settings::default()
        });
    }

    /// Has the story present its changes, as a game does at the end of a frame.
    pub fn present(&self) {
        self.runtime.direct(self, |context| Story::look(context, |story| story.present()));
    }

    pub fn story<T>(&self, work: impl FnOnce(&Story) -> T) -> T {
        self.runtime.direct(self, |context| Story::direct(context, work)).expect("nothing nests")
    }

    pub fn talk(&self, npc: &str) -> Result<(), String> {
        self.story(|story| story.talk(&npc.into(), None, None))
    }

    pub fn options(&self) -> Vec<String> {
        self.story(|story| story.options()).iter().map(|it| it.text.clone()).collect()
    }

    pub fn choose(&self, label: &str) {
        let index = self.options().iter().position(|it| it == label);
        let index = index.unwrap_or_else(|| panic!("{label} is not among {:?}", self.options()));
        assert_eq!(self.story(|story| story.choose(Choice::At(index as i64))), Ok(()));
    }

    /// Advances the talk until it ends or waits for a choice.
    pub fn listen(&self) {
        while self.story(|story| story.advance()) {}
    }

    pub fn open(&self, container: &str) -> Result<(), String> {
        self.story(|story| story.open(&container.into()))
    }

    pub fn close_screen(&self) {
        self.story(|story| story.set_screen_open(false));
    }

    pub fn take(&self, container: &str, item: &str) -> Result<(), String> {
        self.story(|story| story.take(&container.into(), &item.into(), None))
    }

    /// Returns a container's contents, as `item:count item:count`.
    pub fn contents(&self, container: &str) -> String {
        counts(self.story(|story| story.contents(&container.into())).expect("it is known"))
    }

    pub fn items(&self) -> String {
        counts(self.story(|story| story.items()))
    }

    /// Returns each quest in the journal, as `quest status stage`.
    pub fn quests(&self) -> Vec<String> {
        let journal = self.story(|story| story.journal());
        journal
            .iter()
            .map(|it| format!("{} {} {}", it.quest, it.status.as_str(), it.stage))
            .collect()
    }

    /// Describes the story's events since the last call.
    pub fn told(&self) -> Vec<String> {
        self.story_events.take().iter().filter_map(worded).collect()
    }
}

fn shown(option: &Offered) -> String {
    let locked = option.locked.iter().map(|why| format!(" [{}]", why.text));
    let timeout = option.timeout.iter().map(|time| format!(" ({time} s)"));
    [option.text.clone()].into_iter().chain(locked).chain(timeout).collect()
}

fn worded(event: &StoryEvent) -> Option<String> {
    let quoted =
        |text: &Option<Text>| text.as_ref().map(|it| format!(": {}", it.text)).unwrap_or_default();
    Some(match event {
        StoryEvent::Stale
        | StoryEvent::Chosen(_)
        | StoryEvent::Entered(_)
        | StoryEvent::Left(_) => return None,
        StoryEvent::TalkStarted(npc) => format!("talk {npc}"),
        StoryEvent::Line(line) => format!("line: {}", line.text),
        StoryEvent::Options(labels) => {
            format!("options: {}", Vec::from_iter(labels.iter().map(shown)).join(" | "))
        }
        StoryEvent::TalkEnded(npc) => format!("end {npc}"),
        StoryEvent::Removed(npc) => format!("remove {npc}"),
        StoryEvent::FateShown(fate, line) => {
            format!("fate {} {}{}", fate.npc, fate.how, quoted(line))
        }
        StoryEvent::BodyLaid(fate) => {
            format!("body {} at {}", fate.npc, Listed(&fate.position, ","))
        }
        StoryEvent::Restored(npc) => format!("restore {npc}"),
        StoryEvent::Stocking(container) => format!("stocking {container}"),
        StoryEvent::Opened(container, line) => format!("open {container}{}", quoted(line)),
        StoryEvent::NoteOpened(item, text) => format!("note {item}: {}", text.text),
        StoryEvent::Inventory { item, count, change } => format!("{item} {change:+} = {count}"),
        StoryEvent::TradeRefused { item, needed, held } => {
            format!("unpaid {item} {held} of {needed}")
        }
        StoryEvent::Quest { name, status, stage, .. } => {
            format!("quest {name} {} {stage}", status.as_str())
        }
    })
}
