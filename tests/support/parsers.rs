//! States what must hold of each parser, whatever its input. The property tests and the fuzzer both
//! call these functions, which panic if it does not hold.

use grs_core::{Catalog, Engine, Name, Packed, SaveError, Sum, Value, template};
use grs_import::{Compiled, Diagnostic, MemoryFolder, stored};

use crate::{TestHost, workbooks};

const SAVED_GAME: &str = "name,concept,flags,responses,applyactor,applyworld,cooldown
    T,say,,,pet:1:3t,,2t\nA,a,,Lines,seen:++1:30,mood:“calm”,2\nB,b,norepeat peractor,Lines,,level:0.5,
    == responses\nname,flags,response,resaydelay,then\nLines,peractor,x,9,any b 5\n,norepeat,y,,
    == questions\nname,response,turns\nQ,Why?,9
    == factions\nname,parents,knows\ntown,,\nem,town,hit al town\nbo,town,\nal,club,\nclub,,
    == affinities\nfrom,to,value\ntown,town,50\n== deeds\nname,impact,blame\nhit,-40,0.5
    == dialog\nnpc,node,say,option,effects,ends\ncy,start,Hi {mood}.,,give note; quest q; fate ill al,\n,,,Bye,,yes
    == items\nid,name,read\nnote,Note,Hello\n== actors\nname,carries\nal,note:2
    == quests\nquest,stage,done,next\nq,one,has.note>0,two\n,two,has.note>5,
    == behaviours\nname,responsetype,response,exit\nsit,call,rest,nod\nrest,hold,,nod\nnod,anim,nod,
    == conversations\nconversation,concept,speaker,say,resume,effects,applyworld
    Row,row,self,One,So.,converse Next,rows:++1\n,,di,Two,,,\nNext,,di,Three,,,";

/// Compiles files, and asserts that there is either a database or an error, that the messages are
/// safe for a terminal, and that storing the database loses nothing.
fn compile(files: &[(&str, &[u8])]) -> Compiled {
    let compiled = grs_import::compile(&MemoryFolder(files));
    assert_ne!(compiled.database.is_some(), compiled.diagnostics.iter().any(Diagnostic::is_error));
    for text in compiled.diagnostics.iter().map(Diagnostic::to_string) {
        assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
        assert!(text.lines().count() <= 3, "{text:?}");
    }
    if let Some(database) = &compiled.database {
        let text = stored::encode(database);
        let read_back = stored::decode("a.tres", stored::FORMAT_VERSION, &text);
        assert_eq!(read_back.as_ref(), Ok(database), "{text}");
        assert!(Catalog::link(&[database]).is_ok());
    }
    compiled
}

/// The names of the files that form feeds split the input into, in order.
const SHEET_NAMES: [&str; 19] = [
    "rules.csv",
    "criteria.csv",
    "responses.csv",
    "facts.csv",
    "tests.csv",
    "verbs.csv",
    "actors.csv",
    "lexicon.csv",
    "questions.csv",
    "factions.csv",
    "affinities.csv",
    "deeds.csv",
    "dialog.csv",
    "items.csv",
    "stocks.csv",
    "quests.csv",
    "behaviours.csv",
    "conversations.csv",
    "concepts.csv",
];

/// Compiles the bytes as CSV files between form feeds, and asserts that filling in the ids changes
/// nothing else. Returns the errors if the sheets are refused.
pub fn sheet(bytes: &[u8]) -> Result<(), Vec<String>> {
    let errors = |all: &[Diagnostic]| {
        Vec::from_iter(all.iter().filter(|it| it.is_error()).map(Diagnostic::to_string))
    };
    let files = Vec::from_iter(SHEET_NAMES.into_iter().zip(bytes.split(|&it| it == 0x0c)));
    let expectations = grs_import::expectations(&MemoryFolder(&files));
    let compiled = compile(&files);
    let before = compiled.database.ok_or_else(|| errors(&compiled.diagnostics))?;
    let filled = grs_import::fill_ids(&MemoryFolder(&files)).map_err(|it| errors(&it))?;
    let changed = |name: &str| match &filled.iter().find(|it| it.file_name == name)?.change {
        grs_import::Change::Bytes(bytes) => Some(&bytes[..]),
        grs_import::Change::Cells(_) => None,
    };
    let files: Vec<_> =
        files.iter().map(|&(name, bytes)| (name, changed(name).unwrap_or(bytes))).collect();
    let mut after = compile(&files).database.expect("ids add no error");
    for (group, old) in after.groups.iter_mut().zip(&before.groups) {
        for (line, old) in std::sync::Arc::make_mut(group).lines.iter_mut().zip(&old.lines) {
            let takes_none = line.kind == grs_core::database::ResponseKind::Label;
            assert!(
                (line.id.is_some() || takes_none)
                    && old.id.iter().all(|it| line.id.as_ref() == Some(it))
            );
            line.id = old.id.clone();
        }
    }
    assert_eq!(after, before);
    expectations.map(drop).map_err(|it| errors(&it))
}

