//! Finds paths that hold a fact, and paths whose case differs from their file's. Windows and macOS
//! open such a file in the editor, but an exported game does not, on any system.

use std::path::PathBuf;

use grs_core::{bbcode, clip_path};

use crate::diagnostic::{Code, Fault, Plain, Report, Shown};
use crate::draft::Draft;
use crate::files::ProjectFiles;
use crate::layers::story::OPTION_AUDIO;
use crate::sheets::conversations::RESUME_AUDIO;
use crate::sheets::responses::AUDIO;
use crate::table::Sheet;

pub(super) fn check(draft: &Draft, project_root: Option<PathBuf>, report: &mut Report) {
    let mut files = project_root.map(ProjectFiles::below);
    let records = draft.sheets().iter().flat_map(Sheet::records).filter(|it| !it.is_switched_off());
    for record in records {
        for (position, heading, text) in record.cells() {
            let is_audio =
                heading.known().is_some_and(|it| [AUDIO, RESUME_AUDIO, OPTION_AUDIO].contains(&it));
            if let Some(field) = is_audio.then(|| clip_path::unknown_field(text)).flatten() {
                let cause = format!("{} is not filled in in a clip's path", Shown(field));
                let help = "a path may hold only `{who}`, `{id}` and `{locale}`";
                report.add(
                    record.place_at(position),
                    Fault::new(Code::BadPlaceholder, cause).help(help),
                );
            }
            let is_path = is_audio || text.starts_with("res://");
            let is_checked = heading.is_used() && (is_path || text.contains('['));
            let Some(files) = files.as_mut().filter(|_| is_checked) else { continue };
            for path in bbcode::resource_paths(text).chain(is_path.then_some(text)) {
                let Some(right) = files.spelling(path).filter(|it| it != path) else { continue };
                let cause = format!(
                    "{} differs in case from its file, so an exported game will not find it",
                    Shown(path)
                );
                let fault =
                    Fault::new(Code::WrongCase, cause).help(format!("write `{}`", Plain(&right)));
                report.add(record.place_at(position), fault);
            }
        }
    }
}
