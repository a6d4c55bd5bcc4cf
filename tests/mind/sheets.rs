//! The Mind layer's sheets: recognising them, checking them by cell, and storing them.

use grs_import::{MemoryFolder, stored};
use grs_tests::workbooks::{xlsx, xlsx_rows};
use grs_tests::{all_places, compile, database};

use crate::{NOTHING, sheets};

/// Returns each diagnostic as `code cell: message`, where the cell is in the sheet added last.
fn faults(more: &str) -> Vec<String> {
    let diagnostics = compile(&sheets(more)).diagnostics.into_iter();
    diagnostics
        .map(|it| format!("{} {}{}: {}", it.code.as_str(), it.column, it.row, it.message))
        .collect()
}

#[track_caller]
fn expect(more: &str, starts: &[&str]) {
    let faults = faults(more);
    let is_met = faults.len() == starts.len()
        && faults.iter().zip(starts).all(|(it, start)| it.starts_with(start));
    assert!(is_met, "{faults:#?}");
}

#[test]
fn sound_sheets_draw_no_remark_even_with_a_facts_sheet() {
    let uses = "All,say,tag.acrostic_cat>0 tag.repeat=0 tag.gift=0 slot.recall=exists value.n>1 confidence>0 \
        repeats=0 turn>1 asked=“Pet” answer=“cat” mood<9,,{text} {slot.answer},mem.pet:{slot.cat}:3t,,mood {value.n}; ask Pet,";
    assert_eq!(faults(uses), NOTHING);
    assert_eq!(faults(&format!("{uses}\n== facts\nname\nhealth")), NOTHING);
}

#[test]
fn an_undeclared_tag_is_an_error_wherever_it_stands() {
    let typo = |cell: &str| format!("unknown-tag {cell}: no tag is named `ruud`");
    expect("A,a,tag.ruud>0,,x,,,,", &[&typo("C6")]);
    expect("A,a,tag.acrostic_ruud>0,,x,,,,", &[&typo("C6")]);
    expect("A,a,answer=“ruud”,,x,,,,", &[&typo("C6")]);
    expect("A,a,,,{slot.ruud},,,,", &[&typo("E6")]);
    expect("A,a,,,x,,,mood {tag.ruud},", &[&typo("H6")]);
    expect("== more actors\nname,likes\nBo,ruud:1", &[&typo("B2")]);
    expect("== more questions\nname,response,expect\nQ,x,cat ruud", &[&typo("C2")]);
    expect(
        "A,a,tag.rdue>0,,x,,,,",
        &["unknown-tag C6: no tag is named `rdue`; did you mean `rude`?"],
    );
    expect(
        "A,a,tag.repaet>0,,x,,,,",
        &["unknown-tag C6: no tag is named `repaet`; did you mean `repeat`?"],
    );
    expect(
        "A,a,tag.off>0,,x,,,,\n== more lexicon\ntag,word\n#off,x",
        &["unknown-tag C6: no tag is named `off`; its row is switched off"],
    );
}

#[test]
fn an_unknown_question_a_misspelt_verb_and_other_slips_are_caught() {
    expect(
        "A,a,,,x,,,ask Pets,",
        &["unknown-question H6: no question is named `Pets`; did you mean `Pet`?"],
    );
    expect("A,a,asked=“Pets”,,x,,,,", &["unknown-question C6"]);
    expect("A,a,,,x,,,aks Pet,", &["unknown-verb H6: no verb is named `aks`; did you mean `ask`?"]);
    expect(
        "A,a,tag.cat,,x,,,,",
        &[
            "unknown-criterion C6: no criterion is named `tag.cat`; a tag is a number from 0 to 1, so write `tag.cat>0`",
        ],
    );
    expect(
        "A,a,dodge=“unsur”,,x,,,,",
        &["contradiction C6: `dodge` is never `unsur`; did you mean `unsure`?"],
    );
    expect(
        "A,a,mood=“glad”,,x,,,,",
        &[
            "mixed-types C6: the fact `mood` is tested as text here, but GRS supplies it as a number",
        ],
    );
    expect("A,a,,,x,mood:++5,,,", &["hidden-fact F6: a GrsMind supplies `mood` itself"]);
    expect(
        "A,a,confidnce>0,,x,,,,",
        &["similar-name C6: only this row names the fact `confidnce`; did you mean `confidence`?"],
    );
}

#[test]
fn a_tag_is_held_to_its_range() {
    expect("A,a,tag.cat=exists,,x,,,,", &["suspect-cell C6: `tag.cat=exists` holds for any text"]);
    expect("A,a,tag.cat>50,,x,,,,", &["contradiction C6: `tag.cat>50` never holds"]);
    expect("A,a,tag.cat=missing,,x,,,,", &["contradiction C6"]);
    expect(
        "A,a,tags.cat>0,,x,,,,",
        &["similar-name C6: a mind has no fact `tags.cat`; did you mean `tag.cat`?"],
    );
    expect("A,a,\"tag.cat>0.3,<0.31 tag.rude=1 tag.gift<$tag.cat\",,x,,,,", &[]);
    expect(
        "== more lexicon\ntag,word\ncat,kit*",
        &["suspect-cell B2: the `*` in `kit*` is no wildcard"],
    );
    expect(
        "== more actors\nmood,likes\n1,cat:1",
        &["missing-column A1: an actors sheet needs a `name` column"],
    );
}

