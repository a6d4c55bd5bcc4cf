//! A conversation across a save, a change of scene and an edit of its sheet.

use super::*;

/// Returns a save from the middle of the second line.
fn in_mid_line(conversations: &str) -> Json {
    let host = game(conversations);
    enter(&host, ["Rook", "Vega"])[0].send("banter");
    host.advance(2.0);
    saved(&host)
}

/// Loads a save into a new game, and returns what is said and which effects run.
fn rest_of(save: &Json, conversations: &str) -> (String, String) {
    let host = game(conversations);
    load(&host, save);
    enter(&host, ["Vega", "Rook", "Moss"]);
    host.advance(30.0);
    assert_eq!(count(&host, "denials"), 1);
    (host.heard().join(" "), host.performed.take().join(""))
}

#[test]
fn a_running_one_resumes_after_a_load_whatever_its_interrupt_and_patience() {
    for (column, cell) in [
        ("interrupt", "resume"),
        ("interrupt", "restart"),
        ("interrupt", "drop"),
        ("patience", "0"),
    ] {
        let sheet = with_cell(SOUP, column, cell);
        assert_eq!(
            rest_of(&in_mid_line(&sheet), &sheet),
            ("Anyway. Not me. I had plans.".into(), "mark(3)".into()),
            "{cell}"
        );
    }
}

#[test]
fn a_waiting_one_keeps_what_is_left_of_its_patience() {
    let host = game(SOUP);
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    vega.remove();
    host.advance(50.0);
    let packed = host.runtime.with(|engine| engine.save_packed()).unwrap();
    for (wait, expected) in [(7.0, 4), (9.0, 0)] {
        let host = game(SOUP);
        host.engine(|engine| engine.load_packed(&packed)).unwrap();
        host.advance(wait);
        enter(&host, ["Rook", "Vega"]);
        host.advance(30.0);
        assert_eq!(host.heard().len(), expected);
    }
}

#[test]
fn the_game_hears_one_start_and_one_end_whichever_game_loads_it() {
    let changes = |host: &TestHost| {
        Vec::from_iter(
            host.log().iter().filter_map(|it| Some(it.split_once("Soup ")?.1.to_owned())),
        )
    };
    let host = game(SOUP);
    let before = saved(&host);
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    let during = saved(&host);
    load(&host, &during);
    host.advance(30.0);
    assert_eq!(changes(&host), ["starts", "pauses", "resumes", "completes"]);
    load(&host, &during);
    host.advance(3.0);
    load(&host, &before);
    host.advance(30.0);
    assert_eq!(changes(&host), ["starts", "resumes", "is lost"]);
}

#[test]
fn it_resumes_after_rows_have_been_added_sorted_reworded_or_removed() {
    let (save, rows) = (in_mid_line(SOUP), Vec::from_iter(SOUP.trim().lines()));
    let edited = |order: &[&str]| [&rows[..2], order].concat().join("\n");
    let rest = |sheet: &str| rest_of(&save, sheet);
    let added = edited(&[",,Rook,Well?,1,,mark 4,", rows[2], ",,Moss,Nor me.,1,,,", rows[3]]);
    assert_eq!(rest(&added), ("Anyway. Not me. Nor me. I had plans.".into(), "mark(3)".into()));
    let below = [rows[0], "Aside,look,Rook,.,1,,,", rows[1], rows[2], rows[3]].join("\n");
    assert_eq!(rest(&below).0, "Anyway. Not me. I had plans.");
    let sorted = [
        rows[0],
        "Soup,banter,Vega,Not me.,1,Anyway.,mark 2,denials:++1",
        ",,Rook,Who had the soup?,1,,mark 1,",
        rows[3],
    ];
    assert_eq!(rest(&sorted.join("\n")), ("Anyway. Not me. I had plans.".into(), "mark(3)".into()));
    assert_eq!(
        rest(&SOUP.replace("Not me.", "Never!")),
        ("Anyway. Never! I had plans.".into(), "mark(3)".into())
    );
    assert_eq!(rest(&edited(&[rows[3]])), ("As I said. I had plans.".into(), "mark(3)".into()));
    let renamed = with_cell(SOUP, "was", "Soup").replace("Soup,banter", "Stew,banter");
    assert_eq!(rest(&renamed), ("Anyway. Not me. I had plans.".into(), "mark(3)".into()));
}

