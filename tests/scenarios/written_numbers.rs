//! Tests the ways in which people and spreadsheets write numbers.

use grs_tests::{all_places, compile, database, places};

use crate::NOTHING;

/// Returns a sheet separated by semicolons, with a delay beside the number in question.
fn beside(delay: &str, number: &str) -> String {
    format!(
        "name;criteria;applyworld;response;delay\nA;gold>={number};debt:-{number};1.5 or 2,5;{delay}"
    )
}

fn plainly(delay: &str, number: &str) -> String {
    format!(
        "name,criteria,applyworld,response,delay\nA,gold>={number},debt:-{number},\"1.5 or 2,5\",{delay}"
    )
}

#[test]
fn a_files_other_numbers_settle_whether_a_point_marks_thousands() {
    for (delay, number, meant) in [
        ("1,5", "1.200", "1200"),
        ("1,5", "12.345.000", "12345000"),
        ("1,5", "1,200", "1.2"),
        ("1,5", "0.125", "0.125"),
        ("1.5", "1.200", "1.2"),
        ("", "1,200", "1.2"),
        ("", "1.200,5", "1200.5"),
    ] {
        let sheet = beside(delay, number);
        assert_eq!(all_places(&compile(&sheet)), NOTHING, "{sheet}");
        assert_eq!(
            database(&sheet),
            database(&plainly(&delay.replace(',', "."), meant)),
            "{sheet}"
        );
    }
}

#[test]
fn a_number_that_the_file_leaves_open_is_an_error_that_shows_both_ways() {
    for (delay, number, thousands, fraction) in [
        ("", "1.200", "1200", "1,2"),
        ("2", "3.000", "3000", "3"),
        ("1.250", "1.234", "1234", "1,2340"),
        ("1.5", "1,200", "1200", "1,2"),
    ] {
        let compiled = compile(&beside(delay, number));
        assert_eq!(places(&compiled)[0], "ambiguous-number rules.csv:B2", "{number}");
        let help = format!("write `{thousands}` for thousands, or `{fraction}` for the fraction");
        assert!(compiled.diagnostics[0].message.ends_with(&help), "{}", compiled.diagnostics[0]);
        for written in [thousands, fraction] {
            assert_eq!(places(&compile(&beside("", written))), NOTHING, "{written}");
        }
    }
    let mixed = "name;criteria;cooldown\nA;hp<0.5;1,5\nB;gold>1.200";
    assert_eq!(places(&compile(mixed)), ["ambiguous-number rules.csv:B3"]);
    let in_names_and_texts = "name;criteria\nA1,5;v1.5=1 map=“2,5”\nB;gold>1.200";
    assert!(places(&compile(in_names_and_texts)).contains(&"ambiguous-number rules.csv:B3".into()));
}

#[test]
fn odds_below_one_need_a_percent_sign() {
    let with = |odds: &str| format!("name,concept,response,odds\nA,hi,Hi,{odds}");
    let compiled = compile(&with("0.07"));
    assert_eq!(places(&compiled), ["ambiguous-number rules.csv:D2"]);
    assert!(compiled.diagnostics[0].message.ends_with("write `7%` or `0.07%`"));
    let read = ["0.07%", "7%", "1", "0"].map(|odds| database(&with(odds)).groups[0].lines[0].odds);
    assert_eq!(read, [0.07, 7.0, 1.0, 0.0]);
}

#[test]
fn full_width_digits_and_signs_read_as_their_plain_forms() {
    for (column, wide, plain) in [
        ("criteria", "hp<３０", "hp<30"),
        ("criteria", "体力＜３０　村人１＞＝－１．５", "体力<30 村人１>=-1.5"),
        (
            "criteria",
            "n！=1 hp＞=3 hp≦９ hp≥1 a！＝２ b＝１｜２ c＞１，＜＄d",
            "n!=1 hp>=3 hp<=9 hp>=1 a!=2 b=1|2 c>1,<$d",
        ),
        ("criteria", "a=ー５ b>１。５ c＝“＜３”", "a=-5 b>1.5 c=“＜３”"),
        ("applyworld", "n:＋＋１ 扉－１：ーー２ m＝５：３ｔ", "n:++1 扉－１:--2 m=5:3t"),
        ("delay", "１．５", "1.5"),
        ("cooldown", "３ｔ", "3t"),
        ("odds", "５０％", "50"),
        ("then", "self hi ０．５ n：３", "self hi 0.5 n:3"),
        ("effects", "mood －５", "mood -5"),
    ] {
        let sheet = |cell| format!("name,concept,response,{column}\nA,hi,３０＜,\"{cell}\"");
        assert_eq!(places(&compile(&sheet(wide))), NOTHING, "{wide}");
        assert_eq!(database(&sheet(wide)), database(&sheet(plain)), "{wide}");
    }
    let others = |cells: [&str; 4]| {
        let [test, flag, default, count] = cells;
        database(&format!(
            "name,criteria\nA,C\n== criteria\nname,fact,match,optional\nC,hp,{test},{flag}
            == facts\nname,default\nhp,{default}\n== items\nid,name\nkey,Key
            == stocks\nid,contents\nbox,key:{count}"
        ))
    };
    assert_eq!(others(["＜＝３０", "１", "－７", "２"]), others(["<=30", "1", "-7", "2"]));
    let comma = compile("name,criteria\nA,gold＝１，０００");
    assert_eq!(places(&comma), ["decimal-comma rules.csv:B2"]);
}

#[test]
fn a_name_keeps_its_full_width_signs() {
    let read = database(
        "name,concept,criteria\nA,おい！,体力＜３０ ジャン＝ポール>3\n== z criteria\nname,fact,match\n体力＜３０,hp,<9",
    );
    let terms = Vec::from_iter(read.rules[0].terms.iter().map(ToString::to_string));
    assert_eq!(terms, ["concept=\"おい！\"", "体力＜３０", "ジャン＝ポール>3"]);
}

#[test]
fn arithmetic_is_pointed_out_with_or_without_a_facts_sheet() {
    for facts in ["", "\n== facts\nname,type\ngold,number\ndebt,number"] {
        for (column, cell, code) in [
            ("criteria", "gold+debt>3", "arithmetic"),
            ("criteria", "gold>0 debt>0 gold-debt>3", "arithmetic"),
            ("criteria", "gold>$debt/2", "arithmetic"),
            ("criteria", "gold%2=1", "arithmetic"),
            ("criteria", "gold>=$debt*2", "bad-name"),
            ("applyworld", "gold:$gold+5", "arithmetic"),
            ("response", "{gold*2} for two", "bad-name"),
            ("effects", "mood {gold+1}", "arithmetic"),
        ] {
            let compiled = compile(&format!("name,concept,{column}\nA,hi,{cell}{facts}"));
            assert_eq!(all_places(&compiled), [format!("{code} rules.csv:C2")], "{cell}");
            assert!(compiled.diagnostics[0].message.contains("is read as the name of one fact"));
        }
    }
}

#[test]
fn a_fact_may_have_a_sign_in_its_name() {
    for sheets in [
        "name,criteria\nA,has-key=1 door-2=1 quest/stage=1 c++=1 luck%>3",
        "name,criteria,applyworld\nA,a+b>1,a+b:2",
        "name,criteria\nA,a*b>1\n== facts\nname,type\na*b,number",
        "name,criteria\nA,has.sword+1>0\n== items\nid,name\nsword+1,Fine sword",
    ] {
        assert_eq!(all_places(&compile(sheets)), NOTHING, "{sheets}");
    }
}
