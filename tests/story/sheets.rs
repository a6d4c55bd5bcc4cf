use grs_import::{MemoryFolder, stored};
use grs_tests::{all_places, compile, database};

use crate::*;

const DIALOG: &str = "== dialog\nnpc,node,criteria,say,option,reply,effects,next,ends";
const THINGS: &str =
    "== items\nid,name,read\nkey,Key,\nmap,Map,North\n== stocks\nid,contents\nbox,map";

fn talk(rows: &str) -> Vec<String> {
    all_places(&compile(&format!("{DIALOG}\n{rows}\n{THINGS}")))
}

/// Compiles a quests sheet of these rows, and a line of dialog with these effects.
fn quest(rows: &str, effects: &str) -> grs_import::Compiled {
    compile(&format!(
        "{DIALOG}\nEm,start,,Hi,,,{effects},,\n{THINGS}\n== quests\nquest,stage,done,fail,effects,next,awaits\n{rows}"
    ))
}

#[test]
fn sound_sheets_draw_no_remark() {
    assert_eq!(all_places(&compile(MARSH)), NOTHING);
}

#[test]
fn unknown_references_are_reported_at_their_cells() {
    let effect = |text: &str| talk(&format!("Em,start,,Hi,,,{text},,"));
    for (text, code) in [
        ("give kye", "unknown-item"),
        ("take kye 2", "unknown-item"),
        ("stock key 1 bax", "unknown-container"),
        ("quest q", "unknown-quest"),
        ("fate eaten Emm", "unknown-character"),
        ("fate eaten nobody Emm", "unknown-character"),
        ("gain xp 1 Emm", "unknown-character"),
        ("fate eaten by Em", "bad-effect"),
        ("fate nobody", "bad-effect"),
        ("give key two", "bad-effect"),
        ("give key:2", "bad-effect"),
        ("flag seen=true", "bad-effect"),
        ("stock key", "bad-effect"),
        ("fate Em", "suspect-cell"),
        ("give key 0", "bad-number"),
        ("give key 1.5", "bad-number"),
        ("flag has.key", "hidden-fact"),
    ] {
        assert_eq!(effect(text), [format!("{code} dialog.csv:G2")], "{text}");
    }
    for (text, code) in [
        ("has.kye>0", "unknown-item"),
        ("read.mpa=true", "unknown-item"),
        ("quest.q=“open”", "unknown-quest"),
        ("fate.Emm=“alive”", "unknown-character"),
        ("fate.Em=“dead”", "suspect-cell"),
        ("read.key=true", "suspect-cell"),
        ("has.key=true", "suspect-cell"),
    ] {
        assert_eq!(
            talk(&format!("Em,start,{text},Hi,,,,,")),
            [format!("{code} dialog.csv:C2")],
            "{text}"
        );
    }
    assert_eq!(talk("Em,start,,Hi,,,,tael,\n,tale,,So,,,,,"), ["unknown-node dialog.csv:H2"]);
    let lists =
        "name,concept\nA,kit\n== items\nid,name\nkey,Key\n== actors\nname,carries\nEm,kye\nBo,key:0
        == stocks\nid,contents,per_member\nbox,key kye:2,kti\nEm,key,kit";
    assert_eq!(
        all_places(&compile(lists)),
        [
            "unknown-item actors.csv:B2",
            "bad-number actors.csv:B3",
            "unknown-item stocks.csv:B2",
            "unknown-concept stocks.csv:C2",
            "duplicate-name stocks.csv:A3"
        ]
    );
    let stages = quest("q,one,stage.q=“tow”,quest.q=“two”,,tow,\n,two,yes,,,,", "quest q tree");
    assert_eq!(
        all_places(&stages),
        [
            "unknown-stage dialog.csv:G2",
            "unknown-stage quests.csv:C2",
            "contradiction quests.csv:D2",
            "unknown-stage quests.csv:F2"
        ]
    );
    assert!(stages.diagnostics[3].message.ends_with("did you mean `two`?"));
}