#[test]
fn a_folder_without_the_layer_keeps_its_own_meaning_for_those_names() {
    let own = "name,concept,criteria,applyactor,response\nA,a,tag.x=“y” dodge=“left” mood=“glad”,mood:“sad”,x";
    assert_eq!(all_places(&compile(own)), NOTHING);
}

#[test]
fn each_cell_of_a_lexicon_is_checked() {
    expect(
        "== more lexicon\ntag,word,weight,match\n,orphan,,\nrepeat,a,,\ntwo words,b,,\nx,❤️,,\n,c,2,\n,d,,inside\n,\"e, f\",,",
        &[
            "missing-value A2: this row needs the name of a tag",
            "bad-name A3: GRS itself gives `repeat` a meaning",
            "bad-name A4",
            "bad-word B5",
            "bad-number C6: `2` is not a weight above 0 and up to 1",
            "bad-match D7",
            "suspect-cell B8: `e, f` is one phrase",
        ],
    );
}

#[test]
fn typos_on_a_row_in_which_no_word_can_have_any_is_pointed_out() {
    expect(
        "== more lexicon\ntag,word,match\nx,soup|pizza,typos\n,tea|soup,typos\n,123456,typos\n\
         ,ありがとうございます,typos\n,go away,typos\n,,typos\n,jam,endings",
        &["suspect-cell C3: `typos` does nothing", "suspect-cell C4", "suspect-cell C5"],
    );
}

#[test]
fn each_cell_of_the_questions_and_the_actors_is_checked() {
    expect(
        "== more questions\nname,response,expect,turns\nA,,cat,\nB,x,,0\n,y,cat,\nCat,x,,\nB,z,,",
        &[
            "missing-value B2",
            "bad-number D3",
            "misplaced-value C4",
            "duplicate-name A6",
            "duplicate-name A2",
        ],
    );
    expect(
        "== more actors\nname,mood,likes,faces\nA,101,,\nB,,cat,\nC,,cat:1 CAT:2,\nD,,,a:0 b\nE,,,a:5 b:5\nMIMI,,,",
        &[
            "bad-number B2",
            "bad-list C3",
            "bad-list C4",
            "bad-list D5",
            "bad-list D6",
            "duplicate-name A7",
        ],
    );
}

#[test]
fn a_misspelt_row_of_the_actors_sheet_is_pointed_out() {
    let sheets = "name,who,concept,response\nA,Emily,a,x\nB,Emily,b,y\n== actors\nname,mood\nEmliy,1\nGuard,2";
    assert_eq!(all_places(&compile(sheets)), ["similar-name actors.csv:A2"]);
}

#[test]
fn a_games_own_tables_are_not_taken_for_its_sheets() {
    let tables = "name,concept\nA,a
        == actors\nname,hp,speed\nOrc,5,2\n== items\nname,effects,tag,price\nAxe,cuts,x,5
        == quiz\nname,turns,prize\nQ,3,x\n== questions\nname,response\nWhy,Because";
    let database = compile(tables).database.unwrap();
    assert!(database.actors.is_empty() && database.mind == Default::default());
    assert_eq!((database.rules.len(), database.groups.len()), (1, 1));
}

#[test]
fn a_workbooks_tabs_are_read_whatever_their_names() {
    let tabs = [
        ("1", "name,concept,criteria,response\nA,say,tag.cat>0,x"),
        ("2", "Tag,Words\ncat,cat|kitten"),
        ("3", "Name,Response,Expect\nPet,Pets?,cat"),
        ("4", "Name,Likes\nOld Tom,cat:1"),
        ("5", "Name,Arguments\ngive,item"),
    ];
    let book = xlsx(&tabs.map(|(title, rows)| (title, xlsx_rows(rows))));
    let compiled = grs_import::compile(&MemoryFolder(&[("book.xlsx", book)]));
    assert_eq!(all_places(&compiled), NOTHING);
    let it = compiled.database.unwrap();
    assert_eq!(
        [it.mind.tags[0].words.len(), it.mind.questions.len(), it.actors.len(), it.verbs.len()],
        [2, 1, 1, 1]
    );
}

#[test]
fn all_of_it_is_stored_as_text_and_damage_to_that_is_refused() {
    let more = "A,a,,,x,n:{slot.cat}:2t,,hand “a b” {from}; mood -1.5,3t\n== verbs\nname,arguments\nhand,item count?
        == more actors\nname,mood,faces\nBo,12.5,a b c\n== more lexicon\ntag,word,match\ncat,猫,part";
    let text = stored::encode(&database(&sheets(more)));
    assert!(
        text.contains("\ntag cat\n\nword cat\n\nword meow\tweight: 0.4\n\nword 猫\tmatch: part\n"),
        "{text}"
    );
    for (good, bad) in
        [("tag gift", "tag cat"), ("verb hand", "verb take"), ("\ntag cat", ""), ("\tturns: 2", "")]
    {
        assert!(stored::decode("a.tres", 1, &text.replacen(good, bad, 1)).is_err(), "{good}");
    }
}
