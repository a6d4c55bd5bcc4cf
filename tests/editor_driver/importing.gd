@tool
extends "driver.gd"
## Starts in a project where GRS is installed but not enabled, and whose sheets Godot has imported
## as translations.

const SHEET = "res://talk/rules.csv"
const DATABASE = "res://talk/talk.tres"
const CLASSES = [
	"GrsActor",
	"GrsDatabase",
	"GrsExplanation",
	"GrsFactDictionary",
	"GrsMind",
	"GrsObject",
	"GrsPerformer",
	"GrsQuery",
	"GrsReaction",
	"GrsResponse",
	"GrsSocial",
	"GrsStep",
	"GrsStory",
	"GrsSystem",
]


func _drive():
	await _enabling()
	await _editing()
	await _source_language()
	await _workbook()
	await _template()
	await _warnings()
	await _help()
	await _disabling()


func _listing():
	return Array(DirAccess.get_files_at("res://talk"))


func _saved_settings():
	return FileAccess.get_file_as_string("res://project.godot")


func _enabling():
	_check("rules.response.translation" in _listing(), "Godot took the sheet for a translation")
	var uid = ResourceLoader.get_resource_uid(SHEET)
	EditorInterface.set_plugin_enabled("grs", true)
	await _settle()
	_check('GRS="*' in _saved_settings(), "enabling adds the autoload")
	_check(_listing() == ["rules.csv", "rules.csv.import", "talk.tres"], str(_listing()))
	_equal(files.get_file_type(DATABASE), "GrsDatabase")
	_check(ResourceLoader.get_resource_uid(SHEET) == uid, "the sheet keeps its uid")
	_check(ProjectSettings.get_setting("grs/nearby_radius_3d") == 20.0, "settings are declared")


func _source_language():
	_equal(ProjectSettings.get_setting("grs/source_language"), "en")
	print("EXPECT: GRS: error[bad-encoding]")
	print("EXPECT: talk.tres is not updated")
	var file = FileAccess.open("res://talk/old.csv", FileAccess.WRITE)
	file.store_buffer("name,concept,response\nOld,old,El".to_ascii_buffer())
	file.store_buffer(PackedByteArray([0xf5]) + "re".to_ascii_buffer())
	file.close()
	files.scan_sources()
	await _settle()
	_check("Old" not in FileAccess.get_file_as_string(DATABASE), "a garbled line is not built")

	print("EXPECT: GRS: warning[guessed-encoding]")
	ProjectSettings.set_setting("grs/source_language", "hu")
	await _settle()
	_has(FileAccess.get_file_as_string(DATABASE), "Előre")
	DirAccess.remove_absolute("res://talk/old.csv")
	files.scan_sources()
	await _settle()
	ProjectSettings.set_setting("grs/source_language", "en")
	await _settle()


func _editing():
	var database = load(DATABASE)
	await _save(SHEET, "name,concept,response\nA,hi,Edited\n")
	_check("Edited" in FileAccess.get_file_as_string(DATABASE), "an edit reaches the file")
	_check("Edited" in database._content, "an edit reaches the loaded resource")

	var written = FileAccess.get_modified_time(DATABASE)
	print("EXPECT: GRS: error[bad-number]")
	print("EXPECT: talk.tres is not updated")
	await _save(SHEET, "name,concept,response,odds\nA,hi,Broken,x\n")
	await _save("res://unrelated.txt", "The error above is not printed again.")
	await _save(SHEET, "name,concept,response,notes\nA,hi,Edited,only a note is new\n")
	_check(FileAccess.get_modified_time(DATABASE) == written, "an equal database is not written")

	ResourceSaver.save(database)
	var uid: int = ResourceLoader.get_resource_uid(DATABASE)
	_check(uid != ResourceUID.INVALID_ID, "Godot's own save gives the database a uid")
	await _save("res://talk/more rules.csv", "name,concept,response\nB,bye,Dropped in\n")
	_check("Dropped in" in FileAccess.get_file_as_string(DATABASE), "Godot's own save is ours too")
	_check(ResourceLoader.get_resource_uid(DATABASE) == uid, "a rewritten database keeps its uid")
	_has(FileAccess.get_file_as_string(DATABASE), ResourceUID.id_to_text(uid))
	_equal(ResourceUID.get_id_path(uid), DATABASE)
	DirAccess.remove_absolute("res://talk/more rules.csv")
	files.scan_sources()
	await _settle()
	_check("Dropped in" not in database._content, "a deletion is followed")


func _workbook():
	for text in ["One", "Two"]:
		DirAccess.copy_absolute("res://%s.bin" % text, "res://talk/book.xlsx")
		files.scan_sources()
		await _settle()
		_check("line " + text in load(DATABASE)._content, "a saved workbook is followed")
	DirAccess.remove_absolute("res://talk/book.xlsx")
	files.scan_sources()
	await _settle()
	_check("Book" not in load(DATABASE)._content, "a deleted workbook is followed")


