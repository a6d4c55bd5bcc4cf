@tool
extends "driver.gd"
## Follows a translated and partly recorded game in the Coverage view.

const SHEET = "res://talk/rules.csv"

var view


func _drive():
	_has(FileAccess.get_file_as_string("res://talk/voice.lock"), "res://voice/en/em/dog.wav")
	await _save(SHEET, FileAccess.get_file_as_string(SHEET).replace("love", "hate"))
	EditorInterface.set_main_screen_editor("GRS")
	await _frames()
	var panel = _grs()._panel
	view = panel.coverage
	panel.tabs.current_tab = panel.View.COVERAGE
	await _until(view.is_up_to_date, "the check has run")
	_has(view.headline.get_parsed_text(), "finds 3 things to mend")
	_equal(
		_rows(),
		[
			"en Everyone source – 0 of 2 (0%) – 1",
			"pl Everyone 0 of 2 (0%) 2 0 of 2 (0%) – –",
			"en Bo source – 0 of 1 (0%) – –",
			"en Em source – 0 of 1 (0%) – 1",
			"pl Bo 0 of 1 (0%) 1 0 of 1 (0%) – –",
			"pl Em 0 of 1 (0%) 1 0 of 1 (0%) – –",
		]
	)
	_equal(_column(view.tasks), ["Retake", "Unrecorded"])
	await _choose(view.tasks, "Retake")
	_has(view.message.get_parsed_text(), "I love dogs.")
	_check(view.sheet.is_visible_in_tree(), "the line's row is shown")
	await _type(view.search, "pl bo")
	_equal(_column(view.tasks), ["Broken", "Unrecorded"])
	await _choose(view.tasks, "Broken")
	_has(view.message.get_parsed_text(), "pl.po has “Hej {kto}.”")

	var polish = FileAccess.get_file_as_string("res://pl.po").replace("{kto}", "{name}")
	await _save("res://pl.po", polish + '\nmsgid "dog"\nmsgstr "Psy."\n')
	await _save(SHEET, FileAccess.get_file_as_string(SHEET).replace("hate", "love"))
	await _until(func(): return "passes" in view.headline.get_parsed_text(), "the check passes")
	_equal(_rows(), ["pl Bo 1 of 1 – 0 of 1 (0%) – –"])


func _rows():
	return view.table.get_root().get_children().map(func(item): return " ".join(_cells(item)))
