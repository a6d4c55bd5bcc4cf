//! Tests filling in blank ids.

use grs_core::line_keys;
use grs_import::{Change, MemoryFolder, fill_ids};
use grs_tests::{TestHost, database};

fn filled(bytes: &[u8]) -> Vec<u8> {
    after(fill_ids(&MemoryFolder(&[("rules.csv", bytes)])).unwrap().remove(0).change)
}

fn after(change: Change) -> Vec<u8> {
    let Change::Bytes(bytes) = change else { panic!("{change:?}") };
    bytes
}

fn filled_text(text: &str) -> String {
    String::from_utf8(filled(text.as_bytes())).unwrap()
}

fn keys(sheets: &str) -> Vec<String> {
    database(sheets).groups.iter().flat_map(|it| line_keys(it)).map(|it| it.to_string()).collect()
}

#[test]
fn only_the_blank_ids_change_whatever_the_files_habits() {
    let sheet = "\u{feff}sep=;\r\nBarks\r\n\r\nname;concept;response;ID;notes\r\n\
        A;hi;\"Größe\r\nzwei\";@;x\r\n;;\"Hi\" there;\"@\";\n;;Kept;mine\r;;Short;@\r\n#Off;hi;No;;\r\nB;bye;;;silent";
    let ids = keys("name,concept,response\nA,hi,\"Größe\nzwei\"\n,,\"Hi\" there\n,,Short");
    let expected = ids.iter().fold(sheet.to_owned(), |text, id| text.replacen('@', id, 1));
    let blank = sheet.replace("Short;@", "Short").replace('@', "");
    assert_eq!(filled_text(&blank), expected);

    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_eq!(filled(&utf16(&blank)), utf16(&expected));
    let western = |text: &str| encoding_rs::WINDOWS_1252.encode(&text[3..]).0.into_owned();
    assert_eq!(filled(&western(&blank)), western(&expected));
}

#[test]
fn a_sheet_without_the_column_gets_it_after_all_its_cells() {
    let sheet = "name,concept,response\nA,hi,Hi,stray\nB,bye\n";
    let id = &keys(sheet)[0];
    assert_eq!(
        filled_text(sheet),
        format!("name,concept,response,,id\nA,hi,Hi,stray,{id}\nB,bye\n")
    );
}

#[test]
fn a_save_from_before_still_knows_a_line_whose_typo_is_then_fixed() {
    let sheet = "name,concept,flags,response\nA,hi,,Helo\n,,norepeat,Onse";
    let before = TestHost::new(sheet);
    assert!(before.actor("em").replies("hi", 2).contains("Onse"));
    let save = before.engine(|engine| engine.save_state()).unwrap();

    let after = TestHost::new(&filled_text(sheet).replace("Onse", "Once"));
    after.engine(|engine| engine.load_state(save)).unwrap();
    assert_eq!(after.actor("em").replies("hi", 3), "HeloHeloHelo");
}

#[test]
fn a_copy_of_a_line_never_gets_the_key_of_the_original() {
    let sheet = filled_text("name,concept,response\nA,hi,Hi\n") + ",,Hi\n";
    let [first, second] = &keys(&sheet)[..] else { panic!() };
    assert_eq!(*second, format!("{first}:2"));

    let moved = format!("name,concept,response,id\nA,hi,Hi,\nB,bye,Hi,{first}\n");
    assert_eq!(keys(&filled_text(&moved)), [format!("{first}-2"), first.clone()]);
}

#[test]
fn every_text_of_a_row_keeps_its_key_also_when_it_is_then_reworded() {
    let talk = "npc,node,say,option,reply,locked,criteria,ends\nGus,start,Yes?,Bye,Mind the step.,Not yet.,a=1,yes\n";
    let banter = "conversation,speaker,say,resume\nChat,Em,Look.,As I said.\n,Bo,Where?,\n";
    for sheet in [talk, banter] {
        let filled = filled_text(sheet);
        assert_eq!(keys(&filled), keys(sheet));
        let reworded = ["Yes?", "Mind the step.", "Not yet.", "As I said."]
            .iter()
            .fold(filled, |it, text| it.replace(text, "New"));
        let sorted = |sheet: &str| std::collections::BTreeSet::from_iter(keys(sheet));
        assert_eq!(sorted(&reworded), sorted(sheet));
    }
    let named = "npc,node,option,reply,ends,id\nGus,start,Bye,Bye!,yes,bye\n";
    assert!(fill_ids(&MemoryFolder(&[("dialog.csv", named)])).unwrap().is_empty());
    assert_eq!(keys(named), ["bye", "bye.reply"]);
}

#[test]
fn sheets_with_errors_are_left_alone() {
    assert!(
        fill_ids(&MemoryFolder(&[("rules.csv", "name,criteria,response\nA,Nope,Hi")])).is_err()
    );
}

#[test]
fn a_repeated_header_stays_a_header() {
    let filled = filled_text("name,concept,response\nA,hi,Hi\nname,concept,response\nB,bye,Bye");
    assert_eq!(database(&filled).rules.len(), 2);
}

/// A sheet to which the writer adds a first row each time that it is opened.
struct BeingSaved(std::cell::Cell<usize>);

impl grs_import::Folder for BeingSaved {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> std::io::Result<Vec<String>> {
        Ok(vec!["rules.csv".into()])
    }

    fn open(&self, _: &str) -> std::io::Result<(impl std::io::Read, u64)> {
        self.0.set(self.0.get() + 1);
        let rows: String =
            (0..self.0.get()).rev().map(|it| format!("R{it},hi,Line {it}\n")).collect();
        let text = format!("name,concept,response\n{rows}");
        let length = text.len() as u64;
        Ok((std::io::Cursor::new(text), length))
    }
}

#[test]
fn ids_go_on_their_own_rows_and_never_over_a_later_save() {
    let rewrite = fill_ids(&BeingSaved(1.into())).unwrap().remove(0);
    let after = after(rewrite.change);
    assert_eq!(after, filled(&rewrite.before));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.csv");
    let later = rewrite.before.to_ascii_uppercase();
    for (saved, is_replaced, left) in [(&later, false, &later), (&rewrite.before, true, &after)] {
        std::fs::write(&path, saved).unwrap();
        let outcome = grs_import::replace_file(&path, &rewrite.before, &after).unwrap();
        assert_eq!((outcome, &std::fs::read(&path).unwrap()), (is_replaced, left));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
