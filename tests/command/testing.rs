use crate::{WorkDir, each};

const RULES: &str = "name,who,concept,criteria,response,id,applyactor,cooldown
Meet,,greet,met!=1,\"Hello, {player}.\",meet_1,met:1,
Again,,greet,,You again.
Hit,Em,hit,,Ow,,,10
TieA,,wave,,a
TieB,,wave,,b
Mute,Bo,wave,
";

fn messages(tests: &str) -> Vec<String> {
    let work_dir = WorkDir::with(&[("rules.csv", RULES), ("tests.csv", tests)]);
    each(&work_dir.json("test", 1)["tests"], "messages")
}

#[test]
fn rules_lines_ids_silence_and_sequences_can_be_expected() {
    let tests = "name,who,concept,facts,Expected rule,Expected line,wait
        ,Em,greet,,meet
        ,Em,greet,player:Sam,,\"Hello, Sam.\"
        ,Em,greet,,Meet,\"Hello, {player}.\"
        ,Em,greet,,,meet_1
        ,,greet,met=true,Again
        ,Bo,hit,,none
        ,Bo,wave,,none
        ,Em,wave,,TieB|TieA
        #off,Em,wave,,Nope
        story,Em,greet,,Meet
        ,Em,greet,,Again
        ,Bo,greet,,Meet
        ,Em,hit,,Hit
        ,Em,hit,,none,,9
        ,Em,hit,,Hit,,1
        afresh,Em,greet,,Meet";
    let work_dir = WorkDir::with(&[("rules.csv", RULES), ("tests.csv", tests)]);
    work_dir.expect("test", 0, &["15 tests passed, 0 failed"]);
}

#[test]
fn a_failure_names_the_row_what_happened_and_why() {
    let work_dir = WorkDir::with(&[
        ("rules.csv", RULES),
        ("checks.csv", "who,concept,facts,rule\nEm,greet,met:1,Meet\nEm,hit,,Hit"),
    ]);
    work_dir.expect(
        "test",
        1,
        &[
            "FAILED checks.csv row 2: Em, \"greet\"",
            "expected Meet, but Again wins",
            "needs met!=1 (met is 1",
            "1 test passed, 1 failed",
        ],
    );
}

#[test]
fn ties_and_slips_never_pass() {
    let found = messages(
        "who,concept,rule,line\nEm,wave,TieA\nEm,hti,none\nEm,hit,Hti\nEm,hit,none\nEm,greet,,You again.\nEm,hit,Hit,Ow!\nBo,hit,,Ow",
    );
    let expected = [
        "write TieA|TieB",
        "no concept `hti`; did you mean `hit`?",
        "no rule `Hti`; did you mean `Hit`?",
        "expected none, but Hit wins",
        "Again: matches, but loses",
        "no rule for this concept has that line",
        "but no rule fires",
    ];
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(found, part)| assert!(found.contains(part), "{found}"));
}

#[test]
fn a_broken_or_missing_tests_sheet_fails_this_command_alone() {
    let work_dir = WorkDir::with(&[("rules.csv", RULES)]);
    work_dir.expect("test", 1, &["there are no tests here"]);
    work_dir.write("tests.csv", "who,concept,facts,rule\nEm,hit,hp,Hit\nEm,hit,,");
    assert_eq!(each(&work_dir.json("test", 1), "row"), ["2", "3"]);
    work_dir.expect("check --strict", 0, &[]);
}