#[test]
fn it_waits_for_its_sheets_and_keeps_its_cast_from_other_banter() {
    let (save, host) = (in_mid_line(SOUP), TestHost::with_layers(1, &grs_import::LAYERS));
    load(&host, &save);
    host.advance(500.0);
    assert_eq!(saved(&host)["conversations"], save["conversations"]);
    host.load("game", &sheets(&format!("{SOUP}\nOther,banter,Rook,Other,1\n,,Vega,.,1")));
    assert!(!enter(&host, ["Rook", "Vega"])[0].send("banter"));
    host.advance(30.0);
    assert_eq!(host.heard(), ["Anyway.", "Not me.", "I had plans."]);
}

#[test]
fn an_any_part_keeps_its_actor_and_the_query_its_facts_through_a_load_and_a_new_scene() {
    let sheet =
        "conversation,concept,speaker,say,delay\nRow,banter,self,One,1\n,,any,{badge} at {place},1";
    let scene = |host: &TestHost, places: [f64; 2]| {
        let guard = |id: &str| {
            host.actor_with(ActorProfile {
                memory_id: Some(id.into()),
                ..ActorProfile::named("Guard")
            })
        };
        ["one", "two"]
            .into_iter()
            .zip(places)
            .for_each(|(id, x)| _ = guard(id).at(x).knowing(grs_tests::facts! { badge: id }));
        enter(host, ["Rook"])[0].at(0.0).id
    };
    let host = game(sheet);
    scene(&host, [5.0, 1.0]);
    host.with_id("Rook").send_with("banter", grs_tests::facts! { place: "the gate" });
    let other = game(sheet);
    load(&other, &saved(&host));
    host.engine(|engine| {
        engine.actors_in_scene().into_iter().for_each(|it| engine.remove_actor(it))
    });
    for host in [host, other] {
        host.heard();
        scene(&host, [1.0, 5.0]);
        host.advance(30.0);
        assert_eq!(host.heard(), ["One", "two at the gate"]);
    }
}

#[test]
fn it_goes_on_in_the_edited_sheet_when_that_is_loaded_in_mid_line() {
    let edit = |sheet: &str| {
        let host = game(SOUP);
        let [rook, ..] = enter(&host, ["Rook", "Vega", "Moss"]);
        rook.send("banter");
        host.advance(2.0);
        host.log();
        host.load("game", &sheets(sheet));
        run(&host, 10.0);
        assert!(!rook.is_busy());
        events(&host)
    };
    assert_eq!(
        edit(&SOUP.replace("Rook,I had plans.", "Moss,I did.")),
        ["2.5 Moss: I did.", "3.5 Soup completes"]
    );
    assert_eq!(
        edit(&SOUP.replace("Not me.", "Never!")),
        ["2.5 Rook: I had plans.", "3.5 Soup completes"]
    );
    assert_eq!(edit(&SOUP.replace("Soup,", "Stew,")), ["2 cut Not me.", "2 Soup is lost"]);
}

#[test]
fn a_save_from_inside_a_verb_runs_the_rest_of_the_lines_effects_once() {
    let sheet = SOUP.replace("mark 2", "mark 2; mark 22");
    let (host, saves) = (game(&sheet), std::rc::Rc::new(std::cell::RefCell::new(Vec::new())));
    let own = saves.clone();
    host.script.replace(Some(std::rc::Rc::new(move |host, verb| {
        own.borrow_mut().extend(verb.map(|_| saved(host)))
    })));
    enter(&host, ["Rook", "Vega"])[0].send("banter");
    host.advance(2.0);
    assert_eq!(rest_of(&saves.borrow()[1], &sheet).1, "mark(22)mark(3)");
}
