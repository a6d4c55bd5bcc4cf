pub mod live_reload;
pub mod loader;

use std::sync::Arc;

use godot::prelude::*;
use grs_core::database::{Database, Listed};
use grs_import::{Code, Diagnostic, Folder, Format, stored};

use crate::project_folder::ProjectFolder;

/// The rules and lines of one folder of sheets, compiled into a resource.
///
/// The editor keeps the database up to date as `FOLDER/FOLDER.tres`, such as
/// `dialogue/dialogue.tres`. Commit that file and pass it to `GRS.load_database()`, or list it in
/// the project setting `grs/databases`.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct GrsDatabase {
    /// The version of the file format that the database is stored in. GRS sets this itself.
    #[var(usage_flags = [STORAGE])]
    format_version: i64,

    #[var(rename = _content, get = _get_content, set = _set_content, usage_flags = [STORAGE, INTERNAL])]
    content: PhantomVar<GString>,

    /// The stored text, kept until it is decoded. Text that cannot be decoded stays, so that saving
    /// loses nothing.
    text: Option<String>,
    database: Option<Arc<Database>>,
    diagnostics: Vec<Diagnostic>,
    /// The folder that the database was compiled from while the game runs, if it was.
    folder: Option<String>,
    base: Base<Resource>,
}

#[godot_api]
impl GrsDatabase {
    /// Compiles the sheets in a folder while the game runs, for example to load a mod. This never
    /// returns null, so call `has_errors()` on the result.
    #[func]
    fn from_folder(path: GString) -> Gd<Self> {
        Self::compile(&ProjectFolder::new(&path))
    }

    /// Returns true if the database has errors. `GRS.load_database()` refuses such a database, and
    /// `get_diagnostics()` lists the errors.
    #[func]
    fn has_errors(&mut self) -> bool {
        self.contents().is_err()
    }

    /// Returns the database's errors and warnings. Each dictionary has `severity` ("error" or
    /// "warning"), `code`, `file`, `row` (as the spreadsheet numbers it), `column` (its letter) and
    /// `message`. A problem in a workbook also has `tab`.
    ///
    /// Only a database from `from_folder()` has warnings, since a `.tres` does not store them.
    #[func]
    fn get_diagnostics(&mut self) -> Array<VarDictionary> {
        self.decode();
        self.diagnostics.iter().map(diagnostic_dictionary).collect()
    }

    #[func]
    fn _get_content(&self) -> GString {
        match (&self.text, &self.database) {
            (Some(text), _) => text.into(),
            (None, Some(database)) => (&stored::encode(database)).into(),
            (None, None) => GString::new(),
        }
    }

    #[func]
    fn _set_content(&mut self, text: GString) {
        self.text = Some(String::from_iter(text.chars()));
        self.database = None;
        self.diagnostics.clear();
    }
}

fn diagnostic_dictionary(diagnostic: &Diagnostic) -> VarDictionary {
    let mut entry = vdict! {
        "severity" => diagnostic.severity.as_str(),
        "code" => diagnostic.code.as_str(),
        "file" => diagnostic.file.as_str(),
        "row" => diagnostic.row,
        "column" => diagnostic.column.as_str(),
        "message" => diagnostic.message.as_str(),
    };
    if !diagnostic.tab.is_empty() {
        entry.set("tab", diagnostic.tab.as_str());
    }
    entry
}

impl GrsDatabase {
    pub fn compile(folder: &impl Folder) -> Gd<Self> {
        let compiled = grs_import::compile(folder);
        let mut resource = Self::new_gd();
        {
            let mut this = resource.bind_mut();
            this.format_version = stored::FORMAT_VERSION;
            this.database = compiled.database.map(Arc::new);
            this.diagnostics = compiled.diagnostics;
            this.folder = Some(folder.path());
        }
        resource
    }

    pub fn holding(database: impl Into<Arc<Database>>) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().replace_contents(database.into());
        resource
    }

    pub fn has_unreadable_file(&self) -> bool {
        self.diagnostics.iter().any(|it| it.code == Code::Unreadable)
    }

    pub fn replace_contents(&mut self, database: Arc<Database>) {
        (self.database, self.text) = (Some(database), None);
        self.format_version = stored::FORMAT_VERSION;
        self.diagnostics.clear();
    }

    /// Casts a resource to a database. If it is not one, the error says what to pass instead.
    pub fn expect(resource: Option<Gd<Resource>>) -> Result<Gd<Self>, String> {
        let resource = resource.ok_or("expected a GrsDatabase, and got null.")?;
        resource.try_cast().map_err(|other| {
            let path = other.get_path();
            if Format::of(&path.get_file().to_string()).is_some() {
                let database = ProjectFolder::holding(&path).database_path();
                format!("{path} is a sheet. Load its folder's database instead: {database}")
            } else {
                format!("expected a GrsDatabase, and got a {} {path}", other.get_class())
            }
        })
    }

    /// Returns whether the database is a `.tres` of the project, rather than sheets that were
    /// compiled as the game runs.
    pub fn is_in_project(&self) -> bool {
        self.folder.is_none() && self.base().get_path().begins_with("res://")
    }

    /// Returns the key that the engine loads this database under. Two databases with one identity
    /// are versions of each other.
    pub fn identity(&self) -> String {
        let path = self.base().get_path();
        match &self.folder {
            Some(folder) => folder.clone(),
            None if path.is_empty() => self.base().instance_id().to_string(),
            None => Self::identity_at(&path),
        }
    }

    /// Returns the identity of the database in a file.
    pub fn identity_at(path: &GString) -> String {
        let folder = ProjectFolder::holding(path);
        if folder.database_path() == *path { folder.path() } else { path.to_string() }
    }

    /// Returns the database's definitions, or its errors as text.
    pub fn contents(&mut self) -> Result<Arc<Database>, String> {
        self.decode();
        self.database.clone().ok_or_else(|| {
            let errors: Vec<_> = self.diagnostics.iter().filter(|it| it.is_error()).collect();
            Listed(&errors, "\n").to_string()
        })
    }

    /// Decodes the stored text. This waits for the first use, since Godot sets the version and the
    /// text one at a time.
    fn decode(&mut self) {
        if self.database.is_some() || !self.diagnostics.is_empty() {
            return;
        }
        let path = self.base().get_path().to_string();
        match stored::decode(&path, self.format_version, self.text.as_deref().unwrap_or_default()) {
            Ok(database) => (self.database, self.text) = (Some(Arc::new(database)), None),
            Err(diagnostic) => self.diagnostics.push(*diagnostic),
        }
    }
}
