@tool
extends "driver.gd"
## Runs `games/debugged.gd` from the editor, and uses the debugger tab on it.

var remote = Remote.new()
var tab


## Calls the game's functions, and counts what GRS sends.
class Remote:
	extends EditorDebuggerPlugin

	var answers = []

	func _has_capture(capture):
		return capture == "test"

	func _capture(_message, data, _session_id):
		answers.append(data[0])
		return true


func _drive():
	add_debugger_plugin(remote)
	tab = _grs()._debugger.tabs[0]
	await _closed()
	await _timeline()
	await _feelings()
	await _facts()
	await _at_a_breakpoint()
	await _performers()
	await _after_the_game()
	await _plugin_off_in_mid_game()
	remove_debugger_plugin(remote)


func _start():
	remote.answers.clear()
	EditorInterface.play_custom_scene("res://game.tscn")
	await _until(func(): return not remote.answers.is_empty(), "the game has started")


func _stop():
	remote.get_session(0).send_message("test:quit", [])
	await _until(func(): return not EditorInterface.is_playing_scene(), "the game has ended")


## The game answers in a later frame, so all that GRS sent of the call has come by then.
func _call(method):
	remote.answers.clear()
	remote.get_session(0).send_message("test:" + method, [])
	await _until(func(): return not remote.answers.is_empty(), "the game has done " + method)
	await get_tree().create_timer(2 * tab.SECONDS_BETWEEN_REFRESHES).timeout
	return remote.answers[0]


func _closed():
	await _start()
	await _call("chat")
	_equal(
		[tab._log.status(), tab._log.heard({}, 0)["summary"]], ["0 queries", "0 of 0 lines heard"]
	)
	_grs()._open_panel().debugger_wanted.emit()
	tab.tabs.current_tab = 2
	await _until(func(): return tab.heard.summary.text == "2 of 5 lines heard", "lines are counted")
	_equal(_column(tab.heard.table), ["once", "once", "never", "never", "never"])

	hide_bottom_panel()
	await _frames()
	await _call("chat")
	_equal(tab._log.status(), "0 queries, 2 missed while hidden")
	tab.keeps_watching.button_pressed = true
	await _call("chat")
	_equal(tab._log.status(), "1 query, 3 missed while hidden")
	tab.keeps_watching.button_pressed = false
	await _stop()


func _timeline():
	var timeline = tab.timeline
	tab.tabs.current_tab = 0
	tab.reveal()
	await _frames()
	await _start()
	_check(not OS.has_environment("GRS_DEBUGGER_WATCHES"), "the editor's environment is as it was")
	await _call("meet_every_fate")
	_equal(_column(timeline.table, 2), ["hello", "hit", "rare", "chat", "hit", "shout"])
	_equal(
		_column(timeline.table, 3),
		["Spoke", "No match", "Lost its odds", "Interrupted", "Busy", "Spoke"]
	)

	await _choose(timeline.table, "No match", 3)
	_has(timeline.story.get_parsed_text(), "The nearest is Hurt")
	var seen = {
		"damage": ["damage>5", "9", "the query"],
		"health": ["health<30", "80", "the actor"],
		"map": ['map="yard"', '"yard"', "the world"],
		"distance": ["distance<10", "2.5", "the actor"],
	}
	for fact in seen:
		_equal(_cells(_row(timeline.rules, fact)).slice(1), seen[fact])
	await _choose(timeline.table, "Busy", 3)
	_equal(_cells(_row(timeline.rules, "distance"))[2], "not computed")
	_equal(await _call("count_computations"), 1)

	await _type(timeline.search, "look out")
	_equal(_column(timeline.table, 2), ["shout"])
	await _type(timeline.search, "")


func _click(control, box):
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = box.get_center()
	control._gui_input(click)
	await _frames()


func _feelings():
	var view = tab.feelings
	var graph = view.graph
	tab.tabs.current_tab = 3
	await _until(func(): return graph.node_boxes.size() == 4, "the characters are drawn")
	_equal(_column(view.characters), ["Everyone", "Bo", "Em", "Sam", "town"])
	_equal(graph.label_boxes.size(), 1)
	await _call("gossip")
	await _until(func(): return graph.label_boxes.size() == 3, "the new feelings are drawn")
	var ends = range(3).map(func(index): return Array(graph._ends_of(index)))
	await _click(graph, graph.label_boxes[ends.find(["Bo", "Sam"])])
	_has(view.reasons.get_parsed_text(), "for shove by Sam to Em, witnessed by Em, who told Bo")
	await _choose(view.characters, "Em", 0)
	await _until(
		func(): return "pleasure -40" in view.reasons.get_parsed_text(), "Em is the centre"
	)
	view.reasons.followed.emit({"judge": "Em", "subject": "Bo"})
	_has(view.reasons.get_parsed_text(), "this is what town feels about town")
	await _click(graph, graph.node_boxes[1])
	_equal(view.characters.selected_key(), "Sam")


