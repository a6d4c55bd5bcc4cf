//! Seeded property tests of each parser, on well-formed input and on fragments of it.

use grs_tests::parsers;
use grs_tests::workbooks::{ods_rows, xlsx_rows};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::{compile_file, pointers, seeded, texts};

const SHEETS: &str = "name,who,concept,criteria,response,odds,then,id\r\nA,Em,hi,Hurt hp<3,\"Ow, {x}\",50%,any hi 1,\r\n,,,,Café,,,a1\r\n\
    \x0cname;fact;match;optional\nHurt;hp;>1,5,<30|missing;WAHR\n\x0cname\tflags\tresponse\nG\tfirst\t\"a\nb\"\n\
    \x0cname,type,default\nhp,number,9\n\x0cwho,concept,facts,rule\nEm,hi,hp:2,A";

const MIND_SHEETS: &str = "name,concept,criteria,response,applyactor,effects,cooldown\n\
    A,say,tag.cat>0,{slot.cat},mem.pet:{text}:3t,give “a b” {from}; mood -2; ask Pet,2t\n\x0c\x0c\x0c\x0c\
    \x0cname,arguments\ngive,item count?\n\x0cname,mood,likes,faces\nBo,40,cat:+10 repeat:-1,sad:0 glad:60\n\
    \x0ctag,word,weight,match\ncat,cat|ねこ,,part\n,meow,0.4,\n\x0cname,response,expect,turns\nPet,Pets?,cat,2\n,Well?,,";

const SOCIAL_SHEETS: &str = "name,concept,criteria,response,effects\n\
    A,heard,knows.hit.from=true affinity.Old_Tom<0,{doer},deed hit {from} Em; join town\n\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\
    \x0cname,parents,motivations,power,baseline,knows,crowd\ntown,,peace:0.5,,1 2 3,,\nOld Tom,town,,9,,,yes\nEm,“Old Tom”,,,arousal:-5,hit town Em,\n\
    \x0cfrom,to,value\nEm,town,-5\n,Old Tom,20\n\x0cname,impact,bearings,reach,radius,lasts,blame,secret\nhit,-9,peace:-3,hive,5,60,50%,no";

const STORY_SHEETS: &str = "name,concept,effects\nA,kit,stock key 2\n\x0c\x0c\x0c\x0c\x0c\
    \x0cname,carries,dead,death_line\nOld Tom,key:2,yes,{who} fell.\n\x0c\x0c\x0c\x0c\x0c\
    \x0cnpc,node,criteria,say,option,reply,effects,next,ends\nEm,start,,Hi,,,quest q,,\n,,has.key>0,,Go,So,fate ill nobody,two,\n,two,,Bye,,,,,yes\n\
    \x0cid,name,description,read,on_read\nkey,Key,Old.,Words,flag seen\n\x0cid,contents,per_member\nbox,key key,kit\n\
    \x0cquest,stage,journal,done,fail,next\nq,one,Look.,seen=true,fate.Old_Tom=“alive”,two\n,two,,yes,,";

const BEHAVIOURS: &str = "name,concept,criteria\nA,decide,offer=sit\n\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\
    \x0cname,criteria,responsetype,response,effects,applyobject,exit,flags\nsit,since>9,call,go,,,go,atomic\n\
    ,object.hot=true,wait,1 2,look Em 2; shock go,n:++1,,idle\ngo,,move,,,,,\n,,anim,{who},stop,,,nowait";

const CONVERSATIONS: &str = "name,concept,criteria,response,then\nA,hit,foe.hp<3,{foe.hp},{foe} row 1 by:{who}\n\x0c\x0c\
    \x0cname,type\nfoe,actor\n\x0c\x0c\x0cname,channels\nEm,radio\n\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\x0c\
    \x0cconversation,concept,criteria,flags,speaker,say,resume,gap,interrupt,resume_if,applyworld,effects\n\
    C,row,any.hp>1,norepeat,self,Hi {any},So.,,restart,n=1,,\n,,Em.hp>0,optional,Em,No,,-1,,,n:++1,converse D\n\
    ,,,,any,Yes,,0.5,,,,\nD,,,,{foe},Bye,,,,,,\n\x0cname,channel,applyactor\nrow,radio,rows:++1";

