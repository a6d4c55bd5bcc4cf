//! What a file's name says about its contents.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Workbook,
}

impl Format {
    /// Returns `None` for a file that cannot hold a sheet, and for office programs' lock files.
    pub fn of(file_name: &str) -> Option<Self> {
        match extension(file_name)?.as_str() {
            "csv" | "tsv" => Some(Self::Csv),
            "xlsx" | "xlsm" | "ods" => Some(Self::Workbook),
            _ => is_of_original_plugin(file_name).then_some(Self::Csv),
        }
    }
}

/// Whether the file has one of the extensions that GodotResponseSystem gives its CSV files.
pub(super) fn is_of_original_plugin(file_name: &str) -> bool {
    const EXTENSIONS: [&str; 4] = ["grsc-csv", "grsi-csv", "grsr-csv", "grsu-csv"];
    extension(file_name).is_some_and(|it| EXTENSIONS.contains(&it.as_str()))
}

/// Returns the extension in lower case, or `None` for a hidden file.
pub(super) fn extension(file_name: &str) -> Option<String> {
    let is_hidden = file_name.starts_with('.') || file_name.starts_with("~$");
    file_name.rsplit_once('.').filter(|_| !is_hidden).map(|(_, it)| it.to_ascii_lowercase())
}

pub(super) fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}
