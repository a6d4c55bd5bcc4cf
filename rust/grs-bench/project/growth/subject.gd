extends "res://growth/stage.gd"
## The base of each subject's file of cases. It times their jobs, and measures their memory.

## How far resident memory grew over the latest pass, from before its set-up to the end of its job.
var megabytes_grown: float = 0.0

var _started: int = 0
var _microseconds: int = 0
var _megabytes_at_stop: float = 0.0


class Case:
	var title: String
	var usual: int
	## Sets up for a size, does the job between `start` and `stop`, and returns whether it happened.
	var play: Callable

	func _init(case_title: String, usual_size: int, function: Callable) -> void:
		title = case_title
		usual = usual_size
		play = function


func cases() -> Array[Case]:
	return []


## Plays one pass of a case, and returns how many milliseconds its job took.
func time(case: Case, size: int) -> float:
	GRS.set_seed(1)
	_microseconds = 0
	var megabytes_before: float = _resident_megabytes()
	if not await case.play.call(size):
		push_error('The job of "%s" did not happen at size %d.' % [case.title, size])
	megabytes_grown = _megabytes_at_stop - megabytes_before
	await clear()
	return _microseconds / 1000.0


func start() -> void:
	_started = Time.get_ticks_usec()


func stop() -> void:
	_microseconds += Time.get_ticks_usec() - _started
	_megabytes_at_stop = _resident_megabytes()


## Times `job` on each of the values, and returns whether it returned true for them all.
func time_each(values: Array, job: Callable) -> bool:
	start()
	var is_done: bool = values.all(job)
	stop()
	return is_done and not values.is_empty()


## Frees the nodes' bodies one by one, as a game does when its characters die.
func time_freeing(nodes: Array) -> void:
	start()
	for node: Node in nodes:
		node.get_parent().free()
	await end_frame()
	stop()


## Times a save and its load, with a reset between them.
func time_save_and_load() -> bool:
	start()
	var bytes: PackedByteArray = GRS.save_bytes()
	GRS.reset()
	var error: Error = GRS.load_bytes(bytes)
	await end_frame()
	stop()
	return error == OK


func _resident_megabytes() -> float:
	var statm := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(statm.get_line().get_slice(" ", 1)) * 4096 / 1e6 if statm else NAN