fn scraps() -> impl Strategy<Value = String> {
    let scraps = "a A 1 0.5 - é 寒 \" “ ” | ! = < >= , ; : $ { } {{ ++ -- % # \\ \n \r \t \0 \u{1b} missing any self true \
        1e308 9223372036854775807 \u{a0} \u{301} \u{feff} WAHR 1:30";
    vec(select(scraps.split(' ').chain([" "; 3]).collect::<Vec<_>>()), 0..8)
        .prop_map(|it| it.concat())
}

fn word() -> impl Strategy<Value = &'static str> {
    select(&["hp", "Größe", "距離", "a.b_c", "Chance5%"][..])
}

fn number() -> impl Strategy<Value = String> {
    prop_oneof![
        any::<i64>().prop_map(|it| it.to_string()),
        (-1e9..1e9).prop_map(|it: f64| it.to_string())
    ]
}

fn literal() -> impl Strategy<Value = String> {
    let text = "[a-z é|,:<=$]{0,6}".prop_map(|it| format!("\"{it}\""));
    prop_oneof![number(), text, Just("TRUE".to_owned())]
}

fn pattern() -> impl Strategy<Value = String> {
    let test = prop_oneof![
        (select(&["=", "==", "!=", "!"][..]), literal())
            .prop_map(|(sign, it)| format!("{sign}{it}")),
        (select(&["<", "<=", ">", ">="][..]), number())
            .prop_map(|(sign, it)| format!("{sign}{it}")),
        word().prop_map(|it| format!(">${it}")),
        Just("missing".to_owned()),
    ];
    vec(vec(test, 1..3).prop_map(|it| it.join(",")), 1..4).prop_map(|it| it.join("|"))
}

fn then() -> impl Strategy<Value = String> {
    let target = select(&["self", "ANY", "all", "from", "Bo", "“Old Tom”"][..]);
    let facts = vec((word(), literal()).prop_map(|(fact, value)| format!(" {fact}:{value}")), 0..3);
    (target, word(), select(&["", " 0", " 2.5"][..]), facts).prop_map(
        |(target, concept, wait, facts)| format!("{target} {concept}{wait}{}", facts.concat()),
    )
}

fn apply() -> impl Strategy<Value = String> {
    let change = prop_oneof![literal(), Just("++1".to_owned()), Just("--0.5".to_owned())];
    let item = (word(), select(&[":", "="][..]), change, select(&["", ":30"][..]));
    vec(item.prop_map(|(a, b, c, d)| format!("{a}{b}{c}{d}")), 1..4).prop_map(|it| it.join(" "))
}

/// Generates copies of the bytes with a few stretches replaced by fragments or by random bytes.
fn damaged(sound: impl Into<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let sound = sound.into();
    let patch = prop_oneof![4 => scraps().prop_map(String::into_bytes), 1 => vec(any::<u8>(), 1)];
    vec((any::<Index>(), 0..6_usize, patch), 1..4).prop_map(move |edits| {
        let mut bytes = sound.clone();
        for (at, length, patch) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), patch);
        }
        bytes
    })
}

fn json() -> impl Strategy<Value = Value> {
    let odd = [
        json!(null),
        json!([]),
        json!({}),
        json!(true),
        json!(-1),
        json!(1e300),
        json!("-9223372036854775808"),
        json!("NaN"),
    ];
    prop_oneof![
        select(odd.to_vec()),
        number().prop_map(Value::from),
        scraps().prop_map(Value::from)
    ]
}

