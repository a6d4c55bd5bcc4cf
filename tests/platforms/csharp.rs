//! The C# wrappers, compiled against GodotSharp and run in Godot.

use std::process::Command;

use xtask::process::stdout;
use xtask::project::Project;

use crate::given;

#[test]
fn a_game_in_csharp_compiles_without_a_warning_and_uses_every_layer() {
    let editor = given("GODOT_DOTNET", "a .NET build of Godot's editor");
    let scratch = crate::games::with_village();
    let version = stdout(Command::new(&editor).args(["--headless", "--version"])).unwrap();
    let version = version.trim().split(".stable").next().unwrap();
    scratch.write(
        "Game.csproj",
        &format!(
            "<Project Sdk=\"Godot.NET.Sdk/{version}\"><PropertyGroup>\
             <TargetFramework>net8.0</TargetFramework><EnableDynamicLoading>true</EnableDynamicLoading>\
             <Nullable>enable</Nullable><TreatWarningsAsErrors>true</TreatWarningsAsErrors>\
             </PropertyGroup></Project>"
        ),
    );
    // The editor brings its own packages.
    let packages = editor.with_file_name("GodotSharp/Tools/nupkgs");
    let source = format!("<clear/><add key=\"godot\" value=\"{}\"/>", packages.display());
    scratch.write(
        "nuget.config",
        &format!("<configuration><packageSources>{source}</packageSources></configuration>"),
    );
    scratch.bring("games/Game.cs", "Game.cs");
    let page = std::fs::read_to_string(xtask::paths::root().join("docs/csharp.md")).unwrap();
    scratch.write("Guard.cs", page.split("```csharp").nth(1).unwrap().split("```").next().unwrap());
    scratch.add_game_scene();
    scratch.write("game.tscn", &scratch.read("game.tscn").replace("game.gd", "Game.cs"));
    scratch.add_settings("[physics]\n2d/physics_engine=\"Dummy\"\n3d/physics_engine=\"Dummy\"");
    scratch.add_settings("[dotnet]\nproject/assembly_name=\"Game\"");

    let mut build = Command::new("dotnet");
    build.args(["build", "--disable-build-servers"]).current_dir(&scratch.folder);
    xtask::process::run(build.env("NUGET_PACKAGES", scratch.folder.join(".godot/packages")))
        .unwrap();
    let project = Project { folder: scratch.folder.clone(), godot: editor };
    let played =
        project.headless(&["--fixed-fps", "60", "--quit-after", "600", "res://game.tscn"]).unwrap();
    println!("{}", played.text);
    assert!(played.passed_tests().unwrap() > 20);
}
