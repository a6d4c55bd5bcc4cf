@tool
extends "driver.gd"
## Uses the GRS screen and the inspector, starting in a project with no sheets.

const SHEET = "res://talk/rules.csv"
const RULES = """name,who,concept,criteria,applyactor,response,then
EmHit,Em,hit,,hits:++1,[b]Hey![/b],
EmHitBadly,Em,hit,Hurt hits>=1,,"That hurt, {attacker}.",any saw_hit
BoSaw,Bo,saw_hit,,,Are you all right?,
"""

var panel


func _drive():
	EditorInterface.set_main_screen_editor("GRS")
	await _frames()
	panel = _grs()._panel
	await _starting()
	await _problems()
	await _browsing()
	await _playing()
	await _inspecting()
	await _theme()
	await _switching_off_and_on()


func _starting():
	_check(not panel.browse.visible, "with no sheets, there is only the welcome")
	panel.starter.offer()
	panel.starter.folder.text = "res://../outside"
	panel.starter.confirmed.emit()
	_has(panel.starter.problem.text, "must be inside the project")
	panel.starter.folder.text = "res://first"
	panel.starter.confirmed.emit()
	await _until(func(): return FileAccess.file_exists("res://first/first.tres"), "it is built")
	await _settle()
	_equal(Array(ProjectSettings.get_setting("grs/databases")), ["res://first/first.tres"])
	_check(_column(panel.browse.table).size() > 3, "the starter's rules are listed")

	panel.starter.offer()
	_check(not panel.starter.loads.button_pressed, "a second example is not loaded unasked")
	panel.starter.folder.text = "res://first"
	panel.starter.confirmed.emit()
	_has(panel.starter.problem.text, "res://first/first.xlsx: this is already there")
	panel.starter.hide()
	DirAccess.remove_absolute("res://first/first.xlsx")
	ProjectSettings.set_setting("grs/databases", PackedStringArray())


func _problems():
	var problems = panel.problems
	panel.tabs.current_tab = panel.View.PROBLEMS
	for message in ["unknown-column", "unknown-criterion", "talk.tres is not updated"]:
		print("EXPECT: " + message)
	var criteria = "res://talk/criteria.csv"
	FileAccess.open(SHEET, FileAccess.WRITE).store_string(RULES.replace("Hurt ", "Hrut "))
	await _save(criteria, "name,fact,match,colour\nHurt,health,<30,red\n")
	_equal(panel.tabs.get_tab_title(0), "Problems (2)")
	_equal(_column(problems.table, 2), ["D3", "D1"])
	_equal(problems.sheet.marked.text, "Hrut hits>=1")
	_has(problems.message.get_parsed_text(), "Did you mean Hurt?")
	await _choose(problems.table, "D1", 2)
	_equal(problems.sheet.marked.text, "colour")

	await _type(problems.search, "hrut")
	_equal(_column(problems.table, 3), ["unknown-criterion"])
	problems.errors.button_pressed = false
	_equal(_column(problems.table), [])
	problems.errors.button_pressed = true
	await _type(problems.search, "")

	FileAccess.open(criteria, FileAccess.WRITE).store_string("name,fact,match\nHurt,health,<30\n")
	await _save(SHEET, RULES)
	_equal([panel.tabs.get_tab_title(0), _column(problems.table)], ["Problems", []])


func _browsing():
	var browse = panel.browse
	panel.tabs.current_tab = panel.View.BROWSE
	await _frames()
	_equal(_column(browse.table), ["EmHit", "EmHitBadly", "BoSaw"])
	await _choose(browse.table, "EmHit")
	_has(browse.does.get_parsed_text(), "[b]Hey![/b]")
	await _type(browse.fields["text"], "all RIGHT")
	_equal(_column(browse.table), ["BoSaw"])
	await _type(browse.fields["text"], "")

	await _type(browse.fields["concept"], "saw")
	await _key(KEY_DOWN)
	await _key(KEY_ENTER)
	_equal([browse.fields["concept"].text, _column(browse.table)], ["saw_hit", ["BoSaw"]])

	browse.asks.meta_clicked.emit({"kind": "criterion", "name": "Hurt"})
	await _frames()
	_equal(_column(browse.table), ["EmHitBadly"])
	_has(browse.summary.get_parsed_text(), "Hurt is health<30")

	browse.tabs.current_tab = 1
	await _frames()
	var nodes = browse.graph.nodes
	_equal(nodes.map(func(node): return node.title), ["EmHitBadly", "saw_hit", "BoSaw"])
	_equal(browse.graph.get_connection_list().size(), 2)
	_check(nodes[1].position.x > nodes[0].get_rect().end.x, "the nodes do not overlap")
	browse.tabs.current_tab = 2
	_equal(browse.sheet.marked.text, "EmHitBadly")