func _change(fact, text):
	var table = tab.facts.table
	_row(table, fact).select(1)
	table.edit_selected(true)
	await _frames()
	var editor = table.find_children("*", "LineEdit", true, false)[0]
	editor.text = text
	editor.text_submitted.emit(text)
	await _frames()


func _shows(fact, text):
	var row = _row(tab.facts.table, fact)
	return row != null and row.get_text(1) == text


func _facts():
	var facts = tab.facts
	tab.tabs.current_tab = 1
	await _until(_shows.bind("map", '"yard"'), "the world's facts are shown")
	_equal(_column(facts.owners), ["The world", "Em"])
	facts.new_name.text = "weather"
	facts.new_value.text = "light rain"
	await _press(facts.set_button)
	await _until(_shows.bind("weather", '"light rain"'), "the new fact is shown")

	await _choose(facts.owners, "Em")
	await _until(_shows.bind("distance", "2.5"), "the actor's facts are shown")
	_check(not _row(facts.table, "distance").is_editable(1), "a bound fact cannot be edited")
	await _change("health", "12")
	await _until(_shows.bind("health", "12"), "the edit is shown")
	_equal(await _call("take_changes"), [["weather", "light rain"], ["health", 12]])
	_equal(await _call("hit"), true)

	# This edit ends because another owner is chosen.
	await _change("health", "12")
	facts.table.item_edited.emit()
	facts._on_owner_chosen("world")
	await _frames()
	await _choose(facts.owners, "The world")
	await _choose(facts.owners, "Em")
	await _until(_shows.bind("health", "12"), "the actor's facts are back")


func _at_a_breakpoint():
	var session = remote.get_session(0)
	tab.tabs.current_tab = 0
	await _frames()
	remote.answers.clear()
	session.send_message("test:chat_and_break", [])
	await _until(session.is_breaked, "the game has stopped")
	tab.reveal()
	await _until(func(): return _column(tab.timeline.table).size() == 7, "the last query is shown")
	tab.tabs.current_tab = 1
	await _frames()
	await _change("health", "")
	await _until(func(): return _row(tab.facts.table, "health") == null, "the fact is erased")
	for button in EditorInterface.get_base_control().find_children("*", "Button", true, false):
		if button.tooltip_text == "Continue":
			button.pressed.emit()
	await _until(func(): return not remote.answers.is_empty(), "the game goes on")
	_equal(await _call("take_changes"), [["health", null]])


func _performers():
	var view = tab.performers
	var says = func(text): return text in view.account.get_parsed_text()
	tab.reveal()
	tab.tabs.current_tab = 4
	await _until(says.bind("No actor in the scene has a GrsPerformer"), "the game has answered")
	await _call("furnish")
	await _until(says.bind("It ranked highest: the rule Soft matches"), "the winner is explained")
	_equal(_cells(_row(view.table, "Em")), ["Em", "sit at sofa", "anim sit_down"])
	_has(view.account.get_parsed_text(), "sit at stool, 0.0 away: only its basic rule matches")
	await _call("sit_down")
	await _until(func(): return _column(view.table, 2) == ["hold"], "the next step is shown")
	await _type(view.tools, "nobody")
	_check(_row(view.table, "Em") == null, "the filter applies")


func _after_the_game():
	await _stop()
	tab.reveal()
	tab.tabs.current_tab = 1
	await _frames()
	_check(not _row(tab.facts.table, "map").is_editable(1), "facts cannot be edited any more")
	tab.tabs.current_tab = 0
	EditorInterface.set_main_screen_editor("2D")
	await _frames()
	await _choose(tab.timeline.table, "No match", 3)
	await _press(tab.timeline.try_button)
	var playground = _grs()._panel.playgrounds.query
	_check(playground.is_visible_in_tree(), "one click opens the playground")
	_equal([playground.speaker.text, playground.concept.text], ["Em", "hit"])
	_equal(
		["damage", "distance"].map(func(it): return playground.form.fields[it].text), ["9", "2.5"]
	)
	_has(playground.headline.get_parsed_text(), "needs health<30 (health is 80")
	await _type(playground.form.fields["health"], "20")
	_has(playground.headline.get_parsed_text(), "Hurt wins")


func _plugin_off_in_mid_game():
	await _start()
	EditorInterface.set_plugin_enabled("grs", false)
	await _settle()
	EditorInterface.set_plugin_enabled("grs", true)
	await _settle()
	tab = _grs()._debugger.tabs[0]
	tab.reveal()
	await _call("chat")
	await _call("chat")
	_equal(_column(tab.timeline.table, 2).back(), "chat")
	await _choose(tab.timeline.table, "chat", 2)
	_equal(_column(tab.timeline.rules), ["Chat"])
	await _stop()