#[test]
fn the_samples_are_sound() {
    for sample in [SHEETS, MIND_SHEETS, SOCIAL_SHEETS, STORY_SHEETS, BEHAVIOURS, CONVERSATIONS] {
        assert_eq!(parsers::sheet(sample.as_bytes()), Ok(()));
        assert!(parsers::sheet(sample.replacen("name,", "nmae,", 1).as_bytes()).is_err());
    }
    assert!(parsers::save(parsers::sample_save()));
    assert!(parsers::save_bytes(&parsers::sample_save_bytes()));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_text_comes_through_a_csv_file(
        lines in vec("[a-zé寒😀\"'#=;\t\n]([a-z\"\n]|, |; |\t ){0,8}[a-z\"]", 1..5),
        separator in select(&[",", ";", "\t"][..]),
        end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let rows = lines.iter().map(|it| format!("{separator}{separator}{separator}\"{}\"\n", it.replace('"', "\"\"")));
        let text = "name,who,concept,response\nA,,hi\n".replace(',', separator) + &rows.collect::<String>();
        let compiled = compile_file("rules.csv", text.replace('\n', end));
        prop_assert_eq!(texts(&compiled), lines.iter().map(|it| it.trim()).collect::<Vec<_>>());
    }

    #[test]
    fn a_damaged_sheet_is_read_or_refused(bytes in damaged(SHEETS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn a_damaged_sheet_of_a_mind_is_read_or_refused(bytes in damaged(MIND_SHEETS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn a_damaged_sheet_of_a_story_is_read_or_refused(bytes in damaged(STORY_SHEETS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn a_damaged_sheet_of_behaviours_is_read_or_refused(bytes in damaged(BEHAVIOURS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn a_damaged_sheet_of_conversations_is_read_or_refused(bytes in damaged(CONVERSATIONS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn a_damaged_sheet_of_a_society_is_read_or_refused(bytes in damaged(SOCIAL_SHEETS)) {
        _ = parsers::sheet(&bytes);
    }

    #[test]
    fn well_formed_arguments_are_accepted(
        arguments in vec(prop_oneof![literal(), word().prop_map(String::from), word().prop_map(|it| format!("{{{it}}}"))], 0..4),
    ) {
        prop_assert!(parsers::effects(&arguments.join(" ")));
    }

    #[test]
    fn a_well_formed_match_is_accepted(text in pattern()) {
        prop_assert!(parsers::pattern(&text));
    }

    #[test]
    fn a_well_formed_then_is_accepted(text in then()) {
        prop_assert!(parsers::then(&text));
    }

    #[test]
    fn a_well_formed_apply_is_accepted(text in apply()) {
        prop_assert!(parsers::apply(&text));
    }

    #[test]
    fn scraps_are_read_or_refused_by_every_cell_parser(text in scraps()) {
        parsers::pattern(&text);
        parsers::effects(&text);
        parsers::then(&format!("any {text}"));
        parsers::apply(&format!("a:{text}"));
        parsers::template(&text);
    }

    #[test]
    fn a_damaged_save_loads_whole_or_changes_nothing(edits in vec((any::<Index>(), json()), 1..3)) {
        let mut save = parsers::sample_save();
        for (at, value) in edits {
            let mut found = Vec::new();
            pointers(&save, String::new(), &mut found);
            *save.pointer_mut(&found[at.index(found.len())]).unwrap() = value;
        }
        parsers::save(save);
    }

    #[test]
    fn forged_bytes_load_whole_or_change_nothing(bytes in damaged(parsers::sample_save_bytes())) {
        parsers::save_bytes(&bytes);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn scraps_are_read_or_refused_in_the_layers_cells(text in scraps()) {
        parsers::social(&text);
        parsers::story(&text);
        parsers::step(&text);
        parsers::conversation(&text);
    }

    #[test]
    fn a_damaged_workbook_is_read_or_refused(
        bytes in prop_oneof![
            damaged(xlsx_rows("name,concept,odds\nA,hi,<c r=\"C2\" s=\"2\"><v>0.5</v></c>")),
            damaged(ods_rows("name,concept\nA,<table:table-cell table:number-columns-repeated=\"2\"/>")),
            damaged(grs_tests::workbooks::xlsx(&[("rules", xlsx_rows("name,concept\nA,hi"))])),
        ],
    ) {
        parsers::workbook(&bytes);
    }
}
