//! Holds the project's databases, for `database_keeper.gd`, the panel and the inspector.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use godot::classes::{FileAccess, ProjectSettings, ResourceUid};
use godot::prelude::*;
use grs_core::Name;
use grs_import::{Diagnostic, Folder, Grid, stored};
use grs_studio::playground::Playground;
use grs_studio::project::Project;
use grs_studio::starter::{self, Layout, STARTS};
use grs_studio::{browse, problems, sheet, summary, vocabulary};

use super::{parsed, size, text_of, to_variant};
use crate::classes::database::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::{convert, disk, settings};

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, internal)]
pub(super) struct GrsStudio {
    pub project: Project,
    pub playground: Option<Playground>,
    pub story: Option<grs_studio::story_playground::StoryPlayground>,
    pub exploration: super::explore::Exploration,
    pub coverage: super::coverage::CoverageCheck,
    /// The last sheet that was shown, by its folder and title. It is cached, since reading a large
    /// sheet takes a while.
    grid: Option<((String, String), Option<Grid>)>,
    /// For each folder, the state of its files and the warnings from comparing them with their last
    /// build. The warnings stay listed until a sheet is saved again, though that build has since
    /// been replaced.
    patch_warnings: BTreeMap<String, (BTreeMap<String, String>, Vec<Diagnostic>)>,
}

#[godot_api]
impl GrsStudio {
    // Compiles a folder, and returns its `errors` and `warnings` as text, and the `codes` among
    // them. If the file on disk should change, the result also has the bytes of the `tres`, and the
    // `database`.
    #[func]
    fn compile(&mut self, folder: GString) -> VarDictionary {
        let folder = ProjectFolder::new(&folder);
        grs_studio::source_language::set(settings::source_language());
        let mut compiled = grs_import::compile(&folder.imported());
        let (stamps, kept) = self.patch_warnings.entry(folder.path()).or_default();
        if std::mem::replace(stamps, folder.stamps()) != *stamps {
            kept.clear();
        }
        kept.retain(|it| !compiled.diagnostics.contains(it));
        compiled.diagnostics.append(kept);
        kept.extend(compiled.diagnostics.iter().filter(|it| it.code.is_of_patch()).cloned());
        let texts = |errors: bool| -> PackedStringArray {
            let chosen = compiled.diagnostics.iter().filter(|it| it.is_error() == errors);
            chosen.map(|diagnostic| GString::from(&diagnostic.to_string())).collect()
        };
        let mut result = vdict! { "errors" => &texts(true), "warnings" => &texts(false) };
        let codes = BTreeSet::from_iter(compiled.diagnostics.iter().map(|it| it.code.as_str()));
        result.set("codes", &PackedStringArray::from_iter(codes.into_iter().map(GString::from)));
        let database = compiled.database.map(Arc::new);
        if let Some(database) = &database {
            let previous = text_of(&folder.database_path());
            if let Some(text) = stored::updated_text(database, previous.as_deref()) {
                result.set("tres", &PackedByteArray::from(text.as_bytes()));
                result.set("database", &GrsDatabase::holding(database.clone()));
            }
        }
        let contents = database.map(|database| (database, compiled.sources));
        self.project.update(&folder.path(), contents, &compiled.diagnostics);
        self.grid = None;
        result
    }

    #[func]
    fn note(&mut self, problem: Variant) {
        parsed(&problem).into_iter().for_each(|problem| self.project.note(problem));
        self.grid = None;
    }

    #[func]
    fn forget(&mut self, folder: GString) {
        self.project.forget(&ProjectFolder::new(&folder).path());
    }

    // Tells the studio the path of every GrsDatabase file in the project.
    #[func]
    fn set_stored(&mut self, paths: PackedStringArray) {
        let is_leftover = |path: &&GString| {
            let folder = ProjectFolder::holding(path);
            self.project.has_sheets(&folder.path()) && folder.database_path() != **path
        };
        let paths = paths.as_slice().iter().filter(|path| !is_leftover(path));
        let paths: BTreeMap<_, _> =
            paths.map(|path| (GrsDatabase::identity_at(path), path)).collect();
        let stamp = |path| {
            format!("{} {}", FileAccess::get_modified_time(path), FileAccess::get_size(path))
        };
        let stamps = paths.iter().map(|(identity, &path)| (identity.clone(), stamp(path)));
        self.project.set_stored(&stamps.collect(), |identity| {
            let (version, text) =
                stored::contents_of(text_of(paths[identity])?.replace("\r\n", "\n").into())?;
            stored::decode(identity, version, &text).ok().map(Arc::new)
        });
        let listed = settings::databases().into_iter().map(|it| ResourceUid::ensure_path(&it));
        self.project.set_listed(listed.map(|path| GrsDatabase::identity_at(&path)).collect());
    }

