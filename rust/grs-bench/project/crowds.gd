extends Node
## Measures what many actors cost, when they do nothing and when one searches for those nearby.

const RULES: String = """name,concept,criteria,response,delay,then
Long,long,,Long,100000,
AskAny,ask any,,Anyone?,0,any reply
AskAll,ask all,,Everyone?,0,all reply
Reply,reply,,Yes,0,
Look,look,speakers_nearby>=0,Hm,0,
"""
const FRAME_MICROSECONDS: float = 1e6 / 60.0
const CROWD: int = 2000
const NEARBY: int = 20
const SAMPLES: int = 101

var _replies: int = 0


func run() -> void:
	DirAccess.make_dir_recursive_absolute("user://crowd")
	FileAccess.open("user://crowd/rules.csv", FileAccess.WRITE).store_string(RULES)
	GRS.load_database(load("res://talk/talk.tres"))
	GRS.load_database(GrsDatabase.from_folder("user://crowd"))
	OS.low_processor_usage_mode_sleep_usec = 0
	for count: int in [10, 10_000]:
		await _time_frames(count)
	GRS.auto_advance = false
	_time_looking_round(Node2D, "2D")
	_time_looking_round(Node3D, "3D")


func _print_row(title: String, microseconds: float) -> void:
	var share: float = 100.0 * microseconds / FRAME_MICROSECONDS
	print("| %s | %.1f µs | %.2f%% |" % [title, microseconds, share])


func _add_crowd(count: int, body_class: Variant) -> Array[GrsActor]:
	var actors: Array[GrsActor] = []
	var crowd: Node = body_class.new()
	add_child(crowd)
	for _index: int in count:
		var body: Node = body_class.new()
		var actor := GrsActor.new()
		actor.actor_name = "extra"
		actor.remember = false
		body.add_child(actor)
		crowd.add_child(body)
		actors.append(actor)
	return actors


## Times whole frames of Godot's. Half the actors are busy, and all have an idle timer running.
func _time_frames(count: int) -> void:
	var actors: Array[GrsActor] = _add_crowd(count, Node)
	for index: int in count:
		actors[index].idle_interval = 100_000
		actors[index].idle_concept = "long"
		if index % 2 == 0:
			actors[index].dispatch("long")
	var best: float = INF
	for _pass: int in 9:
		var start: int = Time.get_ticks_usec()
		for _frame: int in 500:
			await get_tree().process_frame
		best = minf(best, (Time.get_ticks_usec() - start) / 500.0)
	_print_row("A whole frame with %d actors and nothing due" % count, best)
	get_child(0).free()


func _time_looking_round(body_class: Variant, space: String) -> void:
	var actors: Array[GrsActor] = _add_crowd(CROWD + 1, body_class)
	var speaker: GrsActor = actors.pop_front()
	speaker.nearby_radius = 10
	for actor: GrsActor in actors:
		actor.said.connect(func(_text: String) -> void: _replies += 1)
	_print_row("`then any`, " + space, _time_query(speaker, "ask any", actors, 1))
	_print_row("`then all`, " + space, _time_query(speaker, "ask all", actors, NEARBY))
	for actor: GrsActor in actors:
		actor.dispatch("long")
	_print_row("`speakers_nearby`, all busy, " + space, _time_query(speaker, "look", actors, 0))
	get_child(0).free()


## Returns a query's median time. Everyone moves before each query, so no cached position helps.
func _time_query(
	speaker: GrsActor, concept: StringName, actors: Array[GrsActor], replies: int
) -> float:
	var times: Array[int] = []
	for sample: int in SAMPLES:
		for index: int in actors.size():
			var place: int = (index + sample * 37) % actors.size()
			var x: float = randf() * 9.0 + (0.0 if place < NEARBY else 20.0 * place)
			var body: Node = actors[index].get_parent()
			body.set("position", Vector2(x, 0) if body is Node2D else Vector3(x, 0, 0))
		_replies = 0
		var start: int = Time.get_ticks_usec()
		speaker.dispatch(concept)
		GRS.advance(0.0)
		times.append(Time.get_ticks_usec() - start)
		if _replies != replies:
			push_error("%d replies to %s" % [_replies, concept])
	times.sort()
	return times[SAMPLES >> 1]
