//! The Social layer's sheets: checking them by cell, and storing them as text.

use grs_import::{MemoryFolder, stored};
use grs_tests::workbooks::{xlsx, xlsx_rows};
use grs_tests::{all_places, compile, database};

use crate::{NOTHING, RULES, sheets};

/// Returns each diagnostic as its place and its message.
fn complaints(more: &str) -> Vec<String> {
    let compiled = compile(&sheets(more));
    let messages = compiled.diagnostics.iter().map(|it| &it.message);
    let all =
        all_places(&compiled).into_iter().zip(messages).map(|(place, it)| format!("{place} {it}"));
    all.filter(|it| !it.starts_with("empty-rule")).collect()
}

#[track_caller]
fn complains(more: &str, start: &str, part: &str) {
    let all = complaints(more);
    assert!(
        matches!(&all[..], [only] if only.starts_with(start) && only.contains(part)),
        "{all:#?}"
    );
}

#[test]
fn a_parent_cycle_is_told_once_with_its_path() {
    let more = "== more factions\nname,parents\nc,a\na,town b\nb,c\nd,a";
    complains(more, "parent-cycle more factions.csv:B3", "`a` is in `b` is in `c` is in `a`");
    complains(
        "== more factions\nname,parents\na,a",
        "parent-cycle more factions.csv:B2",
        "`a` is in `a`",
    );
}

#[test]
fn a_line_of_ancestors_has_a_limit() {
    let line = |length| (0..length).map(|it| format!("\nf{},f{it}", it + 1)).collect::<String>();
    assert_eq!(complaints(&format!("== more factions\nname,parents\nf0,{}", line(64))), NOTHING);
    complains(
        &format!("== more factions\nname,parents\nf0,{}", line(20_000)),
        "limit more factions.csv:B67",
        "64",
    );
}

#[test]
fn an_unknown_name_is_an_error_wherever_it_stands() {
    for (more, start, part) in [
        (
            "== x factions\nname,parents\nZed,twon",
            "unknown-faction x factions.csv:B2",
            "did you mean `town`?",
        ),
        (
            "== x factions\nname,knows\nZed,hit Smitty Em",
            "unknown-faction x factions.csv:B2",
            "give it a row",
        ),
        ("== x factions\nname,knows\nZed,hti Sam", "unknown-deed x factions.csv:B2", "`hit`"),
        (
            "== x affinities\nfrom,to,value\nZed,Em,1\n,Bo,1",
            "unknown-faction x affinities.csv:A2",
            "`Zed`",
        ),
        (
            "== x affinities\nfrom,to,value\nEm,Zed,1",
            "unknown-faction x affinities.csv:B2",
            "`Zed`",
        ),
        (
            "== x deeds\nname,bearings\npray,faith:5",
            "unknown-motivation x deeds.csv:B2",
            "`motivations`",
        ),
        ("A,,a,affinity.Samm<0,x,,", "unknown-faction rules.csv:D3", "`Sam`"),
        ("A,,a,,{certainty.Zed},,", "unknown-faction rules.csv:E3", "`Zed`"),
        ("A,,a,in.twon=true,x,,", "unknown-faction rules.csv:D3", "`town`"),
        ("A,,a,knows.hti.Sam=true,x,,", "unknown-deed rules.csv:D3", "`hit`"),
        ("A,,a,knows.hit.Zed=true,x,,", "unknown-faction rules.csv:D3", "`Zed`"),
        ("A,,heard,deed=“hti”,x,,", "unknown-deed rules.csv:D3", "`hit`"),
        ("A,,a,,x,deed hti Sam Em,", "unknown-deed rules.csv:F3", "`hit`"),
        ("A,,a,,x,join twon,", "unknown-faction rules.csv:F3", "`town`"),
        ("A,,a,,x,deed hit,", "bad-effect rules.csv:F3", "`deed DEED DOER TARGET?`"),
        ("A,,a,,x,affinity Sam lots,", "bad-effect rules.csv:F3", "text for a number"),
        ("A,,witnesed,,x,,", "similar-name rules.csv:C3", "`witnessed`"),
        ("A,,a,afinity.Sam<0,x,,", "similar-name rules.csv:D3", "`affinity.Sam`"),
        ("A,,heard,doer=“Gnag”,x,,", "similar-name rules.csv:D3", "`gang`"),
        ("A,,a,in.town,x,,", "unknown-criterion rules.csv:D3", "`in.town=true`"),
        ("A,,witnessed,reach=“site”,x,,", "contradiction rules.csv:D3", "`reach` is never"),
    ] {
        complains(more, start, part);
    }
}

#[test]
fn a_misspelt_motivation_is_caught_on_either_side() {
    let both = |held, borne| {
        format!(
            "== x factions\nname,motivations\nP,justice:1\nQ,{held}:1\n== x deeds\nname,bearings\nd,{borne}:5"
        )
    };
    complains(
        &both("justice", "justise"),
        "unknown-motivation x deeds.csv:B2",
        "did you mean `justice`?",
    );
    complains(
        &both("justise", "justice"),
        "unused-motivation x factions.csv:B3",
        "did you mean `justice`?",
    );
}