#[test]
fn cells_that_do_not_go_together_are_errors() {
    assert_eq!(talk("Em,start,,Hi,,Yes,,,"), ["misplaced-value dialog.csv:F2"]);
    assert_eq!(talk("Em,start,,Hi,,,,start,yes"), ["misplaced-value dialog.csv:I2"]);
    assert_eq!(talk(",start,,Hi,,,,,"), ["missing-value dialog.csv:A2"]);
    assert_eq!(
        all_places(&quest("q,one,yes,,,,\n,,,has.key>0,give map,,", "")),
        ["misplaced-value quests.csv:E3"]
    );
    assert_eq!(all_places(&quest("q,done,yes,,,,", "")), ["bad-name quests.csv:B2"]);
    assert_eq!(all_places(&quest("q,,,,,,", "")), ["missing-value quests.csv:A2"]);
    assert_eq!(
        all_places(&compile("name,concept\nA,a\n== items\nid,on_read\nkey,give key")),
        ["misplaced-value items.csv:B2"]
    );
}

#[test]
fn nodes_that_are_never_reached_or_never_left_are_reported() {
    assert_eq!(
        talk("Em,start,,Hi,,,,,\n,lost,,Eh,,,,on,\n,on,,So,,,,,"),
        ["unreachable dialog.csv:B3", "unreachable dialog.csv:B4"]
    );
    assert_eq!(talk("Em,start,,Hi,,,,,yes\n,,,,Bye,,,,yes"), ["unreachable dialog.csv:E3"]);
    assert_eq!(
        talk("Em,start,,Hi,,,,,\n,,,,Bye,,,,yes\n,,,,More,,,pit,\n,pit,,,Again,Yes,,,"),
        ["endless-talk dialog.csv:B5"]
    );
    assert_eq!(talk("Em,later,,Eh,,,,,\n,start,,Hi,,,,later,\n,#off,,No,,,,none,"), NOTHING);
    assert_eq!(
        talk(
            "Em,start,x=1,Hi,,,,,\n,,x=1 y!=missing|missing,Ho,,,,,\n,,,,Bye,,,,yes\n,,,,So long,,,,yes"
        ),
        ["always-beaten dialog.csv:D2"]
    );
}

#[test]
fn a_dead_end_says_what_is_missing() {
    let why = |done: &str, effects: &str| {
        let compiled = quest(&format!("q,one,{done},,,,"), effects);
        let found = compiled.diagnostics.iter().find(|it| it.code == grs_import::Code::DeadEnd)?;
        assert_eq!((found.row, found.column.as_str()), (2, "C"));
        Some(found.cause_and_help().0.split_once(": ")?.1.to_owned())
    };
    for (done, effects, reason) in [
        (
            "",
            "quest q failed",
            "it has no `done`, and no effect moves it on, as `quest q done` would",
        ),
        ("has.key>0", "", "no stock, body or effect gives `key`"),
        ("read.key=true", "give key", "`key` has nothing to read"),
        ("gate=true", "", "no `flag` or `applyworld` sets `gate`, and no facts sheet lists it"),
        ("gate=true", "flag gaet", "nothing sets `gate`, though something sets `gaet`"),
        ("gate=true", "flag gate false", "nothing gives `gate` such a value"),
        ("xp>9", "share xp 10", "`xp` is an actor's fact, which a quest tests as `party.xp`"),
        ("party.xp>9", "", "no effect changes `xp`, and no facts sheet lists it"),
        ("x>2 x<1", "flag x 5", "its tests cannot all hold"),
    ] {
        assert_eq!(why(done, effects).as_deref(), Some(reason));
    }
    for (done, effects) in [
        ("", "quest q done"),
        ("has.key>0", "give key"),
        ("has.key=0", ""),
        ("read.map=true", ""),
        ("gate=true", "flag gate"),
        ("party.xp>9", "share xp 10"),
        ("fate.Em!=“alive”", ""),
    ] {
        assert_eq!(why(done, effects), None, "{done}");
    }
}

