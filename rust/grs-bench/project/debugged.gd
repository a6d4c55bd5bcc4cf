extends Node
## Measures what a query costs a game that the editor may be watching. The time includes sending the
## reports at the end of the frame.

const PASSES: int = 3
const QUERIES_PER_FRAME: int = 20


func run() -> void:
	GRS.auto_advance = false
	GRS.load_database(load("res://talk/talk.tres"))
	var queries: Array = str_to_var(FileAccess.get_file_as_string("res://queries.txt"))
	var actor := GrsActor.new()
	add_child(actor)
	var best: float = INF
	for _pass: int in PASSES:
		var spent: int = 0
		for first: int in range(0, queries.size(), QUERIES_PER_FRAME):
			await get_tree().process_frame
			var start: int = Time.get_ticks_usec()
			for query: Array in queries.slice(first, first + QUERIES_PER_FRAME):
				actor.dispatch(query[0], query[1])
				actor.stop()
			await _frame_has_been_processed()
			spent += Time.get_ticks_usec() - start
		best = minf(best, float(spent) / queries.size())
	print("| %s | %.0f µs |" % [_state(), best])


func _frame_has_been_processed() -> void:
	await get_tree().create_timer(0.0).timeout


func _state() -> String:
	if not EngineDebugger.is_active():
		return "A game's query, with no editor"
	if OS.has_environment("GRS_DEBUGGER_WATCHES"):
		return "A game's query, with the tab open"
	return "A game's query, with the tab closed"
