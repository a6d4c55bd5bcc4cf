//! Tests that the command writes each file whole or not at all.

use std::fs;

use crate::WorkDir;

const RULES: &str = "name,concept,response\nA,hi,Hello\n";

fn file_names(work_dir: &WorkDir) -> Vec<String> {
    let entries = work_dir.path("").read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_bare_file_name_is_written_into_the_working_directory() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    work_dir.expect("lines --out script.csv", 0, &["Wrote script.csv"]);
    work_dir.edit("rules.csv", "Hello", "Howdy");
    work_dir.expect("lines --out script.csv --replace", 0, &["Wrote script.csv"]);
    assert!(work_dir.read("script.csv").contains("Howdy"));
    assert_eq!(file_names(&work_dir), ["rules.csv", "script.csv"]);
}

#[test]
fn a_failure_names_its_own_cause() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES), ("report.html", "earlier")]);
    let mut permissions = work_dir.path("report.html").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(work_dir.path("report.html"), permissions).unwrap();
    let text = work_dir.expect("simulate --html report.html", 1, &[]);
    assert_eq!(text, "error: report.html: this cannot be written: it is read-only\n");
    assert_eq!(work_dir.read("report.html"), "earlier");

    let folder_is_a_file = ["error: rules.csv: this folder cannot be made"];
    work_dir.expect("simulate --html rules.csv/report.html", 1, &folder_is_a_file);
    assert_eq!(file_names(&work_dir), ["report.html", "rules.csv"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    fn mode(work_dir: &WorkDir, name: &str) -> u32 {
        work_dir.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    /// Runs `grs` after a shell command that sets a limit or a mask. Returns its exit code and its
    /// standard error.
    fn run_after(work_dir: &WorkDir, setup: &str, arguments: &str) -> (Option<i32>, String) {
        let script = format!("{setup}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.current_dir(work_dir.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_grs")]);
        let output = shell.output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[test]
    fn a_new_file_gets_the_permissions_that_the_umask_leaves() {
        for (umask, expected) in [("umask 022", 0o644), ("umask 002", 0o664)] {
            let work_dir = WorkDir::with(&[]);
            for arguments in ["new talk", "build talk"] {
                assert_eq!(run_after(&work_dir, umask, arguments), (Some(0), String::new()));
            }
            assert_eq!(mode(&work_dir, "talk/talk.xlsx"), expected);
            assert_eq!(mode(&work_dir, "talk/talk.tres"), expected);
        }
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions_and_its_symbolic_link() {
        let work_dir = WorkDir::with(&[("shared/rules.csv", RULES)]);
        let target = work_dir.path("shared/rules.csv");
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, work_dir.path("rules.csv")).unwrap();
        work_dir.expect("lines --fill-ids", 0, &["Filled in 1 id"]);
        assert_eq!(work_dir.path("rules.csv").read_link().unwrap(), target);
        assert!(work_dir.read("shared/rules.csv").starts_with("name,concept,response,id\n"));
        assert_eq!(mode(&work_dir, "shared/rules.csv"), 0o640);
    }

    #[test]
    fn a_link_to_a_file_that_is_not_there_yet_stays_a_link() {
        let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
        symlink(work_dir.path("report.html"), work_dir.path("link.html")).unwrap();
        work_dir.expect("simulate --html link.html", 0, &[]);
        assert!(
            work_dir.path("link.html").is_symlink()
                && work_dir.read("report.html").contains("<html")
        );
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_earlier_file_whole_and_no_other() {
        // A limit on a file's size stands in for a full disk.
        let limit = "trap '' XFSZ; ulimit -f 1";
        let work_dir = WorkDir::with(&[("rules.csv", RULES), ("old.html", "earlier")]);
        for arguments in ["simulate --html old.html", "simulate --html new.html"] {
            let (code, error) = run_after(&work_dir, limit, arguments);
            assert_eq!(code, Some(1), "{error}");
            assert!(error.contains(".html: this cannot be written: File too large"), "{error}");
        }
        assert_eq!(work_dir.read("old.html"), "earlier");
        assert_eq!(file_names(&work_dir), ["old.html", "rules.csv"]);

        let work_dir = WorkDir::with(&[]);
        assert_eq!(run_after(&work_dir, limit, "new game.xlsx").0, Some(1));
        assert_eq!(file_names(&work_dir), [""; 0]);
    }
}
