//! The project's other folders of sheets, which may share translations and clips with the one at hand.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use grs_core::database::{Database, Line};
use grs_core::{Catalog, Name, clip_path};
use grs_import::{Folder, Format, ScriptLine, path_text, stored};

use crate::godot_files::{files_below, has_extension};
use crate::{Project, SheetFolder};

/// Who may say each group. `None` stands for anyone.
type Speakers = BTreeMap<Name, Vec<Option<Name>>>;

#[derive(Default)]
pub(crate) struct Others {
    pub databases: Vec<Database>,
    /// Whether a folder has errors, so that some of the project's lines are unknown.
    pub has_gaps: bool,
    folders: Vec<String>,
    /// Each database's speakers, which are worked out only if one of its lines is a namesake.
    speakers: Vec<OnceCell<Speakers>>,
    /// Where each id is, by its form in a path: the database, the group and the line.
    ids: BTreeMap<String, Vec<[usize; 3]>>,
}

/// A line of another folder that has the same id as one at hand, and another text.
pub(crate) struct Namesake<'a> {
    pub folder: &'a str,
    pub line: &'a Line,
    database: &'a Database,
    speakers: &'a OnceCell<Speakers>,
    group: &'a Name,
}

fn built(sheets: &SheetFolder) -> Option<Database> {
    let path = sheets.folder.join(sheets.database_name());
    let text = std::fs::read_to_string(&path).ok()?.replace("\r\n", "\n");
    let (version, text) = stored::contents_of(text.into())?;
    stored::decode(&path_text(&path), version, &text).ok()
}

impl Others {
    /// Reads each folder's sheets, or else its `.tres`.
    pub fn read(project: &Project, own: Option<&Path>) -> Self {
        let may_count = |path: &PathBuf| {
            Format::of(&path_text(path)).is_some() || has_extension(path, &["tres"])
        };
        let files = files_below(&project.top).filter(may_count);
        let folders = BTreeSet::from_iter(files.filter_map(|it| it.parent().map(PathBuf::from)));
        let mut others = Self::default();
        for sheets in
            folders.iter().filter(|it| Some(it.as_path()) != own).flat_map(|it| SheetFolder::at(it))
        {
            let compiled = grs_import::survey(&sheets).has_rules.then(|| sheets.database().ok());
            others.has_gaps |= matches!(compiled, Some(None));
            if let Some(database) = compiled.flatten().or_else(|| built(&sheets)) {
                others.add(
                    path_text(sheets.folder.strip_prefix(&project.top).unwrap_or(&sheets.folder)),
                    database,
                );
            }
        }
        others
    }

    fn add(&mut self, folder: String, database: Database) {
        for (group, lines) in database.groups.iter().map(|it| &it.lines).enumerate() {
            for (line, id) in
                lines.iter().enumerate().filter_map(|(at, it)| Some((at, it.id.as_ref()?)))
            {
                let places = self.ids.entry(clip_path::file_name_part(id.as_str())).or_default();
                places.push([self.databases.len(), group, line]);
            }
        }
        self.folders.push(folder);
        self.speakers.push(OnceCell::new());
        self.databases.push(database);
    }

    pub fn namesakes<'a>(&'a self, entry: &'a ScriptLine) -> impl Iterator<Item = Namesake<'a>> {
        let places = self.ids.get(&clip_path::file_name_part(entry.key.as_str()));
        let namesake = |&[place, group, line]: &[usize; 3]| {
            let (database, folder) = (&self.databases[place], &*self.folders[place]);
            let group = &database.groups[group];
            let speakers = &self.speakers[place];
            Namesake { folder, line: &group.lines[line], database, speakers, group: &group.name }
        };
        places
            .into_iter()
            .flatten()
            .map(namesake)
            .filter(|it| it.line.kind.is_text() && it.line.text != entry.line.text)
    }
}

impl Namesake<'_> {
    pub fn could_be_said_by(&self, speaker: &Name) -> bool {
        let speakers = self.speakers.get_or_init(|| {
            let catalog = Catalog::link(&[self.database]).unwrap_or_default();
            let by_group = catalog.speakers().into_iter().map(|(group, names)| {
                (group.clone(), names.into_iter().map(Option::<&Name>::cloned).collect())
            });
            by_group.collect()
        });
        let is_theirs = |name: &Option<Name>| name.as_ref().is_none_or(|it| it == speaker);
        speakers.get(self.group).is_none_or(|names| names.iter().any(is_theirs))
    }
}
