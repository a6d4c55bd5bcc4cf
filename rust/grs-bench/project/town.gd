extends Node
## Measures GRS's share of a frame in one town with everything on. Run it with `--fixed-fps 60`.
## The town is in 2D, unless the argument `3D` follows its name.

const Sheets := preload("town/sheets.gd")
const Builder := preload("town/builder.gd")
const Game := preload("town/game.gd")
const Stopwatch := preload("town/stopwatch.gd")
const Tally := preload("town/tally.gd")

const FRAME: float = 1.0 / 60.0
## Gossip alone is played for this long, which fills the characters' memories.
const SECONDS_OF_GOSSIP: float = 1800.0
const FRAMES_UNTIMED: int = 1800
const FRAMES_TIMED: int = 7200
const FRAMES_BETWEEN_SAVES: int = 3600
const PARTS_OF_GRS: Dictionary[Stopwatch.Part, String] = {
	Stopwatch.Part.ENGINE: "The engine and the game's calls",
	Stopwatch.Part.DRIVERS: "Drivers",
	Stopwatch.Part.BUBBLES: "Speech bubbles",
	Stopwatch.Part.AUTOSAVE: "Starting the autosave",
}

var _stopwatch := Stopwatch.new()
var _tally := Tally.new()
var _game := Game.new()
var _frame: int = 0
## The task of the autosave that is under way on another thread, or -1.
var _saving: int = -1
var _save_size: int = 0


func run() -> void:
	await get_tree().process_frame
	if not is_equal_approx(get_process_delta_time(), FRAME):
		push_error("This benchmark needs --fixed-fps 60.")
		return
	await _open_town("3D" in OS.get_cmdline_user_args())
	for _untimed: int in FRAMES_UNTIMED:
		await _stopwatch.frame_ended
	_tally.start(_game)
	var frames: Array[PackedInt64Array] = []
	for _timed: int in FRAMES_TIMED:
		frames.append(await _stopwatch.frame_ended)
		_tally.sample()
	_tally.report(FRAMES_TIMED * FRAME)
	_print_rows(frames)
	# The stopwatch's signal comes while Godot is freeing nodes, which is no time to quit.
	await get_tree().process_frame


func _open_town(is_3d: bool) -> void:
	GRS.auto_advance = false
	GRS.set_seed(12)
	seed(12)
	var builder := Builder.new(is_3d, _stopwatch)
	GRS.load_database(load("res://talk/talk.tres"))
	GRS.load_database(Sheets.compile(Builder.CHARACTERS, builder.metre))
	add_child(builder)
	add_child(_game)
	_game.actors = builder.add_characters()
	while GRS.get_time() < SECONDS_OF_GOSSIP:
		_game.gossip(0.25)
		GRS.advance(0.25)
	builder.add_places()
	# A navigation map is built on another thread, in real time.
	while not builder.has_map():
		await get_tree().process_frame
	_game.open(builder.metre)
	for actor: GrsActor in _game.actors:
		var performer: GrsPerformer = builder.bring_to_life(actor)
		var is_on_screen: bool = builder.is_on_screen(actor)
		_tally.watch(performer, is_on_screen)
		if not is_on_screen:
			_game.act_for(performer)
	_stopwatch.game_frame_started.connect(_play_frame)
	add_child(_stopwatch)
	GRS.auto_advance = true


func _play_frame() -> void:
	_game.play(FRAME)
	_frame += 1
	_stopwatch.enter(Stopwatch.Part.AUTOSAVE)
	if _frame % FRAMES_BETWEEN_SAVES == 0:
		_saving = WorkerThreadPool.add_task(func() -> void: _save_size = GRS.save_bytes().size())
	elif _saving >= 0 and WorkerThreadPool.is_task_completed(_saving):
		WorkerThreadPool.wait_for_task_completion(_saving)
		_saving = -1
		_tally.note_save(_save_size)
	_stopwatch.leave()


func _print_rows(frames: Array[PackedInt64Array]) -> void:
	for part: Stopwatch.Part in PARTS_OF_GRS:
		_print_row(PARTS_OF_GRS[part], frames, [part])
	_print_row("Everything", frames, PARTS_OF_GRS.keys())
	var moving: String = "Not counted above: Godot's `move_and_slide` and path finding"
	_print_row(moving, frames, [Stopwatch.Part.MOVING])
	var start: int = Time.get_ticks_usec()
	GRS.save_bytes()
	var saving: float = (Time.get_ticks_usec() - start) / 1e3
	print("| Not counted above: the same autosave on the main thread | | | %.1f ms |" % saving)


func _print_row(title: String, frames: Array[PackedInt64Array], parts: Array) -> void:
	var total: float = 0.0
	var worst: int = 0
	for times: PackedInt64Array in frames:
		var sum: int = 0
		for part: int in parts:
			sum += times[part]
		total += sum
		worst = maxi(worst, sum)
	var mean: float = total / frames.size()
	print("| %s | %.0f µs | %.1f%% | %.1f ms |" % [title, mean, mean / FRAME / 1e4, worst / 1e3])
