//! The methods that the Playground's story mode and the graphs call.

use godot::prelude::*;
use grs_core::Name;
use grs_studio::story_playground::StoryPlayground;
use grs_studio::{graph, playthrough};

use super::studio::GrsStudio;
use super::{size, to_variant};
use crate::disk;

#[godot_api(secondary)]
impl GrsStudio {
    #[func]
    fn story_view(&mut self) -> Variant {
        to_variant(self.story().view())
    }

    #[func]
    fn story_choices(&mut self, search: String, limit: i64) -> Variant {
        to_variant(self.story().choices(&search, size(limit)))
    }

    #[func]
    fn story_state(&mut self, search: String, limit: i64) -> Variant {
        to_variant(self.story().state(&search, size(limit)))
    }

    // Takes a row's step, or returns a link to the cell that keeps its option closed.
    #[func]
    fn story_choose(&mut self, key: String) -> Variant {
        to_variant(self.story().choose(&key))
    }

    #[func]
    fn story_take(&mut self, step: String) {
        self.story().take_typed(&step);
    }

    #[func]
    fn story_edit(&mut self, group: String, key: String, text: String) {
        self.story().edit(&group, &key, &text);
    }

    #[func]
    fn story_go_to(&mut self, count: i64) {
        self.story().go_to(size(count));
    }

    #[func]
    fn story_step_forward(&mut self) {
        self.story().step_forward();
    }

    #[func]
    fn story_set_seed(&mut self, seed: i64) {
        self.story().set_seed(seed as u64);
    }

    // Opens a talk at the node of a row of dialog. Returns false for any other rule.
    #[func]
    fn story_take_row(&mut self, rule: String) -> bool {
        self.story().take_row(&Name::new(&rule))
    }

    // Saves the steps so far. Returns the `path` of the new tests sheet, or else the `problem`.
    #[func]
    fn story_save_test(&mut self) -> VarDictionary {
        save_tests(self.story().as_test())
    }

    // Whether the chosen databases have nothing but a story to play.
    #[func]
    fn has_only_story(&self) -> bool {
        self.project.library().entries.iter().all(|it| it.is_of_story())
    }

    #[func]
    fn graphs(&self, search: String, limit: i64) -> Variant {
        to_variant(graph::list(self.project.library(), &search, size(limit)))
    }

    #[func]
    fn graph(&self, key: String) -> Variant {
        to_variant(graph::graph(self.project.library(), &key))
    }
}

pub(super) fn save_tests(sheet_and_folder: Result<(String, &str), String>) -> VarDictionary {
    let saved = sheet_and_folder.and_then(|(sheet, folder)| {
        let path = playthrough::write_tests(&disk::on_disk(&folder.into()), &sheet);
        let path =
            path.map_err(|error| format!("No tests sheet can be written in {folder}: {error}."))?;
        Ok(GString::from(folder)
            .path_join(&*path.file_name().unwrap_or_default().to_string_lossy()))
    });
    match saved {
        Ok(path) => vdict! { "path" => &path },
        Err(problem) => vdict! { "problem" => problem.as_str() },
    }
}

impl GrsStudio {
    pub(super) fn story(&mut self) -> &mut StoryPlayground {
        let library = self.project.library();
        let story = self.story.get_or_insert_with(|| StoryPlayground::new(library.clone()));
        story.follow(library);
        story
    }
}
