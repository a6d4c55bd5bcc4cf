extends Node
## Measures what open quests cost, in a frame in which nothing happens and as facts change.

const QUESTS: PackedInt32Array = [0, 1, 1000, 10_000]
const PASSES: int = 15
const FRAMES: int = 2000
const WRITES: int = 20_000

var _story := GrsStory.new()


func run() -> void:
	OS.low_processor_usage_mode_sleep_usec = 0
	add_child(_story)
	for count: int in QUESTS:
		_open_quests(count)
		var frame: float = await _time_frames()
		var writes: Array[float] = [
			_time_writes(&"weather", WRITES),
			_time_writes(&"kills0", WRITES),
			_time_writes(&"day", ceili(float(WRITES) / maxi(count, 1))),
		]
		print("| %d | %.1f µs | %.2f µs | %.2f µs | %.1f µs |" % ([count, frame] + writes))


func _open_quests(count: int) -> void:
	var rows: PackedStringArray = ["quest,stage,journal,done,fail,awaits"]
	for index: int in count:
		rows.append("q%d,hunt,Hunt.,kills%d<0,day<0,the game" % [index, index])
	DirAccess.make_dir_recursive_absolute("user://quests")
	FileAccess.open("user://quests/rules.csv", FileAccess.WRITE).store_string("name,concept\nA,a")
	FileAccess.open("user://quests/quests.csv", FileAccess.WRITE).store_string("\n".join(rows))
	GRS.reset()
	GRS.load_database(GrsDatabase.from_folder("user://quests"))
	for index: int in count:
		_story.move_quest("q%d" % index)
	if _story.journal().size() != count:
		push_error("The quests are not open.")


func _time_frames() -> float:
	var best: float = INF
	for _pass: int in PASSES:
		var start: int = Time.get_ticks_usec()
		for _frame: int in FRAMES:
			await get_tree().process_frame
		best = minf(best, float(Time.get_ticks_usec() - start) / FRAMES)
	return best


func _time_writes(fact: StringName, count: int) -> float:
	var world: GrsFactDictionary = GRS.facts
	var best: float = INF
	for _pass: int in PASSES:
		var start: int = Time.get_ticks_usec()
		for index: int in count:
			world.set_fact(fact, index)
		best = minf(best, float(Time.get_ticks_usec() - start) / count)
	return best
