extends Node
## Measures what a level's database costs to load, alone and on top of a whole game's.

const PASSES: int = 15
const RULES: int = 100
const FOLDER: String = "user://level"

var _actor := GrsActor.new()
var _queries: Array = str_to_var(FileAccess.get_file_as_string("res://queries.txt"))


func run() -> void:
	GRS.auto_advance = false
	_actor.actor_name = "extra"
	add_child(_actor)
	var levels: Dictionary[String, GrsDatabase] = {"A level of its own rules": _compile([])}
	var game: GrsDatabase = load("res://talk/talk.tres")
	var winners: Array = _queries.map(func(query: Array) -> Variant: return query[2])
	winners = winners.filter(func(names: Variant) -> bool: return names != null and names != [])
	if not winners.is_empty():
		levels["A level that replaces one of the game's rules"] = _compile([winners[0][0]])
	for title: String in levels:
		var alone: Vector2 = _time(levels[title])
		GRS.load_database(game)
		var added: Vector2 = _time(levels[title])
		GRS.unload_database(game)
		var figures: Array = [title, alone.x, added.x, added.x / alone.x, added.y]
		print("| %s | %.0f µs | %.0f µs | %.1f× | %.0f µs |" % figures)


## Makes a level whose rules answer the game's own concepts. The first rules get these names.
func _compile(names: Array) -> GrsDatabase:
	var rows: PackedStringArray = ["name,concept,criteria,response"]
	for index: int in RULES:
		var title: String = names[index] if index < names.size() else "LevelRule%d" % index
		var concept: StringName = _queries[index % _queries.size()][0]
		rows.append("%s,%s,room=%d door%d=1,Line %d." % [title, concept, index, index % 7, index])
	DirAccess.make_dir_recursive_absolute(FOLDER)
	FileAccess.open(FOLDER + "/rules.csv", FileAccess.WRITE).store_string("\n".join(rows))
	return GrsDatabase.from_folder(FOLDER)


## Returns the median microseconds to load the level and answer a query, and to unload the level.
func _time(level: GrsDatabase) -> Vector2:
	var loads: PackedInt64Array = []
	var unloads: PackedInt64Array = []
	for index: int in PASSES:
		var concept: StringName = _queries[index % _queries.size()][0]
		var facts: Dictionary = {"room": index, "door%d" % (index % 7): 1}
		var start: int = Time.get_ticks_usec()
		var has_fired: bool = GRS.load_database(level) == OK and _actor.dispatch(concept, facts)
		var answered: int = Time.get_ticks_usec()
		GRS.unload_database(level)
		unloads.append(Time.get_ticks_usec() - answered)
		loads.append(answered - start)
		if not has_fired:
			push_error("The level did not answer.")
		GRS.reset()
	loads.sort()
	unloads.sort()
	return Vector2(loads[PASSES >> 1], unloads[PASSES >> 1])