func _playing():
	var playground = panel.playgrounds.query
	await _press(panel.browse.try_button)
	_equal([playground.speaker.text, playground.concept.text], ["Em", "hit"])
	_has(playground.headline.get_parsed_text(), "EmHitBadly wins")
	_equal(playground.form.fields.keys(), ["attacker", "health", "hits"])

	await _type(playground.form.fields["hits"], "")
	await _type(playground.form.fields["health"], "12.5")
	await _type(playground.form.fields["attacker"], "Sam Ray")
	_has(playground.headline.get_parsed_text(), "EmHit wins")
	_equal(_column(playground.table, 1), ["wins, score 2", "needs hits>=1"])
	_equal(_cells(_row(playground.table, "Hurt")), ["Hurt", "health<30", "12.5", "the world"])

	await _press(playground.play_button)
	_equal(playground.form.fields["hits"].text, "1")
	await _press(playground.play_button)
	for part in ["[b]Hey![/b]", "Em remembers hits = 1.", "hurt, Sam Ray.", "Are you all right?"]:
		_has(playground.transcript.get_parsed_text(), part)
	await _press(playground.reset_button)
	_has(playground.headline.get_parsed_text(), "EmHit wins")

	await _save(SHEET, RULES.replace("Hey!", "Edited!"))
	_has(playground.headline.get_parsed_text(), "Edited!")
	_equal(playground.form.fields["attacker"].text, "Sam Ray")
	await _type(playground.concept, "hti")
	_has(playground.headline.get_parsed_text(), "did you mean hit?")
	await _typing_at_a_mind(playground)


func _typing_at_a_mind(playground):
	_check(not playground.text.visible, "with no mind, there is no field for text")
	var lexicon = "res://talk/lexicon.csv"
	FileAccess.open(lexicon, FileAccess.WRITE).store_string("tag,word\ncat,kitten\n")
	await _save(SHEET, RULES + "BoCat,Bo,say,tag.cat>0,,A {slot.cat}!,\n")
	await _type(playground.speaker, "Bo")
	await _type(playground.concept, "say")
	playground.text.grab_focus()
	for letter in "My KITTEN":
		await _key(KEY_NONE, letter.unicode_at(0))
	await _frames()
	_equal(playground.tags.text, 'Tags: cat 1 ("kitten")')
	_has(playground.headline.get_parsed_text(), "A kitten!")
	DirAccess.remove_absolute(lexicon)
	await _save(SHEET, RULES)


func _in_inspector(script_name):
	return EditorInterface.get_inspector().find_children("*", "", true, false).filter(
		func(node): return node.get_script() and script_name in node.get_script().resource_path
	)


func _inspecting():
	await _save("res://ask.tscn", '[gd_scene format=3]\n[node name="Ask" type="GrsQuery"]\n')
	EditorInterface.open_scene_from_path("res://ask.tscn")
	await _settle()
	var query = EditorInterface.get_edited_scene_root()
	EditorInterface.edit_node(query)
	await _settle()
	var property = _in_inspector("name_property")[0]
	_equal(Array(property.field.offers.call("")), ["hit", "saw_hit"])
	await _type(property.field, "hti")
	await _key(KEY_ENTER)
	_equal(query.concept, "hti")
	_has(property.doubt.text, "did you mean “hit”?")
	var undoing = EditorInterface.get_editor_undo_redo()
	var history = undoing.get_history_undo_redo(undoing.get_object_history_id(query))
	while history.has_undo():
		history.undo()
	await _settle()
	_equal([query.concept, _in_inspector("name_property")[0].field.text], ["", ""])

	var actor = GrsActor.new()
	query.add_child(actor)
	EditorInterface.edit_node(actor)
	await _settle()
	_equal(Array(_in_inspector("name_property")[0].field.offers.call("")), ["Bo", "Em"])

	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.edit_resource(load("res://talk/talk.tres"))
	await _settle()
	var summary = _in_inspector("database_summary")[0]
	_equal([summary.figures.get_child(0).text, summary.figures.get_child(1).text], ["Rules", "3"])
	_has(summary.prose.get_parsed_text(), "Up to date")
	await _press(summary.open_button)
	_check(panel.browse.is_visible_in_tree(), "the summary leads to Browse")


func _theme():
	var ink = func(): return panel.browse.table.get_root().get_child(0).get_custom_color(0)
	_check(ink.call().get_luminance() > 0.5, "the text is light in the dark theme")
	EditorInterface.get_editor_settings().set_setting("interface/theme/color_preset", "Light")
	EditorInterface.get_editor_settings().emit_signal(&"settings_changed")
	await _until(func(): return ink.call().get_luminance() < 0.5, "the text is dark")


func _leavings():
	var ours = get_tree().root.find_children("*", "", true, false).filter(
		func(node): return node.get_script() and "addons/grs" in node.get_script().resource_path
	)
	return {
		"nodes": ours,
		"orphans": Node.get_orphan_node_ids().size(),
		"listeners": files.filesystem_changed.get_connections().size(),
		"screens": EditorInterface.get_editor_main_screen().get_child_count(),
		"all nodes": Performance.get_monitor(Performance.OBJECT_NODE_COUNT),
		"resources": Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT),
	}


func _weak_parts():
	var grs = _grs()
	var parts = [grs, grs._keeper, grs._workspace, grs._workspace.studio, grs._inspector]
	return (parts + [grs._debugger, grs._debugger.tabs[0]._log]).map(weakref)


func _switching_off_and_on():
	var rounds = []
	for count in 5:
		var parts = _weak_parts()
		EditorInterface.set_plugin_enabled("grs", false)
		await _settle()
		_equal(parts.filter(func(part): return part.get_ref() != null).size(), 0)
		rounds.append(_leavings())
		EditorInterface.set_plugin_enabled("grs", true)
		await _settle()
		panel = _grs()._open_panel()
		for view in panel.View.values():
			panel.tabs.current_tab = view
			await _frames()
		_grs()._debugger.reveal()
		_equal(_column(panel.browse.table).size(), 3)
	_equal(rounds[0]["nodes"], [])
	_equal(rounds[4], rounds[1])
