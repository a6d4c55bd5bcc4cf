extends Node
## Measures what a busy town costs a frame as it grows. The rate of deeds and meetings for each
## character stays the same.

const CHARACTERS: PackedInt32Array = [1000, 10_000]
## Each character does 10 deeds in the half hour that a deed lasts, and meets someone every 10 s.
const DEEDS_PER_SECOND: float = 10.0 / 1800.0
const MEETINGS_PER_SECOND: float = 1.0 / 10.0 / 2.0
const MINUTES: PackedInt32Array = [30, 60]
const FRAMES_TIMED: int = 1800
const SAVES_TIMED: int = 5
const SPACING: float = 8.0
const SQUAD: int = 20
const DEED_KINDS: PackedStringArray = ["theft", "gift", "insult", "help", "attack"]
const SHEETS: Dictionary[String, String] = {
	"rules":
	(
		"name,concept,criteria,response,delay\n"
		+ "Saw,witnessed,judgement<-5,Stop that!,1\nTold,told,judgement<-5,{doer} did it.,1\n"
		+ "Heard,heard,affinity.doer<0,I knew it.,1\nMeet,meet,affinity>0,Hello.,1\n"
	),
	"deeds":
	(
		"name,impact,bearings,reach,radius,blame\ntheft,-40,order:-20,,12,0.2\ngift,30,,,12,\n"
		+ "insult,-20,,shout,16,\nhelp,50,order:10,,12,\nattack,-80,order:-30,radio,12,0.5\n"
	),
	"affinities": "from,to,value\nland,land,70\n",
}

var _social := GrsSocial.new()
var _actors: Array[GrsActor] = []
var _side: int = 0
var _deeds_due: float = 0.0
var _meetings_due: float = 0.0
var _judgements: int = 0


func run() -> void:
	GRS.auto_advance = false
	add_child(_social)
	seed(8)
	var count: int = CHARACTERS[int(OS.get_cmdline_user_args()[1])]
	_build_town(count)
	var before: float = _resident_megabytes()
	for minutes: int in MINUTES:
		while GRS.get_time() < minutes * 60.0 - FRAMES_TIMED / 60.0:
			_play(0.25)
		_time_frames(count, minutes, before)
	_time_saves(count)


func _time_saves(count: int) -> void:
	var bytes: PackedByteArray = GRS.save_bytes()
	var saving: float = _best_milliseconds(GRS.save_bytes)
	var loading: float = _best_milliseconds(GRS.load_bytes.bind(bytes))
	var start: int = Time.get_ticks_msec()
	var save: Dictionary = GRS.save_state()
	var saved: int = Time.get_ticks_msec()
	GRS.load_state(save)
	var loaded: int = Time.get_ticks_msec()
	var by_godot: float = _best_milliseconds(func() -> PackedByteArray: return var_to_bytes(save))
	var beside_thread: float = INF
	for _pass: int in SAVES_TIMED:
		beside_thread = minf(beside_thread, _worst_frame_while_saving())
	var figures: Array = [count, saving, loading, bytes.size() / 1e6]
	figures += [saved - start, loaded - saved, JSON.stringify(save).length() / 1e6]
	figures += [by_godot, saving / by_godot, beside_thread]
	var row: String = "%d | %.1f ms | %.0f ms | %.2f MB | %d ms | %d ms | %.1f MB"
	print(("saving " + row + " | %.0f ms | %.3f | %.1f ms") % figures)


func _best_milliseconds(work: Callable) -> float:
	var best: float = INF
	for _pass: int in SAVES_TIMED:
		var start: int = Time.get_ticks_usec()
		work.call()
		best = minf(best, (Time.get_ticks_usec() - start) / 1e3)
	return best


## Plays on while another thread saves, and returns the milliseconds of the slowest frame.
func _worst_frame_while_saving() -> float:
	var task: int = WorkerThreadPool.add_task(GRS.save_bytes)
	var worst: float = 0.0
	while not WorkerThreadPool.is_task_completed(task):
		var start: int = Time.get_ticks_usec()
		_play(1.0 / 60.0)
		worst = maxf(worst, (Time.get_ticks_usec() - start) / 1e3)
	WorkerThreadPool.wait_for_task_completion(task)
	return worst


func _resident_megabytes() -> float:
	var statm := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(statm.get_line().get_slice(" ", 1)) * 4096 / 1e6 if statm else NAN


func _build_town(count: int) -> void:
	var sheets: Dictionary[String, String] = SHEETS.duplicate()
	var rows: PackedStringArray = ["name,parents,motivations", "land,,", "strict,,order:1"]
	_side = ceili(sqrt(count))
	for index: int in count:
		var squad: String = "s%d" % floori(float(index) / SQUAD)
		if index % SQUAD == 0:
			rows.append("%s,land," % squad)
		rows.append("c%d,%s%s," % [index, squad, " strict" if index % 3 == 0 else ""])
	sheets["factions"] = "\n".join(rows)
	DirAccess.make_dir_recursive_absolute("user://town")
	for title: String in sheets:
		FileAccess.open("user://town/%s.csv" % title, FileAccess.WRITE).store_string(sheets[title])
	GRS.load_database(GrsDatabase.from_folder("user://town"))
	for index: int in count:
		var body := Node3D.new()
		body.name = "c%d" % index
		body.position = Vector3(index % _side, 0, floori(float(index) / _side)) * SPACING
		_actors.append(GrsActor.new())
		body.add_child(_actors[-1])
		add_child(body)


func _neighbour(index: int) -> GrsActor:
	var step: int = randi_range(-3, 3) * _side + randi_range(1, 3) * (randi() % 2 * 2 - 1)
	return _actors[posmod(index + step, _actors.size())]


func _play(seconds: float) -> void:
	_deeds_due += seconds * DEEDS_PER_SECOND * _actors.size()
	_meetings_due += seconds * MEETINGS_PER_SECOND * _actors.size()
	while _deeds_due >= 1.0:
		var doer: int = randi() % _actors.size()
		var kind: String = DEED_KINDS[randi() % DEED_KINDS.size()]
		_judgements += _social.report_deed(kind, _actors[doer], _neighbour(doer))
		_deeds_due -= 1.0
	while _meetings_due >= 1.0:
		var one: int = randi() % _actors.size()
		_judgements += _social.meet(_actors[one], _neighbour(one))
		_meetings_due -= 1.0
	GRS.advance(seconds)


func _time_frames(count: int, minutes: int, megabytes_before: float) -> void:
	var times: PackedInt64Array = []
	var total: float = 0.0
	_judgements = 0
	for _frame: int in FRAMES_TIMED:
		var start: int = Time.get_ticks_usec()
		_play(1.0 / 60.0)
		times.append(Time.get_ticks_usec() - start)
		total += times[-1]
	times.sort()
	var mean: float = total / FRAMES_TIMED
	print(
		(
			"| %d | %d | %.1f | %.0f µs | %.2f%% | %d µs | %.0f MB |"
			% [
				count,
				minutes,
				float(_judgements) / FRAMES_TIMED,
				mean,
				mean * 60.0 / 1e4,
				times[roundi(FRAMES_TIMED * 0.99)],
				_resident_megabytes() - megabytes_before
			]
		)
	)
