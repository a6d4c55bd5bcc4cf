//! Runs the `grs` command as a user does.
#![cfg(test)]

mod building;
mod checking;
mod conversations;
mod explaining;
mod exploring;
mod lines;
mod manual;
mod minds;
mod projects;
mod releasing;
mod simulating;
mod starting;
mod stories;
mod templates;
mod testing;
mod translations;
mod voices;
mod workbooks;
mod writing;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A text with everything that could act on a terminal, a browser or a spreadsheet.
const HOSTILE: &str = "=1+1 <script>alert(1)</script> \u{1b}[31m\u{9b}2J\u{202e}";

/// A temporary working directory to run the command in.
struct WorkDir(tempfile::TempDir);

struct Run {
    code: i32,
    /// The standard output, followed by the standard error.
    text: String,
}

impl WorkDir {
    fn with(files: &[(&str, &str)]) -> Self {
        let work_dir = Self(tempfile::Builder::new().prefix("grs (é) ").tempdir().unwrap());
        files.iter().for_each(|(name, text)| work_dir.write(name, text));
        work_dir
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from));
        self.write(name, self.read(name).replace(from, to));
    }

    /// Runs `grs` with the arguments split at spaces. Colours are forced on, so that an escape
    /// sequence in a sheet is not removed merely because the output is a pipe.
    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grs"));
        command.current_dir(self.0.path()).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        let output = command.args(arguments.split(' ')).output().unwrap();
        let mut text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let styles = ["0", "1", "2", "4", "32", "33", "1m\u{1b}[31", "31m\u{1b}[1"];
        for style in styles.iter().rev() {
            text = text.replace(&format!("\u{1b}[{style}m"), "");
        }
        assert!(!text.contains(['\u{1b}', '\u{9b}']), "{text:?}");
        Run { code: output.status.code().unwrap(), text }
    }

    #[track_caller]
    fn expect(&self, arguments: &str, code: i32, parts: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, code, "{}", run.text);
        parts
            .iter()
            .for_each(|part| assert!(run.text.contains(part), "no {part:?} in\n{}", run.text));
        run.text
    }

    #[track_caller]
    fn json(&self, arguments: &str, code: i32) -> Value {
        serde_json::from_str(&self.expect(&format!("{arguments} --format json"), code, &[]))
            .unwrap()
    }
}

/// Returns one field of each item of an array, as text.
fn each(items: &Value, field: &str) -> Vec<String> {
    let text = |it: &Value| it[field].as_str().map_or_else(|| it[field].to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(text).collect()
}

/// Returns the distinct lines of a simulation's transcript, sorted.
fn heard(run: &Value) -> Vec<String> {
    let mut lines = each(&run["transcript"], "text");
    lines.sort();
    lines.dedup();
    lines
}
