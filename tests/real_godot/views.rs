//! The GRS screen, the inspector's help and the debugger tab, driven in the editor.

use crate::scratch::Scratch;

#[test]
fn the_screen_and_the_inspector_follow_the_sheets_and_leave_nothing_behind() {
    let project = Scratch::new();
    project.write("talk/notes.txt", "The sheets come later.");
    project.import_cleanly();
    project.drive("panel", &["grs"]);
}

#[test]
fn the_debugger_tab_explains_and_edits_a_running_game() {
    let project = Scratch::new();
    project.write(
        "talk/rules.csv",
        "name,concept,criteria,odds,delay,response\n\
         Hello,hello,,,manual,Hello.\n\
         Chat,chat,,,manual,A long story.\n\
         Shout,shout,,,manual,Look out!\n\
         Rare,rare,,0,,Never.\n\
         Hurt,hit,damage>5 health<30 map=“yard” distance<10,,manual,Ow.\n",
    );
    project.write("talk/concepts.csv", "name,priority\nshout,9\n");
    project.write("talk/factions.csv", "name,parents\ntown,\nEm,town\nBo,town\nSam,\n");
    project.write("talk/affinities.csv", "from,to,value\ntown,town,50\nBo,Em,100\n");
    project.write("talk/deeds.csv", "name,impact\nshove,-40\n");
    project.write("talk/behaviours.csv", "name,responsetype,response\nsit,anim,sit_down\n,hold,\n");
    project.write("talk/tastes.csv", "name,concept,criteria\nSoft,decide,object=“sofa”\n");
    project.bring("games/debugged.gd", "game.gd");
    project.add_game_scene();
    project.add_settings("[editor]\nrun/main_run_args=\"--headless\"");
    project.import_cleanly();
    project.drive("debugger", &["grs"]);
}

#[test]
fn the_coverage_view_follows_the_translations_and_the_clips() {
    let project = Scratch::new();
    project.write(
        "talk/rules.csv",
        "name,who,concept,response,id\nA,Em,a,I love dogs.,dog\nB,Bo,b,Hi {name}.,hi\n",
    );
    project.write(
        "pl.po",
        "msgid \"\"\nmsgstr \"Language: pl\\n\"\n\nmsgid \"hi\"\nmsgstr \"Hej {kto}.\"\n",
    );
    project.add_settings("[grs]\nvoice_path=\"res://voice/{locale}/{who}/{id}.wav\"");
    project.import_cleanly();
    project.bring("godot_project/fixtures/voice/hello.wav", "voice/en/em/dog.wav");
    project.drive("coverage", &["grs"]);
}

#[test]
fn a_writer_draws_plays_and_explores_a_story() {
    let project = Scratch::new();
    project.write(
        "talk/dialog.csv",
        "npc,node,criteria,say,option,effects,ends\nGuard,start,,Locked.,,,\n\
         ,,quest.gate=“none”,,I'll help.,quest gate,yes\n\
         ,,quest.gate=“open”,,Here.,take key; quest gate done,yes\n,,,,Bye.,,yes\n\
         Pedlar,start,,Iron!,,,\n,,,,Sell the key.,take key,yes\n,,,,Bye.,,yes\n",
    );
    project.write("talk/quests.csv", "quest,stage,journal\ngate,find,Find the key.\n");
    project.write("talk/items.csv", "id,name,description\nkey,Key,Rusty.\n");
    project.write("talk/stocks.csv", "id,contents\nwell,key\n");
    project.import_cleanly();
    project.drive("story", &["grs"]);
}
