//! Rules sheets with no `name` column, or with each name on all of its rows.

use grs_core::Value;
use grs_import::stored;
use grs_tests::{TestHost, all_places, compile, compile_over, database, facts};

use crate::{NOTHING, compile_file, texts};

const BARKS: &str = "who,concept,criteria,response
    Em,hit,,Ow.\n,rain,,Wet again.\nEm,hit,health<30 armor>=1,Help!\n,,,Medic!
    em,HIT,,Stop.\nEm|Bo,greet,{= a+b}>1,Hi.\nEm,hit,armor>=1  health<30,Argh!\nBo|Em,greet,{= a + b }>1,Hey.";

fn rules(sheets: &str) -> Vec<String> {
    let groups = database(sheets).groups;
    let lines =
        |it: &grs_core::database::Group| Vec::from_iter(it.lines.iter().map(|it| it.text.clone()));
    groups.iter().map(|it| format!("{}: {}", it.name, lines(it).join(" "))).collect()
}

#[test]
fn rows_with_one_situation_are_one_rule_wherever_they_stand_and_it_is_named_after_them() {
    assert_eq!(all_places(&compile(BARKS)), NOTHING);
    let expected = [
        "Bo_or_Em.greet.a_b_over_1: Hi. Hey.",
        "Em.hit: Ow. Stop.",
        "Em.hit.armor_at_least_1.health_under_30: Help! Medic! Argh!",
        "rain: Wet again. Still.",
    ];
    assert_eq!(rules(&format!("{BARKS}\n== weather\nconcept,response\nrain,Still.")), expected);
    let host = TestHost::new(BARKS);
    let mut heard =
        [(); 3].map(|()| host.actor("Em").reply_with("hit", facts! { health: 1, armor: 1 }));
    heard.sort();
    assert_eq!(heard, ["Argh!", "Help!", "Medic!"]);
}

#[test]
fn such_a_sheet_is_known_by_its_header_alone() {
    assert_eq!(texts(&compile_file("barks.csv", "concept,response\nsun,Lovely.")), ["Lovely."]);
    let typo = compile("nmae,concept,response\nA,sun,Lovely.");
    assert!(all_places(&typo).contains(&"missing-column rules.csv:A1".into()));
}

#[test]
fn a_name_that_is_taken_is_left_to_its_owner() {
    let names =
        rules("concept,response\nrain,Wet.\n== more\nname,concept,response\nRain,storm,Pouring.");
    assert!(names[0] == "Rain: Pouring." && names[1].starts_with("rain."), "{names:?}");
    assert_eq!(
        rules("concept,criteria,response\na,{= x + y}>1,Plus.\na,{= x * y}>1,Times.").len(),
        2
    );
}

#[test]
fn effects_and_norepeat_are_each_lines_own() {
    let rows = ["hi,norepeat first,One,note 1,met:++1", "hi,,Two,note 2,met:++1"];
    let (header, verbs) =
        ("concept,flags,response,effects,applyactor", "== verbs\nname,arguments\nnote,n");
    let nameless = format!("{header}\n{}\n{}\n{verbs}", rows[0], rows[1]);
    let filled_down = format!("name,{header}\nHi,{}\nHi,{}\n{verbs}", rows[0], rows[1]);
    for sheets in [nameless, filled_down] {
        let host = TestHost::new(&sheets);
        let em = host.actor("Em");
        assert_eq!([(); 3].map(|()| em.reply("hi")), ["One", "Two", "Two"]);
        assert_eq!(host.performed.take(), ["note(1)", "note(2)", "note(2)"]);
        assert_eq!(em.fact("met"), Some(Value::Int(3)));
    }
}

#[test]
fn a_tier_that_all_rows_share_is_the_rules() {
    let host = TestHost::new("concept,criteria,flags,response\nhi,,first,Always.\nhi,n=1,,Never.");
    assert_eq!(host.actor("Em").reply_with("hi", facts! { n: 1 }), "Always.");
}

#[test]
fn what_is_unclear_is_an_error_at_its_cell() {
    let places =
        |rows: &str| all_places(&compile(&format!("who,concept,response,cooldown\n{rows}")));
    assert_eq!(places(",,Hi,"), ["missing-value rules.csv:B2"]);
    assert_eq!(places("Em,hi,Hi,\nBo,,Ho,"), ["missing-value rules.csv:B3"]);
    assert_eq!(places("Em,hi,Hi,5\nEm,hi,Ho,"), ["misplaced-value rules.csv:D3"]);
    assert_eq!(places("Em,hi,Hi,5\nEm,hi,Ho,9"), ["misplaced-value rules.csv:D3"]);
    assert_eq!(places("Em,hi,Hi,5\nEm,hi,Ho,5\nEm,,Ha,"), NOTHING);
    let unlike = compile("name,concept,response\nA,hi,Hi\nA,bye,Bye");
    assert_eq!(all_places(&unlike), ["duplicate-name rules.csv:A3"]);
}

#[test]
fn a_hash_before_the_concept_or_the_speaker_switches_a_row_off() {
    assert_eq!(
        rules("who,concept,response\nEm,#hi,No.\n#Em,hi,Nor.\n,,This.\nEm,hi,Yes."),
        ["Em.hi: Yes."]
    );
}

#[test]
fn a_save_follows_a_rule_whose_criteria_have_changed() {
    let sheets = |row: &str| format!("concept,criteria,flags,response,was\n{row}\nhi,,,Again.,");
    let before = sheets("hi,n>0,norepeat,Once.,");
    let host = TestHost::new(&before);
    assert_eq!(host.actor("Em").reply_with("hi", facts! { n: 5 }), "Once.");
    let last = stored::tres_text(&database(&before), None);
    let unstated = compile_over(&sheets("hi,n>1,norepeat,Once.,"), Some(&last));
    assert!(unstated.diagnostics[0].to_string().contains("write `hi.n_over_0` under `was`"));
    let patched = compile_over(&sheets("hi,n>1,norepeat,Once.,hi.n_over_0"), Some(&last));
    assert_eq!(all_places(&patched), NOTHING);
    let later = TestHost::new("name,concept\nA,a");
    later.engine(|engine| engine.load("game", patched.database.unwrap().into())).unwrap();
    later.engine(|it| it.load_state(host.engine(|it| it.save_state()).unwrap())).unwrap();
    assert_eq!(later.actor("Em").reply_with("hi", facts! { n: 5 }), "Again.");
}
