//! Tests typed text in `explain`, `test`, `lines` and `simulate`.

use crate::{HOSTILE, WorkDir, heard};

fn work_dir() -> WorkDir {
    WorkDir::with(&[
        (
            "talk/rules.csv",
            "name,who,concept,criteria,flags,response,effects,cooldown\n\
             Cat,Bo,say,tag.cat>=0.5,,\"A {slot.cat}, {from}!\",ask Pet,2t\n\
             Answer,Bo,say,answer=exists,first,Noted.,,\n\
             Many,Bo,say,mem.pet>3,,Many.,,\n\
             Unsure,Bo,say,dodge=“unsure”,last,Eh?,,\n",
        ),
        ("talk/lexicon.csv", "tag,word,weight\ncat,cat,\n,meow,0.4\n"),
        ("talk/questions.csv", "name,response,expect\nPet,Any pets?,cat\n"),
    ])
}

#[test]
fn explain_shows_the_tags_of_a_text_and_what_they_lead_to() {
    let work_dir = work_dir();
    work_dir.expect(
        "explain talk Bo say --text CAT! from=Ann",
        0,
        &["Cat wins", "Tags: cat 1 (\"cat\")", "\"A cat, Ann!\""],
    );
    work_dir.expect(
        "explain talk Bo say --text meow",
        0,
        &["Unsure wins", "needs tag.cat>=0.5 (tag.cat is 0.4, from GRS)"],
    );
    work_dir.expect(
        "explain talk Bo say --text meow asked=Pet",
        0,
        &["Answer wins\nTags: cat 1 (\"meow\")\n\n"],
    );
    work_dir.expect(
        "explain talk Bo say --text Tom! mem.foe=tom",
        0,
        &["Tags: recall 1 (\"tom\")"],
    );
    work_dir.expect("explain talk Bo say --text -_-", 0, &["Tags: empty 1"]);
    work_dir.expect("explain talk Bo say", 0, &["give what the player types with --text"]);
    work_dir.expect(
        "explain talk Bo say --text cat mem.pet=Tom",
        0,
        &["cannot react", "`mem.pet` holds text"],
    );
    work_dir.expect(
        "explain talk Bo say --text meow --format json",
        0,
        &["\"tag\": \"cat\"", "\"confidence\": 0.4"],
    );
}

#[test]
fn endings_are_those_of_the_projects_source_language() {
    let work_dir = WorkDir::with(&[
        ("project.godot", "[grs]\nsource_language=\"de_AT\"\n"),
        ("talk/rules.csv", "name,concept,criteria,response\nChild,say,tag.child>0,Wo?"),
        ("talk/lexicon.csv", "tag,word,match\nchild,Kind,endings"),
    ]);
    work_dir.expect("explain talk Bo say --text Kindern", 0, &["Child wins"]);
    work_dir.expect("build talk", 0, &[]);
    assert!(work_dir.read("talk/talk.tres").contains("endings:de"));

    work_dir.write("project.godot", "[grs]\nsource_language=\"ja\"\n");
    work_dir.expect("check talk", 1, &["bad-match", "endings of the language `ja`"]);
}

#[test]
fn a_test_can_type_and_a_failure_names_the_tags() {
    let work_dir = work_dir();
    let tests = "name,who,concept,text,rule,line\nchat,Bo,say,my cat,,\"A cat, Player!\"\n,Bo,say,meow,Answer,\n";
    work_dir.write("talk/tests.csv", tests);
    work_dir.expect("test talk", 0, &["2 tests passed"]);
    work_dir.write("talk/tests.csv", format!("{tests}alone,Bo,say,meow {HOSTILE},Answer,\n"));
    work_dir.expect(
        "test talk",
        1,
        &["expected Answer, but Unsure wins", "the text's tags: cat 0.4"],
    );
}

#[test]
fn questions_are_lines_to_record_and_a_simulation_hears_them_all() {
    let work_dir = work_dir();
    let script = work_dir.run("lines talk").text;
    assert!(script.contains("Any pets?") && !script.contains("anyone"), "{script}");
    let run = work_dir.run("simulate talk").text;
    let count = |line| run.matches(line).count();
    let (asks, questions) =
        (count("A cat, Player!") + count("A meow, Player!"), count("Any pets?"));
    assert!(asks > 5 && questions <= asks + 1 && run.contains("Noted."), "{run}");
    assert!(!run.contains("mind.ask\""), "{run}");
}

#[test]
fn a_simulation_types_words_that_a_mind_can_remember() {
    let rules = "name,who,concept,criteria,applyactor,response\n\
                 Learn,Bo,say,tag.port>=0.5,mem.port:{slot.port},\"{slot.port}, {from}!\"\n\
                 Friend,Bo,say,tag.port>=0.5 from=“Ann”,,You again.\n\
                 Recall,Bo,idle,mem.port=exists,,I miss {mem.port}.\n";
    let work_dir = WorkDir::with(&[("rules.csv", rules), ("lexicon.csv", "tag,word\nport,Kiel\n")]);
    let run = work_dir.json("simulate", 0);
    assert_eq!(heard(&run), ["I miss Kiel.", "Kiel, Player!", "You again."]);
    let report = work_dir.run("simulate --no-transcript").text;
    assert_eq!(report.matches("tag.port=").count(), 1, "{report}");
}