#[test]
fn an_effect_counts_only_for_the_stages_that_it_can_move_on() {
    let stages = "q,one,,,,two,\n,two,,,,,";
    assert_eq!(all_places(&quest(stages, "quest q two")), ["dead-end quests.csv:C3"]);
    let only_at_two = format!(
        "{DIALOG}\nEm,start,stage.q=“two”,Hi,,,quest q done,,\n== quests\nquest,stage,done,next\nq,one,,two\n,two,,"
    );
    assert_eq!(all_places(&compile(&only_at_two)), ["dead-end quests.csv:C2"]);
    assert_eq!(
        all_places(&quest("q,one,yes,,,,\n,two,yes,,,,", "")),
        ["unreachable quests.csv:B3"]
    );
}

#[test]
fn columns_may_be_filled_down_and_a_node_may_have_rows_anywhere() {
    let [sparse, filled] = [("", "", ""), ("Em", "start", "Bell")].map(|(npc, node, title)| {
        let quest = if npc.is_empty() { "" } else { "q" };
        database(&format!(
            "{DIALOG}\nEm,start,,Hi,,,,,\n{npc},{node},,,Go,,,two,\n{npc},two,,So,,,,,\n{npc},start,,,Bye,,,,yes
            == quests\nquest,title,stage,done,next\nq,Bell,one,yes,two\n{quest},{title},two,yes,"
        ))
    });
    assert_eq!(sparse, filled);
    assert_eq!(sparse.story.dialogs[0].nodes[0].options.len(), 2);
}

#[test]
fn a_games_own_tables_are_not_taken_for_story_sheets() {
    let kind = |name: &str, header: &str| {
        grs_import::sheet_kind(
            &MemoryFolder(&[("rules.csv", "name,concept\nA,a"), (name, header)]),
            name,
        )
        .map(|it| it.title())
    };
    assert_eq!(kind("talks.csv", "NPC,Node,Say"), Some("dialog"));
    assert_eq!(kind("things.csv", "id,name,On Read,read"), Some("items"));
    assert_eq!(kind("dialog.csv", "name,who,concept,response"), Some("rules"));
    for (name, header) in [
        ("items.csv", "id,name,price,damage"),
        ("dialog.csv", "keys,en,fr"),
        ("quests.csv", "id,title,reward"),
        ("list.csv", "id,name"),
    ] {
        assert_eq!(kind(name, header), None, "{header}");
    }
}

#[test]
fn ids_are_filled_in_for_dialog_alone() {
    let files = [
        ("dialog.csv", "npc,node,say,option,reply,ends\nEm,start,Hi,,,\n,,,Bye,So long,yes"),
        ("items.csv", "id,name\nkey,Key"),
    ];
    let filled = grs_import::fill_ids(&MemoryFolder(&files)).unwrap();
    assert_eq!(
        Vec::from_iter(filled.iter().map(|it| (it.file_name.as_str(), it.count))),
        [("dialog.csv", 3)]
    );
    let grs_import::Change::Bytes(bytes) = &filled[0].change else { panic!() };
    let script = grs_import::script(&MemoryFolder(&[("dialog.csv", bytes)])).unwrap();
    assert!(script.lines.iter().all(|it| it.line.id.is_some()));
}

#[test]
fn a_stored_story_that_has_lost_a_line_is_refused() {
    let text = stored::encode(&database(MARSH));
    for start in ["item key", "node alone", "dialog Ferryman", "quest bell", "rule item.key.name"] {
        let damaged =
            Vec::from_iter(text.lines().filter(|line| !line.starts_with(start))).join("\n");
        assert!(stored::decode("a.tres", stored::FORMAT_VERSION, &damaged).is_err(), "{start}");
    }
}

#[test]
fn slips_that_would_pass_in_silence_are_pointed_at() {
    assert_eq!(
        all_places(&quest("q,one,yes,quest.q=missing,fate cursed,,", "")),
        ["contradiction quests.csv:D2", "suspect-cell quests.csv:E2"]
    );
    let misspelt = talk("Gaurd,start,,Hi,,,,,\n,,,,Bye,,,,yes\n== actors\nname,carries\nGuard,key");
    assert_eq!(misspelt, ["similar-name dialog.csv:A2"]);
}
