//! Holding the floor, being cut off, and picking up again.

use super::*;

/// Starts the conversation, and has Vega hit in the middle of her line.
fn ambushed(host: &TestHost) -> [Actor<'_>; 2] {
    let actors @ [rook, vega] = enter(host, ["Rook", "Vega"]).map(|it| it.at(0.0));
    rook.send("banter");
    host.advance(2.0);
    host.log();
    assert!(vega.send("hit"));
    actors
}

#[test]
fn the_cast_are_busy_from_first_line_to_last_and_so_is_their_talk_group() {
    let host = game(SOUP);
    let [rook, vega, moss] =
        [("Rook", ""), ("Vega", "squad"), ("Moss", "squad")].map(|it| host.actor_in(it.0, it.1));
    rook.send("banter");
    for _ in 0..70 {
        assert!(rook.is_busy() && vega.is_busy() && !moss.is_busy());
        assert!([rook, vega, moss].iter().all(|it| !it.send("look") && !it.send("sigh")));
        host.advance(0.05);
    }
    assert!(!rook.is_busy() && !vega.is_busy() && moss.send("sigh"));
}

#[test]
fn a_query_that_waits_gets_its_turn_after_the_last_line() {
    let host =
        TestHost::new(&sheets(SOUP).replace("name,priority", "name,priority,wait\nsigh,,10"));
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    vega.send("sigh");
    host.advance(10.0);
    assert_eq!(events(&host)[4..], ["3.5 Soup completes", "3.5 Vega: Sigh."]);
}

#[test]
fn it_resumes_at_the_cut_line_two_seconds_after_the_cast_are_free() {
    let host = game(SOUP);
    ambushed(&host);
    host.advance(20.0);
    let expected = [
        "2 cut Not me.",
        "2 Soup pauses",
        "2 Vega: Ow!",
        "5 Soup resumes",
        "5 Vega: Anyway.",
        "6.67 Vega: Not me.",
        "7.92 Rook: I had plans.",
        "8.92 Soup completes",
    ];
    assert_eq!(events(&host), expected);
    assert_eq!(
        (host.performed.take().join(""), count(&host, "denials")),
        ("mark(1)mark(2)mark(3)".into(), 1)
    );
}

#[test]
fn cut_in_a_gap_it_resumes_at_the_line_that_was_due_with_that_rows_own_words() {
    let host = game(SOUP);
    let [rook, _, moss] = ["Rook", "Vega", "Moss"].map(|it| host.actor_in(it, "squad"));
    rook.send("banter");
    host.advance(2.4);
    host.log();
    moss.send("hit");
    host.advance(20.0);
    assert_eq!(lines(&host), ["Moss: Ow!", "Rook: As I said.", "Rook: I had plans."]);
}

#[test]
fn a_cut_line_is_said_again_though_its_own_write_has_spoilt_its_criteria() {
    let host = game(
        &with_cell(SOUP, "criteria", "").replace("denials:++1,", "denials:++1,denials=missing"),
    );
    ambushed(&host);
    host.advance(20.0);
    assert_eq!(host.heard()[2..], ["Ow!", "Anyway.", "Not me.", "I had plans."]);
}

#[test]
fn restart_goes_back_to_the_first_line_and_drop_ends_it() {
    let host = game(&with_cell(SOUP, "interrupt", "restart"));
    ambushed(&host);
    host.advance(20.0);
    assert_eq!(
        lines(&host)[1..],
        ["Rook: Anyway.", "Rook: Who had the soup?", "Vega: Not me.", "Rook: I had plans."]
    );
    assert_eq!(
        (host.performed.take().join(""), count(&host, "denials")),
        ("mark(1)mark(2)mark(3)".into(), 1)
    );

    let host = game(&with_cell(SOUP, "interrupt", "Drop"));
    ambushed(&host);
    host.advance(20.0);
    assert_eq!(events(&host), ["2 cut Not me.", "2 Soup is lost", "2 Vega: Ow!"]);
}

#[test]
fn every_bark_starts_the_two_seconds_again_until_patience_runs_out() {
    for (patience, end) in [("", "62 Soup is lost"), ("7", "9 Soup is lost")] {
        let host = game(&with_cell(SOUP, "patience", patience));
        let [rook, _] = ambushed(&host);
        for _ in 0..30 {
            host.advance(2.5);
            assert!(rook.send("sigh"));
        }
        let log = events(&host);
        assert_eq!(
            Vec::from_iter(log.iter().filter(|it| it.contains("Soup"))),
            ["2 Soup pauses", end]
        );
    }
}

