//! A server and a client, as two Godot processes on loopback.

use crate::scratch::Scratch;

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
    project.bring("godot_project/fixtures/text/fr.po", "fr.po");
    project.import_cleanly();
    project.bring("games/peer.gd", "game.gd");
    project.add_game_scene();

    let run = |role| {
        let arguments = ["--max-fps", "60", "--quit-after", "6000", "res://game.tscn", "--", role];
        project.headless(&arguments).unwrap().clean().unwrap().text
    };
    let (server, client) = std::thread::scope(|scope| {
        let server = scope.spawn(|| run("server"));
        let client = run("client");
        (server.join().unwrap(), client)
    });
    let english =
        "Hello anim: wave\nHello say: Hello, Sam.\nBye say: Goodbye.\nmemory: { \"met\": 1 }";
    assert!(server.contains(english), "{server}");
    let french =
        "Hello anim: wave\nHello say: Sam, bonjour !\nBye say: Au revoir, et à bientôt.\nEXPECT";
    assert!(client.contains(french) && client.contains("memory: {  }"), "{client}");
}
