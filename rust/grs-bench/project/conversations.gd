extends Node
## Measures a `dispatch` that chooses among 1,000 conversations, against one that chooses among
## 1,000 plain rules with the same criteria.

const ACTORS: int = 200
const CONVERSATIONS: int = 1000
## The actors stand in squads, and each can reach only its own.
const SQUAD: int = 8
const JOBS: int = 4
const MAPS: int = 10
const MOODS: int = 5
const PASSES: int = 15
const ROUNDS: int = 10
const PLAIN: String = "Plain rules"

var _actors: Array[GrsActor] = []
var _lines: int = 0


func run() -> void:
	GRS.auto_advance = false
	GRS.facts.set_fact("map", 0)
	for index: int in ACTORS:
		_add_actor(index)
	var header: String = "conversation,concept,criteria,speaker,say\n"
	var databases: Dictionary[String, GrsDatabase] = {
		PLAIN: _compile("name,who,concept,criteria,response\n", _rule),
		"Three named speakers": _compile(header, _named),
		"`self` and `any`": _compile(header, _open),
		"`self` and an `any` whose job is tested": _compile(header, _tested),
	}
	var best: Dictionary[String, float] = {}
	# The kinds take turns, so that a busy spell of the machine slows them all alike.
	for _pass: int in PASSES:
		for kind: String in databases:
			best[kind] = minf(best.get(kind, INF), _time(databases[kind]))
	for kind: String in databases:
		print("| %s | %.1f µs | %.1f× |" % [kind, best[kind], best[kind] / best[PLAIN]])


func _add_actor(index: int) -> void:
	var body := Node2D.new()
	body.position = Vector2(floorf(index / float(SQUAD)) * 10_000.0 + index % SQUAD * 10.0, 0.0)
	var actor := GrsActor.new()
	actor.actor_name = "P%d" % index
	body.add_child(actor)
	add_child(body)
	actor.facts.set_fact("job", index % JOBS)
	actor.facts.set_fact("mood", index % MOODS)
	actor.said.connect(func(_text: String) -> void: _lines += 1)
	_actors.append(actor)


## Each actor opens five rows, of which the first two match.
func _own_criteria(index: int) -> String:
	return "map=%d" % floori(index / (2.0 * ACTORS))


## Twenty rows match each query, and tie.
func _shared_criteria(index: int) -> String:
	return "map=%d mood=%d" % [index % MAPS, floori(index / float(MAPS)) % MOODS]


func _rule(index: int) -> String:
	return "C%d,P%d,banter,%s,One.\n" % [index, index % ACTORS, _own_criteria(index)]


func _named(index: int) -> String:
	var first: int = index % ACTORS
	var rows: String = "C%d,banter,%s,P%d,One.\n" % [index, _own_criteria(index), first]
	for step: int in [1, 2]:
		rows += ",,,P%d,More.\n" % (first - first % SQUAD + (first + step) % SQUAD)
	return rows


func _open(index: int) -> String:
	return "C%d,banter,%s,self,One.\n,,,any,More.\n" % [index, _shared_criteria(index)]


func _tested(index: int) -> String:
	var job: int = floori(index / float(MAPS * MOODS)) % JOBS
	var criteria: String = "%s any.job=%d" % [_shared_criteria(index), job]
	return "C%d,banter,%s,self,One.\n,,,any,More.\n" % [index, criteria]


func _compile(header: String, rows_of: Callable) -> GrsDatabase:
	DirAccess.make_dir_recursive_absolute("user://banter")
	var sheet: String = header + "".join(range(CONVERSATIONS).map(rows_of))
	FileAccess.open("user://banter/sheet.csv", FileAccess.WRITE).store_string(sheet)
	return GrsDatabase.from_folder("user://banter")


## Returns the average time of a `dispatch`, up to the first line's signal.
func _time(database: GrsDatabase) -> float:
	GRS.load_database(database)
	var total: int = 0
	_lines = 0
	for call_index: int in ROUNDS * ACTORS:
		var actor: GrsActor = _actors[call_index % ACTORS]
		var start: int = Time.get_ticks_usec()
		actor.dispatch(&"banter")
		total += Time.get_ticks_usec() - start
		GRS.stop_all()
		GRS.advance(0.0)
	if _lines != ROUNDS * ACTORS:
		push_error("%d lines were said" % _lines)
	GRS.unload_database(database)
	return float(total) / _lines