#[test]
fn one_of_the_cast_leaving_being_disabled_or_going_out_of_reach_cuts_it_off() {
    let disable = |host: &TestHost, actor: Actor, is_disabled| {
        host.runtime.set_profile(
            host,
            actor.id,
            ActorProfile { is_disabled, ..ActorProfile::named("Vega") },
            false,
        );
    };
    for way in ["leaves", "disabled", "far", "paused"] {
        let host = game(SOUP);
        let [rook, vega] = enter(&host, ["Rook", "Vega"]).map(|it| it.at(0.0));
        rook.send("banter");
        host.advance(0.5);
        host.log();
        match way {
            "leaves" => vega.remove(),
            "disabled" => disable(&host, vega, true),
            "far" => _ = vega.at(50.0),
            _ => vega.set_paused(true),
        }
        run(&host, 9.5);
        assert_eq!(events(&host), ["0.5 cut Who had the soup?", "0.5 Soup pauses"], "{way}");
        assert!(!rook.is_busy());
        match way {
            "leaves" => _ = enter(&host, ["Vega"]),
            "disabled" => disable(&host, vega, false),
            "far" => _ = vega.at(5.0),
            _ => vega.set_paused(false),
        }
        run(&host, 10.0);
        assert_eq!(
            events(&host)[..3],
            ["12 Soup resumes", "12 Rook: Anyway.", "13.67 Rook: Who had the soup?"],
            "{way}"
        );
    }
}

#[test]
fn a_cast_that_is_all_paused_or_is_being_reparented_stands_still() {
    let host = game(SOUP);
    let actors = enter(&host, ["Rook", "Vega"]);
    actors[0].send("banter");
    host.advance(1.1);
    host.log();
    actors.iter().for_each(|it| it.set_paused(true));
    run(&host, 100.0);
    actors.iter().for_each(|it| it.set_paused(false));
    host.engine(|engine| engine.begin_transit(actors[1].id));
    host.engine(|engine| engine.end_transit(actors[1].id));
    host.advance(10.0);
    assert_eq!(
        events(&host),
        ["101.25 Vega: Not me.", "102.5 Rook: I had plans.", "103.5 Soup completes"]
    );
}

#[test]
fn a_waiting_cast_joins_only_a_conversation_of_a_higher_priority() {
    let others = "\nOther,look,Moss,Other,1\n,,Rook,.,1\nUrgent,hit2,Moss,Urgent,1\n,,Rook,Yes,1";
    let host =
        TestHost::new(&sheets(&format!("{SOUP}{others}")).replace("hit,10", "hit,10\nhit2,5"));
    let [rook, _] = ambushed(&host);
    let [moss] = enter(&host, ["Moss"]);
    assert_eq!(
        verdict(moss, "look", "Other"),
        "Rook cannot be cast: Rook is waiting to go on with Soup"
    );
    assert_eq!(verdict(rook, "banter", "Soup"), "it is already under way");
    assert!(moss.send("hit2"));
    host.advance(20.0);
    assert_eq!(
        events(&host)[5..8],
        ["3.25 Rook: Yes", "4.25 Urgent completes", "6.25 Soup resumes"]
    );
}

#[test]
fn a_conversation_that_cuts_another_off_goes_on_before_it() {
    let host = TestHost::new(
        &sheets(&format!("{SOUP}\nUrgent,hit2,Rook,Urgent,1\n,,Vega,Yes,1"))
            .replace("hit,10", "hit,10\nhit2,5"),
    );
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    assert!(["banter", "hit2", "hit"].into_iter().all(|it| rook.send(it)));
    host.advance(30.0);
    let changes =
        events(&host).into_iter().filter(|it| it.ends_with("resumes") || it.ends_with("completes"));
    assert_eq!(
        Vec::from_iter(changes),
        ["3 Urgent resumes", "5.25 Urgent completes", "7.25 Soup resumes", "12.42 Soup completes"]
    );
}

#[test]
fn a_nopriority_conversation_makes_nobody_busy_and_gives_way_to_anything() {
    let host = TestHost::new(&sheets(SOUP).replace("banter,1", "banter,nopriority"));
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    host.advance(1.1);
    assert!(!vega.is_busy() && !vega.send("banter") && vega.send("sigh"));
    host.advance(20.0);
    assert_eq!(host.heard()[1..], ["Sigh.", "Anyway.", "Not me.", "I had plans."]);
}

#[test]
fn the_game_can_skip_a_line_stop_a_line_or_stop_it_all() {
    let host = game(SOUP);
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    rook.finish();
    host.advance(0.5);
    vega.stop();
    host.advance(1.0);
    host.engine(|engine| engine.stop_all());
    host.advance(20.0);
    assert_eq!(
        events(&host)[2..],
        ["0.25 Vega: Not me.", "0.5 cut Not me.", "0.5 Soup pauses", "1.5 Soup is lost"]
    );
}

#[test]
fn a_very_long_step_ends_though_a_line_never_does() {
    let host = game(
        "conversation,concept,speaker,say,delay,patience\nRow,banter,Rook,One,manual,1000000000\n,,Vega,Two,,",
    );
    let [rook, vega] = enter(&host, ["Rook", "Vega"]);
    rook.send("banter");
    host.advance(1e9);
    vega.remove();
    host.advance(1e9);
    assert_eq!(events(&host).last().unwrap(), "2000000000 Row is lost");
}