## Presses Generate in Project Settings > Localization, for each sheet and for the database.
func _template():
	var rows = 'A,Em,hi,"Hi, {name}.",,Warmly\nB,,hi,Bye.,bye_01,fuzzy\n'
	await _save(SHEET, "name,who,concept,response,id,notes\n" + rows)
	var dialog_sheet = SHEET.get_base_dir().path_join("dialog.csv")
	var items_sheet = SHEET.get_base_dir().path_join("items.csv")
	await _save(
		dialog_sheet, "npc,node,say,option,reply,ends\nBo,start,Well?,,,\n,,,No.,Pity.,yes\n"
	)
	await _save(items_sheet, "id,name,description,read\nmap,Map,Torn.,Go north.\n")
	var of_dialog = ['"Well?"', "player says to Bo", '"No."', '"Pity."']
	var of_items = ["The name of map", '"Map"', '"Torn."', '"Go north."']
	var of_rules = ["Speaker: Em", "Note: Warmly", 'msgid "Hi, {name}."', "Text: Bye.", '"bye_01"']
	of_rules.append("Note: fuz\u2060zy")
	var parts = {SHEET: of_rules, dialog_sheet: of_dialog, items_sheet: of_items}
	parts[DATABASE] = of_rules + of_dialog + of_items
	for source in parts:
		var template = await _template_of([source])
		_check(parts[source].all(template.contains), template)
		_check("#: addons" not in template, "each line has its own file as its place")
	print("EXPECT: warning[vanished-name]: the character `Bo` is gone")
	print("EXPECT: warning[vanished-name]: the item `map` is gone")
	for sheet in [dialog_sheet, items_sheet]:
		DirAccess.remove_absolute(sheet)
		DirAccess.remove_absolute(sheet + ".import")
	EditorInterface.get_resource_filesystem().scan_sources()
	await _settle()


## Returns the tooltip of the node's warning sign in the Scene dock.
func _warning_of(node):
	await _settle()
	var dock = (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	for tree in dock.find_children("*", "Tree", true, false):
		var item = tree.get_root()
		while item:
			for button in item.get_button_count(0) if item.get_text(0) == node.name else 0:
				if "configuration warning" in item.get_button_tooltip_text(0, button):
					return item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return ""


func _add(node, parent):
	parent.add_child(node, true)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


func _warnings():
	await _save("res://em.tscn", '[gd_scene format=3]\n[node name="Em" type="Node2D"]\n')
	EditorInterface.open_scene_from_path("res://em.tscn")
	await _settle()
	var root = EditorInterface.get_edited_scene_root()
	var query = _add(GrsQuery.new(), root)
	_check("Set Concept" in await _warning_of(query), "a query needs a concept")
	_check("no GrsActor" in await _warning_of(query), "a query needs an actor")
	query.concept = "hi"
	var actor = _add(GrsActor.new(), root)
	_check(await _warning_of(query) == "", "adding an actor clears the query's warning")
	_check(await _warning_of(actor) == "", "a plain actor has no warning")
	var facts = _add(GrsFactDictionary.new(), actor)
	facts.initial_facts = {"where": Vector2.ONE}
	_check("`where` cannot be" in await _warning_of(facts), "a bad initial fact is named")
	_add(GrsFactDictionary.new(), actor)
	_check("Only the first" in await _warning_of(actor), "a second dictionary is pointed out")

	var scene = PackedScene.new()
	scene.pack(root)
	var state = scene.get_state()
	_check(state.get_node_count() == 5, "built-in dictionaries are not saved")
	_check(state.get_node_property_count(2) == 0, "an actor's defaults are not saved")


func _help():
	var editor = EditorInterface.get_script_editor()
	var icons = ConfigFile.new()
	icons.load("res://addons/grs/grs.gdextension")
	for name_of_class in CLASSES:
		editor.goto_help("class_name:" + name_of_class)
		await _settle()
		var page = editor.find_child(name_of_class, true, false)
		var label = page.find_children("*", "RichTextLabel", true, false)[0]
		_check(not label.threaded, "the help page is laid out on the main thread")
		var text = label.get_parsed_text()
		# gdext cannot attach help to `type`, which is a keyword in Rust.
		var gaps = 1 if name_of_class in ["GrsResponse", "GrsStep"] else 0
		_check("Description" in text and text.count("no description") == gaps, "help: " + text)
		var icon = load("res://addons/grs".path_join(icons.get_value("icons", name_of_class)))
		_check(icon.get_size() == Vector2(16, 16), "an icon for " + name_of_class)


func _disabling():
	EditorInterface.set_plugin_enabled("grs", false)
	await _settle()
	_check("GRS=" not in _saved_settings(), "disabling removes the autoload")