/// Compiles the bytes as a workbook file, and as the XML of a tab in each format.
pub fn workbook(bytes: &[u8]) {
    compile(&[("a.xlsx", bytes)]);
    compile(&[("a.xlsx", &workbooks::xlsx(&[("rules", bytes)]))]);
    compile(&[("a.ods", &workbooks::ods(&[("rules", bytes)]))]);
}

/// Returns whether a cell is accepted. Any error must be reported at the cell's own row.
fn cell(file: &str, header: &str, start: &str, text: &str) -> bool {
    let accepted = [",", ";"].map(|separator| {
        let (header, start) = (header.replace(',', separator), start.replace(',', separator));
        let sheet = format!("{header}\n{start}{separator}\"{}\"", text.replace('"', "\"\""));
        let files = [("barks.csv", &b"name,concept\nOther,hi"[..]), (file, sheet.as_bytes())];
        let compiled = compile(&files);
        let mut errors = compiled.diagnostics.iter().filter(|it| it.is_error());
        assert!(errors.all(|it| it.file == file && it.row == 2 && !it.column.is_empty()));
        compiled.database.is_some()
    });
    accepted[0]
}

/// Tries a text as a rule's terms and in the `match` column. Returns whether `match` accepts it.
pub fn pattern(text: &str) -> bool {
    cell("rules.csv", "name,criteria", "A", text);
    cell("criteria.csv", "name,fact,match", "C,x", text)
}

pub fn then(text: &str) -> bool {
    cell("rules.csv", "name,concept,response,then", "A,hi,Hi", text)
}

pub fn apply(text: &str) -> bool {
    _ = grs_import::fact_from_text(text);
    cell("rules.csv", "name,concept,applyactor", "A,hi", text)
}

/// Returns whether a text is accepted as the arguments of a verb that takes any.
pub fn effects(text: &str) -> bool {
    let sheet = format!("name,concept,effects\nA,hi,\"do {}\"", text.replace('"', "\"\""));
    let files = [("rules.csv", sheet.as_bytes()), ("verbs.csv", b"name,arguments\ndo,all...")];
    compile(&files).database.is_some()
}

/// Returns whether a text is a sum. It asserts that its usual form is the same sum, that its value is
/// finite, and that each kind of cell agrees.
pub fn sum(text: &str) -> bool {
    let parsed = Sum::parse(text);
    if let Ok(sum) = &parsed {
        let usual = Sum::body_of(&sum.written().as_str()[1..]).and_then(|it| it.strip_suffix('}'));
        assert_eq!(usual.map(Sum::parse).as_ref(), Some(&parsed));
        for value in
            [Value::Int(i64::MIN), Value::Int(-1), Value::Float(f64::NAN), Value::Float(0.1)]
        {
            let result = sum.value_with(|_| Some(&value));
            assert!(result.iter().all(|it| it.number().is_some_and(f64::is_finite)));
        }
    }
    let sum = format!("{{={text}}}");
    let accepted = [
        cell("rules.csv", "name,criteria", "A", &format!("{sum}<{sum}")),
        pattern(&format!(">{sum}")),
        apply(&format!("a:{sum} b:++{sum}")),
        then(&format!("any hi a:{sum}")),
        effects(&sum),
        cell("rules.csv", "name,concept,response", "A,hi", &sum),
    ];
    parsed.is_ok() && accepted == [true; 6]
}

/// Tries a text in each of the Social layer's lists.
pub fn social(text: &str) {
    for column in ["motivations", "baseline", "knows"] {
        cell("factions.csv", &format!("name,{column}"), "F", text);
    }
    cell("factions.csv", "name,parents", "F", text);
    cell("deeds.csv", "name,bearings", "D", text);
}

/// Tries a text in each of the Story layer's lists and names.
pub fn story(text: &str) {
    for column in ["contents", "per_member"] {
        cell("stocks.csv", &format!("id,{column}"), "S", text);
    }
    for column in ["carries", "dead", "death_line"] {
        cell("actors.csv", &format!("name,{column}"), "A", text);
    }
    for column in ["node", "next", "effects", "option", "speaker", "call", "timeout", "locked"] {
        cell(
            "dialog.csv",
            &format!("npc,{}ends,{column}", if column == "node" { "say," } else { "node," }),
            "A,start,",
            text,
        );
    }
    for column in ["done", "fail", "next"] {
        cell("quests.csv", &format!("quest,stage,{column}"), "Q,one", text);
    }
}

/// Tries a text in each cell that only a conversation has.
pub fn conversation(text: &str) {
    cell("conversations.csv", "conversation,say,speaker", "C,Hi", text);
    for column in ["gap", "interrupt", "patience", "resume", "resume_if", "criteria", "flags"] {
        cell("conversations.csv", &format!("conversation,speaker,say,{column}"), "C,Em,Hi", text);
    }
}

/// Tries a text in each cell of a behaviour's step.
pub fn step(text: &str) {
    for kind in ["call", "wait", "find", "anim", "dispatch"] {
        cell("behaviours.csv", "name,responsetype,response", &format!("B,{kind}"), text);
    }
    for column in ["criteria", "applyobject", "exit", "flags"] {
        cell("behaviours.csv", &format!("name,responsetype,{column}"), "B,move", text);
    }
}