#[test]
fn resume_if_keeps_it_waiting_through_a_lull_in_the_fight() {
    let host = game(&with_cell(SOUP, "resume_if", "Vega.alarm=missing"));
    let [_, vega] = ambushed(&host);
    let alarm = |value| {
        host.engine(|engine| {
            engine.write_fact(vega.store(), "alarm".into(), value, Default::default())
        })
    };
    alarm(Some(Value::Int(1)));
    run(&host, 18.0);
    alarm(None);
    run(&host, 2.0);
    assert_eq!(events(&host)[3..], ["22 Soup resumes", "22 Vega: Anyway."]);
}

#[test]
fn a_line_that_another_cut_in_on_is_said_again_if_it_was_not_heard_to_its_end() {
    for (length, is_saved) in [(0.5, false), (3.0, false), (0.5, true), (3.0, true)] {
        let host = game(&format!(
            "conversation,concept,speaker,say,delay,gap,effects
            Code,banter,Rook,The code,6,,mark 1
            ,,Vega,Mm-hm,{length},-5,mark 2"
        ));
        let [rook, _] = enter(&host, ["Rook", "Vega"]);
        rook.send("banter");
        host.advance(2.0);
        if is_saved {
            load(&host, &saved(&host))
        } else {
            rook.stop()
        }
        host.log();
        host.advance(20.0);
        let expected = ["4 Code resumes", "4 Rook: The code", "5 Vega: Mm-hm", "10 Code completes"];
        assert!(events(&host).ends_with(&expected.map(String::from)), "{length} {is_saved}");
        assert_eq!(host.performed.take().join(""), "mark(1)mark(2)");
    }
}

#[test]
fn a_restart_repeats_a_line_whose_own_write_has_spoilt_its_criteria() {
    let sheet = with_cell(&with_cell(SOUP, "interrupt", "restart"), "criteria", "");
    let host = game(&sheet.replace("denials:++1,,", "denials:++1,,denials=missing"));
    ambushed(&host);
    host.advance(20.0);
    assert_eq!(host.heard()[4..], ["Who had the soup?", "Not me.", "I had plans."]);
}

#[test]
fn patience_stands_still_while_the_whole_cast_is_paused() {
    let host = game(SOUP);
    let actors = ambushed(&host);
    actors.iter().for_each(|it| it.set_paused(true));
    run(&host, 100.0);
    actors.iter().for_each(|it| it.set_paused(false));
    run(&host, 10.0);
    assert!(events(&host).last().unwrap().ends_with("Soup completes"));
}

#[test]
fn one_that_is_lost_after_its_last_lines_effects_is_spent() {
    let host = game(&with_cell(&with_cell(SOUP, "interrupt", "drop"), "flags", "norepeat"));
    let [rook, _] = enter(&host, ["Rook", "Vega"]);
    for seconds in [2.0, 3.0] {
        assert!(rook.send("banter"));
        host.advance(seconds);
        rook.send("hit");
        host.advance(5.0);
    }
    assert!(!rook.send("banter"));
    assert_eq!(host.performed.take().join("").matches("mark(3)").count(), 1);
}

#[test]
fn a_namesake_with_another_id_does_not_take_a_part_over() {
    let host = game(SOUP);
    let vega = |id: &str| {
        host.actor_with(ActorProfile { memory_id: Some(id.into()), ..ActorProfile::named("Vega") })
    };
    let ([rook], first) = (enter(&host, ["Rook"]), vega("one"));
    rook.send("banter");
    vega("two");
    first.remove();
    run(&host, 10.0);
    assert_eq!(host.heard(), ["Who had the soup?"]);
}

#[test]
fn a_resume_line_has_its_speakers_own_cells_and_nobody_elses_voice() {
    let resumed = |sheet: &str, seconds: f64| {
        let host = game(sheet);
        let [rook, _] = enter(&host, ["Rook", "Vega"]);
        rook.send("banter");
        host.advance(seconds);
        rook.send("hit");
        host.advance(3.1);
        let line = host.last();
        let faces = String::from_iter(line.extra.values().map(String::as_str));
        format!("{} {} {faces}", line.text, line.audio)
    };
    let sheet = "conversation,concept,speaker,say,delay,resume,x_face
        Soup,banter,Rook,Soup?,1,Anyway.,glad
        ,,Vega,No.,1,,sad";
    assert_eq!(resumed(sheet, 2.0), "Anyway.  sad");
    let voiced = with_cell(sheet, "resume_audio", "res://anyway.ogg");
    assert_eq!(resumed(&voiced, 0.5), "Anyway. res://anyway.ogg glad");
    assert_eq!(resumed(&voiced, 2.0), "No.  sad");
}
