extends "res://growth/stage.gd"
## The base of each subject's file of cases. It times their jobs, and measures their memory.

## How far resident memory grew over the latest pass, from before its set-up to the end of its job.
var megabytes_grown: float = 0.0

var _started: float = 0.0
var _microseconds: float = 0.0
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
	_microseconds = 0.0
	var megabytes_before: float = _resident_megabytes()
	if not await case.play.call(size):
		push_error('The job of "%s" did not happen at size %d.' % [case.title, size])
	megabytes_grown = _megabytes_at_stop - megabytes_before
	await clear()
	return _microseconds / 1000.0


func start() -> void:
	_started = _own_microseconds()


func stop() -> void:
	_microseconds += _own_microseconds() - _started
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


## Leaves out the time spent waiting for a core, which on a busy machine falls mostly on long jobs.
func _own_microseconds() -> float:
	var waited: float = -1.0
	var now: int = 0
	# If a wait falls between the two readings, they do not belong together.
	while waited != _microseconds_waited():
		waited = _microseconds_waited()
		now = Time.get_ticks_usec()
	return now - waited


func _microseconds_waited() -> float:
	var schedstat := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return int(schedstat.get_line().get_slice(" ", 1)) / 1000.0 if schedstat else 0.0
