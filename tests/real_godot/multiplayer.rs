//! A server and a client, as two Godot processes on loopback.

use crate::scratch::Scratch;

/// Runs a script as the server and as a client that speaks French, and returns what each prints.
fn play(project: &Scratch, script: &str) -> (String, String) {
    project.bring("godot_project/fixtures/text/fr.po", "fr.po");
    project.import_cleanly();
    project.bring(script, "game.gd");
    project.add_game_scene();
    let run = |role| {
        let arguments = ["--max-fps", "60", "--quit-after", "6000", "res://game.tscn", "--", role];
        project.headless(&arguments).unwrap().clean().unwrap().text
    };
    std::thread::scope(|scope| {
        let server = scope.spawn(|| run("server"));
        let client = run("client");
        (server.join().unwrap(), client)
    })
}

#[test]
fn the_server_chooses_and_the_client_plays_in_its_own_language() {
    let project = Scratch::new();
    project.write(
        "talk/rules.csv",
        "name,concept,applyactor,responses\nHello,hello,met:1,Wave Hello\nBye,bye,,Bye\n",
    );
    project.write(
        "talk/responses.csv",
        "name,responsetype,response,id,then\nWave,anim,wave,,\nHello,,\"Hello, {name}.\",hello_01,self bye\nBye,,Goodbye.,,\n",
    );
    let (server, client) = play(&project, "games/peer.gd");
    let english =
        "Hello anim: wave\nHello say: Hello, Sam.\nBye say: Goodbye.\nmemory: { \"met\": 1 }";
    assert!(server.contains(english), "{server}");
    let french =
        "Hello anim: wave\nHello say: Sam, bonjour !\nBye say: Au revoir, et à bientôt.\nEXPECT";
    assert!(client.contains(french) && client.contains("memory: {  }"), "{client}");
}

#[test]
fn each_player_has_a_talk_of_their_own_and_can_choose_only_what_the_server_has_offered() {
    let project = Scratch::new();
    project.write(
        "talk/dialog.csv",
        "npc,node,criteria,speaker,say,option,reply,locked,effects,ends
Em,start,,Sam,Goodbye.,,,,,
,,,,,Bun,\"One for {from}.\",,gain buns 1 {from},
,,from=\"Sam\",,,Crown,,Not for you.,gain crowns 1 {from},
,,from=\"Sam\",,,Secret,,,gain secrets 1 {from},
,,,,,Bye,,,,yes
Far,start,,,Hello?,,,,,
",
    );
    let (server, client) = play(&project, "games/coop.gd");
    let of_host = [
        "Bun | Crown | Secret | Bye",
        "Sam: Goodbye.",
        "talking: [\"Sam\"]",
        "Bun | Crown | Secret | Bye",
        "Em: One for Sam.",
        "Sam { \"buns\": 1 }",
        "Kim { \"buns\": 1 }",
    ];
    assert!(server.contains(&of_host.join("\n")), "{server}");
    let not_offered = "refused: that option was not offered.";
    let of_guest = [
        "refused: the npc is out of reach.",
        "Bun | Crown | Bye",
        "Sam: Au revoir, et à bientôt.",
        not_offered,
        not_offered,
        not_offered,
        "Bun | Crown | Bye",
        "Em: One for Kim.",
        not_offered,
        "Bun | Crown | Bye",
        "Em: One for Kim.",
        "here: {  }",
    ];
    assert!(client.contains(&of_guest.join("\n")), "{client}");
}
