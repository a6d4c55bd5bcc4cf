extends Node
## Measures what a call from GDScript costs. Each figure is from the quickest pass.

const PASSES: int = 9
const CALLS: int = 200_000
## With facts set beforehand, each query is put to this many free actors in a row.
const CAST: int = 50
const QUERIES_SAMPLED: int = 200

var _concepts: Array[StringName] = []
var _facts: Array[Dictionary] = []
var _actors: Array[GrsActor] = []
var _heard: int = 0


func run() -> void:
	GRS.auto_advance = false
	GRS.load_database(load("res://talk/talk.tres"))
	for query: Array in str_to_var(FileAccess.get_file_as_string("res://queries.txt")):
		_concepts.append(query[0])
		_facts.append(query[1])
		_actors.append(_add_actor())
		if query[2] != null and Array(_actors[0].explain(query[0], query[1]).best) != query[2]:
			push_error("another answer than the file's for %s" % [query])

	var reading: float = _quickest(_read_facts)
	_print_row("A GDScript loop that reads a query's facts once", reading)
	_print_row("`dispatch` with those facts", _quickest(_dispatch), reading, "that loop")
	_listen_to_responded(true)
	_print_row("The same, heard by `responded`", _quickest(_dispatch), reading, "that loop")

	while _actors.size() > CAST:
		_actors.pop_back().free()
	var empty: float = _quickest(_call_nothing) - _quickest(_loop)
	var with_object: float = _with_facts_set()[1]
	_listen_to_responded(false)
	var times: PackedFloat64Array = _with_facts_set()
	_print_row("An empty GDScript call", empty)
	_print_row("`dispatch`, facts set: a rule fires", times[1], empty, "an empty call")
	_print_row("The same, heard by `responded`", with_object, empty, "an empty call")
	_print_row("`dispatch`, facts set: nothing matches", times[0], empty, "an empty call")
	_print_row("`set_fact`", _quickest(_set_fact) - _quickest(_loop), empty, "an empty call")
	if _heard == 0:
		push_error("nothing was heard")


## Gives each actor one handler: on `said`, or on `responded`, for which GRS must make an object.
func _listen_to_responded(is_wanted: bool) -> void:
	for actor: GrsActor in _actors:
		if is_wanted:
			actor.said.disconnect(_on_said)
			actor.responded.connect(_on_responded)
		else:
			actor.responded.disconnect(_on_responded)
			actor.said.connect(_on_said)


func _add_actor() -> GrsActor:
	var actor := GrsActor.new()
	actor.actor_name = "extra"
	actor.remember = false
	add_child(actor)
	actor.said.connect(_on_said)
	return actor


func _on_said(_text: String) -> void:
	_heard += 1


func _on_responded(_response: GrsResponse) -> void:
	_heard += 1


func _print_row(title: String, time: float, unit: float = 0.0, unit_name: String = "") -> void:
	var ratio: String = "%.1f× %s" % [time / unit, unit_name] if unit > 0.0 else ""
	print("| %s | %.0f ns | %s |" % [title, time, ratio])


## Returns the nanoseconds per operation in the quickest pass. `work` returns how many it did.
func _quickest(work: Callable) -> float:
	var best: float = INF
	for _pass: int in PASSES:
		GRS.reset()
		var start: int = Time.get_ticks_usec()
		var count: int = work.call()
		best = minf(best, (Time.get_ticks_usec() - start) * 1000.0 / count)
	return best


func _read_facts() -> int:
	var value: Variant
	for facts: Dictionary in _facts:
		for key: String in facts:
			value = facts[key]
	return _facts.size() if value != null else 0


func _dispatch() -> int:
	for index: int in _facts.size():
		_actors[index].dispatch(_concepts[index], _facts[index])
	return _facts.size()


func _nothing() -> void:
	pass


func _loop() -> int:
	for _index: int in CALLS:
		pass
	return CALLS


func _call_nothing() -> int:
	for _index: int in CALLS:
		_nothing()
	return CALLS


func _set_fact() -> int:
	var facts: GrsFactDictionary = _actors[0].facts
	facts.set_facts(_facts[0])
	for index: int in CALLS:
		facts.set_fact("health", index)
	return CALLS


## Returns the times of a query when nothing matches and when a rule fires. A query counts only if
## it ends the same way for every actor, which excludes rules that write a fact to stop themselves.
func _with_facts_set() -> PackedFloat64Array:
	var best := PackedFloat64Array([INF, INF])
	for _pass: int in PASSES:
		var times := PackedFloat64Array([0, 0])
		var counts := PackedInt32Array([0, 0])
		for index: int in mini(QUERIES_SAMPLED, _facts.size()):
			_spread(_facts[index])
			var concept: StringName = _concepts[index]
			var fired: int = 0
			var start: int = Time.get_ticks_usec()
			for actor: GrsActor in _actors:
				if actor.dispatch(concept):
					fired += 1
			if fired % CAST == 0:
				times[signi(fired)] += Time.get_ticks_usec() - start
				counts[signi(fired)] += CAST
		for outcome: int in 2:
			best[outcome] = minf(best[outcome], times[outcome] * 1000.0 / counts[outcome])
	return best


## Sets half of the facts on the world, and the other half on each actor.
func _spread(facts: Dictionary) -> void:
	GRS.reset()
	var halves: Array[Dictionary] = [{}, {}]
	for key: String in facts:
		halves[key.hash() % 2][key] = facts[key]
	GRS.facts.set_facts(halves[0])
	for actor: GrsActor in _actors:
		actor.actor_name = facts.get("who", "")
		actor.facts.set_facts(halves[1])
