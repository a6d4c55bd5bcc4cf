@tool
extends "driver.gd"
## Uses the graphs, the Playground's story mode and the Explore view, with the mouse where it can.

const SHEET = "res://talk/dialog.csv"

var panel


func _drive():
	get_window().size = Vector2i(1600, 900)
	EditorInterface.set_main_screen_editor("GRS")
	await _frames()
	panel = _grs()._panel
	await _graphs(panel.graphs)
	await _playing(panel.playgrounds.story)
	await _exploring(panel.explore, panel.playgrounds.story)


func _click(control, point):
	for is_pressed in [true, false]:
		var event = InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.position = control.get_global_transform() * point
		event.pressed = is_pressed
		get_viewport().push_input(event)
	await _frames()


func _click_row(table, text):
	await _click(table, table.get_item_area_rect(_row(table, text), 0).get_center())


func _graphs(view):
	panel.tabs.current_tab = panel.View.BROWSE
	await _type(panel.browse.fields["text"], "sell")
	await _press(panel.browse.graph_button)
	var canvas = view.canvas
	_check(view.is_visible_in_tree(), "Browse leads to the graph")
	_has(canvas.shapes[canvas.selected]["tooltip"], "Sell the key.\ntake key")
	await _click(canvas.surface, canvas.line_rect(canvas.selected, 1).get_center())
	_equal(view.sheet.marked.text, "take key")
	canvas.zoom_by(-2)
	await _frames()
	await _click(canvas.surface, canvas.line_rect(0, 1).get_center())
	_equal(view.sheet.marked.text, "Iron!")

	await _choose(view.table, "gate")
	await _type(view.search, "find the")
	_has(canvas.shapes[canvas.selected]["tooltip"], "Find the key.")
	await _choose(view.table, "Guard")
	await _click(canvas.surface, canvas.line_rect(0, 0).get_center())
	await _press(view.try_button)


func _playing(story):
	_check(story.is_visible_in_tree(), "Try It opens the story mode")
	_equal(_column(story.choices), ["I'll help.", "Bye.", "Here."])
	_has(_row(story.choices, "Here.").get_text(1), "Hidden: needs quest.gate")
	await _click_row(story.choices, "Here.")
	_equal(story.sheet.marked.text, "quest.gate=“open”")
	await _click_row(story.choices, "I'll help.")
	_has(story.transcript.get_parsed_text(), "The quest gate is at the stage find.")
	story.state.edited.emit("Items", "key", "1")
	await _frames()
	_row(story.choices, "Talk to Guard").select(0)
	story.choices.grab_focus()
	await _key(KEY_ENTER)
	await _frames()
	_equal(_column(story.choices), ["Here.", "Bye.", "I'll help."])

	story.transcript.meta_clicked.emit({"kind": "step", "count": 1})
	await _frames()
	_equal(_cells(_row(story.state, "gate")), ["gate", "none"])
	await _press(story.forward_button)
	_equal(_cells(_row(story.state, "gate")), ["gate", "find"])
	await _type(story.typed_step, "tlak Guard")
	await _key(KEY_ENTER)
	_has(story.headline.get_parsed_text(), "talk")
	await _press(story.save_button)
	_has(FileAccess.get_file_as_string("res://talk/saved_tests.csv"), "choose I'll help.")
	await _settle()
	_equal(_cells(_row(story.state, "gate")), ["gate", "find"])
	_check(story.saved.visible, "the sheet's name outlasts its import")
	_has(story.saved.text, "res://talk/saved_tests.csv")
	await _press(story.back_button)
	_check(not story.saved.visible, "other steps are not the saved ones")


func _explore(view):
	panel.tabs.current_tab = panel.View.EXPLORE
	await _press(view.explore_button)
	await _until(func(): return not view.is_exploring(), "the search has ended")


func _exploring(view, story):
	await _explore(view)
	_equal(_column(view.table, 3), ["softlock"])
	_equal(view.sheet.marked.text, "find")
	await _press(view.save_button)
	await _settle()
	_has(view.saved.text, "res://talk/saved_tests_2.csv")
	_check(not view.stale.visible, "a new tests sheet does not outdate the findings")
	await _press(view.replay_button)
	_has(story.transcript.get_parsed_text(), "› Sell the key.")
	_equal(_cells(_row(story.state, "key")), ["key", "0"])

	var mended = FileAccess.get_file_as_string(SHEET).replace(",,,,Sell", ",,has.key>1,,Sell")
	await _save(SHEET, mended)
	panel.tabs.current_tab = panel.View.EXPLORE
	_check(view.stale.visible, "the view says that its findings are old")
	await _explore(view)
	_equal(_column(view.table, 3), ["never-reached"])
	_equal(view.saved.text, "")
