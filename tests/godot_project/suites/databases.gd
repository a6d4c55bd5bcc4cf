extends TestCase
## Tests compiling, loading and swapping databases.

const STARTUP = "res://fixtures/startup/startup.tres"


func test_the_project_setting_lists_those_to_load_at_start():
	same(reply(spawn("Em"), "startup"), "Loaded by the setting.")


func test_diagnostics_name_the_cell():
	var database = compile("name,criteria\n\nA,Clsoe\n== criteria\nname,fact,match\nClose,x,near")
	check(database.has_errors())
	var diagnostics = database.get_diagnostics()
	same([diagnostics.size(), diagnostics[0].severity], [2, "warning"])
	var expected = {
		"severity": "error",
		"code": "unknown-criterion",
		"file": "user://sheets/rules.csv",
		"row": 3,
		"column": "B",
		"message": "no criterion is named `Clsoe`; did you mean `Close`?",
	}
	same(diagnostics[1], expected)


func test_from_folder_never_returns_null():
	for path in ["user://nowhere", "", STARTUP, "res://suites"]:
		check(GrsDatabase.from_folder(path).has_errors(), path)


func test_one_with_errors_is_refused_and_changes_nothing():
	use("name,concept,response\nA,hi,good")
	expect("the database of user://sheets was not loaded")
	same(GRS.load_database(compile("name,concept,response,odds\nA,hi,bad,x")), ERR_INVALID_DATA)
	same(reply(spawn("Em"), "hi"), "good")


func test_the_same_folder_is_swapped_and_the_memory_kept():
	use("name,concept,flags,response\nA,a,norepeat,a\nB,b,,old\nGone,c,,gone")
	var em = spawn("Em")
	same(reply(em, "a"), "a")
	var same_folder = ProjectSettings.globalize_path("user://sheets/../sheets/")
	use("name,concept,flags,response\nB,b,,new\nA,a,norepeat,a\nC,c,,", same_folder)
	same([reply(em, "a"), reply(em, "b"), reply(em, "c")], ["", "new", ""])


func test_a_tres_and_its_folder_are_one_database():
	var em = spawn("Em")
	GRS.unload_database(GrsDatabase.from_folder("res://fixtures/startup/"))
	expect("no database is loaded")
	same(reply(em, "startup"), "")
	same(GRS.load_database(load(STARTUP)), OK)
	same(reply(em, "startup"), "Loaded by the setting.")


func test_a_mod_competes_and_replaces_until_it_is_unloaded():
	use("name,concept,response\nA,a,game\nB,b,game")
	var mod = compile("name,who,concept,response\nA,,a,mod\nBetter,em,b,mod", "user://mod")
	var em = spawn("Em")
	same(GRS.load_database(mod), OK)
	same([reply(em, "a"), reply(em, "b")], ["mod", "mod"])
	GRS.unload_database(mod)
	same([reply(em, "a"), reply(em, "b")], ["game", "game"])


func test_null_is_refused():
	expect("expected a GrsDatabase, and got null")
	same(GRS.load_database(null), ERR_INVALID_PARAMETER)


func test_a_sheet_is_refused_with_the_name_of_the_right_file():
	if lacks("editor"):
		return
	expect("is a sheet. Load its folder's database instead: " + STARTUP)
	same(GRS.load_database(load("res://fixtures/startup/rules.csv")), ERR_INVALID_PARAMETER)


func test_godot_can_save_and_copy_one_whatever_its_text():
	var text = 'Say "寒い" \\n\\ now,\n[x]; 😀'
	var database = compile('name,concept,response\nA,hi,"%s"' % text.replace('"', '""'))
	var em = spawn("Em")
	for path in ["user://saved.tres", "user://saved.res"]:
		same(ResourceSaver.save(database, path), OK)
		for copy in [load(path), database.duplicate()]:
			same(GRS.load_database(copy), OK)
			same(reply(em, "hi"), text)
			GRS.unload_database(copy)


func test_a_newer_or_damaged_tres_is_refused_with_the_reason():
	var good = FileAccess.get_file_as_string(STARTUP)
	var cases = {
		"update GRS": good.replace("format_version = 1", "format_version = 99"),
		"damaged": good.replace("group Startup", "<<<<<<< HEAD"),
	}
	for reason in cases:
		FileAccess.open("user://bad.tres", FileAccess.WRITE).store_string(cases[reason])
		var database = ResourceLoader.load("user://bad.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
		check(reason in database.get_diagnostics()[0].message, reason)
		expect("was not loaded")
		same(GRS.load_database(database), ERR_INVALID_DATA)