/// Asserts that doubled braces give the text back, and that an inserted value is never expanded.
pub fn template(text: &str) {
    let doubled = text.replace('{', "{{").replace('}', "}}");
    assert_eq!(template::fill(&doubled, |_| None).text, text);
    let value = Value::text("{a}\u{f8ff}");
    let filled = template::fill(text, |_| Some(&value));
    assert_eq!(template::map_literals(text, str::to_owned), text);
    let is_choice =
        |piece: &template::Piece| matches!(piece, template::Piece::Choice(_)).then_some(());
    let has_choice = template::find(text, is_choice).is_some();
    for (language, number) in
        [("ar", Value::Int(3)), ("ru", Value::Float(-1.5)), ("", Value::Int(i64::MIN))]
    {
        let filled = template::fill_in(text, template::Wording::of(language), |_| Some(&number));
        assert!(filled.missing.is_empty());
        _ = (template::form_problem(text, language), grs_import::mistake_in_text(text));
    }
    if has_choice || text.contains(['=', '＝']) {
        // A sum has no value here, and a choice shows only one branch, so not every fact is inserted.
        cell("rules.csv", "name,concept,response", "A,hi", text);
        return;
    }
    let count = |text: &str| text.matches('\u{f8ff}').count();
    let facts: Vec<Name> = template::facts_in(text).collect();
    let in_names: usize = facts.iter().map(|fact| count(fact.as_str())).sum();
    assert_eq!(count(&filled.text) + in_names, count(text) + facts.len());
    assert_eq!(template::fill(text, |_| None).missing, facts);
    cell("rules.csv", "name,concept,response", "A,hi", text);
}

fn game_in_progress() -> TestHost {
    let host = TestHost::new(SAVED_GAME);
    let em = host.actor_with(grs_core::ActorProfile::named("em")).with_mind();
    em.hears("hello");
    em.performing(grs_performer::Settings::default()).set_goal("nod");
    host.play(1.0);
    host.object("chair", "sit", 1.0);
    em.set_goal("sit");
    host.engine(|engine| grs_mind::set_mood(engine, em.id, 7.5));
    assert_eq!(grs_mind::ask(&host.runtime, &host, em.id, &"Q".into()), Ok(true));
    em.finish();
    host.actor_with(grs_core::ActorProfile::named("bo")).reply("b");
    em.reply("a");
    host.deed("hit al em", &[]);
    host.meet("em", "bo");
    host.advance(1.5);
    host.actor_with(grs_core::ActorProfile::named("cy"));
    host.begin_story_with(&[em.id]);
    assert_eq!(host.talk("cy"), Ok(()));
    assert_eq!(host.story(|it| it.stock(Some(&"al".into()), &"note".into(), 1)), Ok(()));
    let [_, ed] = ["di", "ed"].map(|it| host.actor_with(grs_core::ActorProfile::named(it)));
    assert!(ed.send("row"));
    host
}

/// Returns a save with something in every part.
pub fn sample_save() -> serde_json::Value {
    saved(&game_in_progress())
}

fn saved(host: &TestHost) -> serde_json::Value {
    host.engine(|engine| engine.save_state()).expect("any state can be saved")
}

/// Returns the bytes of [`sample_save`], without their checksum.
pub fn sample_save_bytes() -> Vec<u8> {
    let mut bytes = game_in_progress().save_bytes();
    bytes.truncate(bytes.len() - size_of::<u32>());
    bytes
}

/// Returns whether a save loads.
pub fn save(state: serde_json::Value) -> bool {
    loads(|engine| engine.load_state(state))
}

/// Returns whether the bytes load, once they have the checksum that a forger would give them.
pub fn save_bytes(bytes: &[u8]) -> bool {
    let bytes = with_checksum(bytes);
    loads(|engine| engine.load_packed(&Packed::from_bytes(&bytes)?))
}

pub fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()
}

/// Asserts that a refused save changes nothing, and that a loaded one can be played on, saved and
/// loaded.
fn loads(load: impl FnOnce(&mut Engine) -> Result<(), SaveError>) -> bool {
    let host = game_in_progress();
    let before = saved(&host);
    if host.engine(load).is_err() {
        assert_eq!(saved(&host), before);
        return false;
    }
    host.present();
    host.advance(6.0);
    _ = host.story(|story| story.choose(grs_story::Choice::At(0)));
    _ = (host.open("al"), host.take("al", "note"), host.quests(), host.items());
    host.actor("al").reply("a");
    host.open_deed("hit al bo");
    host.meet("em", "bo");
    host.broadcast("bo", "town");
    _ = host.why("em", "al").to_string();
    let (again, bytes) = (saved(&host), host.save_bytes());
    assert_eq!(host.engine(|engine| engine.load_state(again)).map_err(|it| it.to_string()), Ok(()));
    assert_eq!(host.load_bytes(&bytes), Ok(()));
    true
}