#[test]
fn a_wrong_cell_says_what_it_should_hold() {
    for (sheet, header, row, code, part) in [
        ("factions", "name,power", "Z,101", "bad-number", "0 to 100"),
        ("factions", "name,motivations", "Z,justice:2", "bad-number", "0 to 1"),
        ("factions", "name,motivations", "Z,justice", "bad-list", "`justice:1"),
        ("factions", "name,baseline", "Z,plesure:5", "bad-list", "did you mean `pleasure`?"),
        ("factions", "name,baseline", "Z,0 0 -101", "bad-number", "-100 to 100"),
        ("factions", "name,parents", "Z,town TOWN", "bad-list", "twice"),
        ("factions", "name,knows", "Z,hit", "bad-list", "DEED DOER TARGET"),
        ("factions", "name,knows", "Z,hit Z Em", "suspect-cell", "own deed"),
        ("factions", "name,crowd", "Z,many", "bad-bool", "`yes`"),
        ("factions", "parents,name", "town,Doer", "bad-name", "a meaning"),
        ("affinities", "from,value,to", "Em,5,Bo", "duplicate-name", "affinities.csv, cell B3"),
        ("affinities", "from,value,to", "Em,5,", "missing-value", "`to`"),
        ("affinities", "from,to,value", "Em,Cy,-100.5", "bad-number", "-100 to 100"),
        ("affinities", "to,value,from", "Cy,1,", "missing-value", "`from`"),
        ("deeds", "name,impact", "d,200", "bad-number", "-100 to 100"),
        ("deeds", "name,impact", "d,-0.4", "suspect-cell", "less than 1"),
        ("deeds", "name,secret,reach", "d,yes,victim", "suspect-cell", "nobody learns"),
        ("deeds", "name,reach", "d,20", "bad-reach", "under `radius`"),
        ("deeds", "name,radius", "d,0", "bad-number", "above 0"),
        ("deeds", "name,blame", "d,50", "bad-number", "`50%`"),
        ("deeds", "name,lasts", "d,00:30:00", "spreadsheet-damage", "as seconds"),
    ] {
        let column = if sheet == "affinities" { "C" } else { "B" };
        complains(
            &format!("== x {sheet}\n{header}\n{row}"),
            &format!("{code} x {sheet}.csv:{column}2"),
            part,
        );
    }
}

#[test]
fn a_misspelt_row_that_would_leave_a_speaker_out_is_pointed_out() {
    complains(
        "A,Emily,a,,x,,\nB,Emily,b,,x,,\n== x factions\nname\nEmliy",
        "similar-name x factions.csv:A2",
        "`Emily`",
    );
}

#[test]
fn a_games_own_tables_are_not_taken_for_its_sheets() {
    let tables = "== factions\nname,colour,banner\nRed,f00,x\n== weapons\nname,reach,power\nAxe,2,5
        == doors\nfrom,to,key\nhall,yard,x\n== rates\nfrom,to,value,date\nEUR,USD,1,x\n== settings\nname,value\nvolume,3";
    assert_eq!(database(&format!("{RULES}\n{tables}")).social, Default::default());
}

#[test]
fn a_workbooks_tabs_are_read_whatever_their_names() {
    let tabs = [
        ("1", "name,concept,criteria,response\nA,a,affinity.Old_Tom>0,x"),
        ("2", "Name,Parent\nOld Tom,\nEm,“Old Tom”"),
        ("3", "From,To,Value\nEm,Old Tom,-5"),
        ("4", "Name,Impact\nhit,-5"),
    ];
    let book = xlsx(&tabs.map(|(title, rows)| (title, xlsx_rows(rows))));
    let compiled = grs_import::compile(&MemoryFolder(&[("book.xlsx", book)]));
    assert_eq!(all_places(&compiled), NOTHING);
    let it = compiled.database.unwrap().social;
    assert_eq!([it.factions.len(), it.affinities.len(), it.deeds.len()], [2, 1, 1]);
}

#[test]
fn all_of_it_is_stored_as_text_and_damage_to_that_is_refused() {
    let text = stored::encode(&database(&sheets(
        "== x factions\nname,parents,motivations,power,baseline,knows,crowd\nOld Tom,,,,,,
        Zed,“Old Tom” town,peace:0.25,7,arousal:-3,hit “Old Tom” Em; gift Sam,yes
        == x deeds\nname,bearings,radius\npray,peace:-4.5,12",
    )));
    let line = "\nfaction Zed\tparents: \"Old Tom\" town\tmotivations: peace:0.25\tpower: 7\tbaseline: arousal:-3\tknows: hit \"Old Tom\" Em; gift Sam\tcrowd: true\n";
    assert!(text.contains(line), "{text}");
    for (good, bad) in [
        ("faction Al", "faction Bo"),
        ("\nfaction town", ""),
        ("faction town", "faction town\tparents: Em"),
        ("deed gift", "deed gif"),
        ("affinity Bo\tto: Em", "affinity Em\tto: Bo"),
        ("\tvalue: 50", ""),
    ] {
        assert!(
            text.contains(good)
                && stored::decode("a.tres", 1, &text.replacen(good, bad, 1)).is_err(),
            "{good}"
        );
    }
}
