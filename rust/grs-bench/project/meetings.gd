extends Node
## Measures what chance meetings cost a frame, in a town and in a crowd that stands on one spot.

const CHARACTERS: PackedInt32Array = [1000, 10_000]
const RADIUS: float = 2.0
## In the town, each character has four neighbours within the radius.
const SPACINGS: Dictionary[String, float] = {"A town": 1.9, "One spot": 0.0}
const FRAMES: int = 60 * 120


func run() -> void:
	GRS.auto_advance = false
	_load_sheets()
	var social := GrsSocial.new()
	social.meet_radius = RADIUS
	add_child(social)
	for layout: String in SPACINGS:
		for count: int in CHARACTERS:
			var town: Node = _build_town(count, SPACINGS[layout])
			_time_frames(layout, count)
			town.free()
			GRS.reset()


func _load_sheets() -> void:
	var sheets: Dictionary[String, String] = {
		"rules": "name,concept,applyworld\nMeet,meet,answers:++1\n",
		"factions": "name,parents,crowd\nland,,\nfolk,land,yes\n",
		"affinities": "from,to,value\nland,land,70\n",
	}
	DirAccess.make_dir_recursive_absolute("user://meetings")
	for title: String in sheets:
		var path: String = "user://meetings/%s.csv" % title
		FileAccess.open(path, FileAccess.WRITE).store_string(sheets[title])
	GRS.load_database(GrsDatabase.from_folder("user://meetings"))


func _build_town(count: int, spacing: float) -> Node:
	var town := Node.new()
	var side: int = ceili(sqrt(count))
	for index: int in count:
		var body := Node3D.new()
		var actor := GrsActor.new()
		actor.actor_name = "folk"
		actor.save_id = "c%d" % index
		body.position = Vector3(index % side, 0, floori(float(index) / side)) * spacing
		body.add_child(actor)
		town.add_child(body)
	add_child(town)
	return town


func _time_frames(layout: String, count: int) -> void:
	var times: PackedInt64Array = []
	var total: float = 0.0
	for _frame: int in FRAMES:
		var start: int = Time.get_ticks_usec()
		GRS.advance(1.0 / 60.0)
		times.append(Time.get_ticks_usec() - start)
		total += times[-1]
	times.sort()
	# Both characters answer at each meeting.
	var held: float = GRS.facts.get_fact("answers") / 2.0
	var figures: Array = [held * 60.0 / FRAMES, total / FRAMES, times[roundi(FRAMES * 0.99)]]
	print(
		(
			"| %s | %d | %.0f | %.0f µs | %d µs | %.1f µs |"
			% ([layout, count] + figures + [total / held])
		)
	)