    #[func]
    fn revision(&self) -> u32 {
        self.project.revision()
    }

    #[func]
    fn overview(&self) -> Variant {
        to_variant(self.project.overview())
    }

    #[func]
    fn choose(&mut self, folders: PackedStringArray) {
        self.project.choose(folders.as_slice().iter().map(GString::to_string).collect());
    }

    // Returns the known names that contain `typed`. `kind` is speaker, concept, fact or criterion.
    #[func]
    fn suggest(&self, typed: String, kind: String) -> PackedStringArray {
        vocabulary::suggestions(&typed, &self.names(&kind))
            .into_iter()
            .map(convert::string)
            .collect()
    }

    // Returns a warning if no database has the typed name, or else an empty text.
    #[func]
    fn unknown_name_warning(&self, typed: String, kind: String) -> GString {
        let (name, known) = (Name::new(typed.trim()), self.names(&kind));
        vocabulary::unknown_name_warning(&kind, &name, &known).unwrap_or_default().as_str().into()
    }

    #[func]
    fn summary(&self, mut database: Gd<GrsDatabase>) -> Variant {
        let identity = database.bind().identity();
        let contents = database.bind_mut().contents();
        to_variant(summary::of(
            &self.project,
            &identity,
            contents.as_deref().map_err(String::as_str),
        ))
    }

    #[func]
    fn identity(database: Gd<GrsDatabase>) -> GString {
        database.bind().identity().as_str().into()
    }

    #[func]
    fn problems(&self, filter: Variant, limit: i64) -> Variant {
        to_variant(problems::list(&self.project, &parsed(&filter).unwrap_or_default(), size(limit)))
    }

    #[func]
    fn problem_codes(&self) -> Variant {
        to_variant(problems::codes(&self.project))
    }

    #[func]
    fn problem(&self, key: i64) -> Variant {
        to_variant(problems::detail(&self.project, size(key)))
    }

    #[func]
    fn excerpt(&mut self, folder: String, title: String, row: i64, column: String) -> Variant {
        let wanted = (folder, title);
        self.grid.take_if(|(cached, _)| *cached != wanted);
        let (_, grid) = self.grid.get_or_insert_with(|| {
            let grid = grs_import::grid(&ProjectFolder::new(&wanted.0.as_str().into()), &wanted.1);
            (wanted, grid)
        });
        to_variant(grid.as_ref().map(|it| sheet::excerpt(it, row.try_into().unwrap_or(0), &column)))
    }

    #[func]
    fn search(&self, search: Variant, limit: i64) -> Variant {
        to_variant(browse::search(
            self.project.library(),
            &parsed(&search).unwrap_or_default(),
            size(limit),
        ))
    }

    #[func]
    fn page(&self, key: String) -> Variant {
        let library = self.project.library();
        to_variant(browse::find(library, &key).map(|place| browse::page(library, place)))
    }

    #[func]
    fn chain(&self, key: String) -> Variant {
        let library = self.project.library();
        to_variant(
            browse::find(library, &key).map(|it| browse::chain(library, it)).unwrap_or_default(),
        )
    }

    // Writes a file whole or not at all. Returns the cause of a failure, or else an empty text.
    #[func]
    fn write_file(path: GString, bytes: PackedByteArray) -> GString {
        let cause = disk::write_file(&path, bytes.as_slice()).err().map(|error| error.to_string());
        cause.unwrap_or_default().as_str().into()
    }

    // Returns the name and the description of each example that the starter sheets can hold.
    #[func]
    fn starts() -> Variant {
        to_variant(Vec::from_iter(STARTS.iter().map(|it| [it.name, it.description])))
    }

    // Writes the starter sheets. Returns the cause of a failure, or else an empty text.
    #[func]
    fn write_starter(folder: GString, starts: PackedStringArray, is_workbook: bool) -> GString {
        let settings = ProjectSettings::singleton();
        let layout = if is_workbook { Layout::Workbook(None) } else { Layout::Csv };
        let starts = Vec::from_iter(STARTS.iter().filter(|it| starts.contains(it.name)));
        let written = starter::write(&disk::on_disk(&folder), &starts, layout);
        let why = written.err().map(|error| {
            format!("{}: {error}.", settings.localize_path(&grs_import::path_text(&error.path)))
        });
        why.unwrap_or_default().as_str().into()
    }
}

impl GrsStudio {
    fn names(&self, kind: &str) -> BTreeSet<Name> {
        let known = self.project.vocabulary();
        match kind {
            "speaker" => known.actors.clone(),
            "concept" => known.concepts.clone(),
            "criterion" => known.criteria.clone(),
            _ => known.all_facts(),
        }
    }
}
