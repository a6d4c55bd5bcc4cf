@tool
extends Node
## Times the GRS screen and the debugger tab, from each action until the next frame.

const SAMPLES: int = 25

var _plugin: Node
var _panel: Node
var _queries: Array = str_to_var(FileAccess.get_file_as_string("res://queries.txt"))


func run(plugin: Node) -> void:
	_plugin = plugin
	await _time("Opening the screen", [plugin.call.bind(&"_open_panel")])
	_panel = plugin.get(&"_panel")
	var busiest: Array = _busiest_queries()
	await _problems(_panel.get(&"problems"))
	await _browse(_panel.get(&"browse"), busiest)
	await _playground(_panel.get(&"playgrounds").query, busiest)
	EditorInterface.set_main_screen_editor("Script")
	await _debugger(plugin.get(&"_debugger").tabs[0])


## Returns one query for each of the concepts that have the most rules.
func _busiest_queries() -> Array:
	var by_concept: Dictionary[StringName, Array] = {}
	for query: Array in _queries:
		if query[2]:
			by_concept[query[0]] = query
	var studio: RefCounted = _plugin.get(&"_workspace").studio
	var sizes: Dictionary[StringName, int] = {}
	for concept: StringName in by_concept:
		sizes[concept] = studio.search({"concept": str(concept)}, 0)["listing"]["total"]
	var queries: Array = by_concept.values()
	queries.sort_custom(func(a: Array, b: Array) -> bool: return sizes[a[0]] > sizes[b[0]])
	return queries.slice(0, SAMPLES)


func _problems(view: Node) -> void:
	_panel.tabs.current_tab = _panel.View.PROBLEMS
	await _time("Choosing a problem", _choices(view.table))


func _browse(view: Node, queries: Array) -> void:
	_panel.tabs.current_tab = _panel.View.BROWSE
	var line: String = view.table.get_root().get_child(-2).get_text(2)
	await _time("A key in Browse", _keys(view.fields["text"], line.left(SAMPLES)))
	_type(view.fields["text"], "")
	var rules: Array = queries.map(
		func(query: Array) -> Callable: return view.show_rule.bind(query[2][0])
	)
	await _time("Showing a rule", rules)
	view.tabs.current_tab = 1
	await _time("Showing its follow-ups", rules)


func _playground(view: Node, queries: Array) -> void:
	await _time("Opening the playground", [_panel.show_playground])
	var asks: Array = queries.map(func(query: Array) -> Callable: return _ask.bind(view, query))
	await _time("Choosing its concept", asks)
	_ask(view, queries[0])
	await _time("A key in a fact", _keys(view.form.fields.values()[0], "1234567890"))
	var plays: Array = asks.map(
		func(_ask_one: Callable) -> Callable: return view.play_button.pressed.emit
	)
	await _time("Play", plays)


func _debugger(tab: Node) -> void:
	await _play_game()
	tab.reveal()
	await _play_game()
	await _time("Choosing a query in the timeline", _choices(tab.timeline.table))
	await _time("A key in its filter", _keys(tab.timeline.search, "no match"))
	await _time("Opening the heard lines", [tab.tabs.set_current_tab.bind(2)])


func _play_game() -> void:
	await get_tree().process_frame
	EditorInterface.play_main_scene()
	while EditorInterface.is_playing_scene():
		await get_tree().process_frame


func _ask(view: Node, query: Array) -> void:
	view.speaker.text = query[1].get("who", "")
	_type(view.concept, query[0])


func _type(field: LineEdit, text: String) -> void:
	field.text = text
	field.text_changed.emit(text)


func _keys(field: LineEdit, text: String) -> Array:
	return range(1, text.length() + 1).map(
		func(length: int) -> Callable: return _type.bind(field, text.left(length))
	)


func _choices(table: Tree) -> Array:
	var items: Array = table.get_root().get_children().slice(1, 1 + SAMPLES)
	return items.map(func(item: TreeItem) -> Callable: return item.select.bind(0))


func _time(title: String, actions: Array) -> void:
	var times := PackedFloat64Array()
	for action: Callable in actions:
		await get_tree().create_timer(0.05).timeout
		await get_tree().process_frame
		var start: int = Time.get_ticks_usec()
		action.call()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1e3)
	times.sort()
	if times.size() == 1:
		print("| %s | %.0f ms |" % [title, times[0]])
	elif not times.is_empty():
		print("| %s | %.0f ms, at worst %.0f |" % [title, times[times.size() >> 1], times[-1]])
