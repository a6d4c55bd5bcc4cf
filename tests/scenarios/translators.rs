//! The lines that go into a translation template.

use grs_import::{MemoryFolder, script};

#[test]
fn each_spoken_line_comes_with_its_speakers_and_notes() {
    let files = [
        (
            "responses.csv",
            "name,responsetype,response,id,notes\nOuter,group,Inner,,\nInner,,,,Shouted\n,,Run!,run_01,To Bo\n,anim,wave,,",
        ),
        (
            "rules.csv",
            "name,who,responses,response,description\nA,Em|Al,Outer,,\nB,,Inner,,\nC,Bo,,Hi.,Shy\n,,,Hello.,",
        ),
    ];
    let lines = script(&MemoryFolder(&files)).unwrap().lines;
    let shown: Vec<String> = lines
        .iter()
        .filter(|it| it.is_spoken())
        .map(|it| {
            format!(
                "{}:{} {:?} {} {:?} {:?}",
                it.location.file,
                it.location.row,
                it.line.id,
                it.line.text,
                it.speaker_names().collect::<Vec<_>>(),
                it.notes
            )
        })
        .collect();
    assert_eq!(
        shown,
        [
            r#"responses.csv:4 Some("run_01") Run! ["anyone", "Al", "Em"] ["Shouted", "To Bo"]"#,
            r#"rules.csv:4 None Hi. ["Bo"] ["Shy"]"#,
            r#"rules.csv:5 None Hello. ["Bo"] []"#,
        ]
    );
}
