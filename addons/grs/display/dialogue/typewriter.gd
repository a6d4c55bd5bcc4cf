extends RefCounted
## Works out how much of a line shows as time passes, and which of its marks have been reached.

## A voice ends a little after its last word.
const _SHARE_OF_VOICE: float = 0.92

## How many characters show.
var shown: int = 0
var elapsed: float = 0.0
## When the last character is shown and the last wait is over.
var seconds: float = 0.0

## When each character appears.
var _times: PackedFloat64Array = []
var _mark_times: PackedFloat64Array = []
var _marks: PackedStringArray = []
var _reached: PackedStringArray = []


## [param voice] is how long the line's recording plays, or 0 if it has none.
func _init(length: int, pacing: Array[Dictionary], per_second: float, voice: float) -> void:
	if per_second <= 0.0:
		_plan(length, pacing, 0.0, 0.0)
	elif voice > 0.0:
		var waits: float = _plan(length, pacing, 0.0, 1.0)
		var steps: float = maxf(_plan(length, pacing, 1.0, 0.0), 1.0)
		var spoken: float = voice * _SHARE_OF_VOICE
		var share_of_waits: float = minf(1.0, spoken * 0.75 / waits) if waits > 0.0 else 1.0
		_plan(length, pacing, (spoken - waits * share_of_waits) / steps, share_of_waits)
	else:
		_plan(length, pacing, 1.0 / per_second, 1.0)


## Goes on from where another wording of the line had got to. No mark is reached twice.
func take_over(earlier: RefCounted) -> void:
	var is_over: bool = earlier.elapsed >= earlier.seconds
	elapsed = earlier.elapsed if is_over else seconds * earlier.elapsed / earlier.seconds
	seconds = minf(seconds, elapsed) if is_over else seconds
	_reached = earlier._reached
	for mark: String in _reached:
		var place: int = _marks.find(mark)
		if place >= 0:
			_marks.remove_at(place)
			_mark_times.remove_at(place)
	if is_over:
		_times.fill(0.0)
		_mark_times.fill(0.0)
	shown = _times.bsearch(elapsed, false)


func is_done() -> bool:
	return elapsed >= seconds and _marks.is_empty()


## Moves on, and returns the marks that have been reached.
func advance(delta: float) -> PackedStringArray:
	elapsed += delta
	shown = _times.bsearch(elapsed, false)
	var count: int = _mark_times.bsearch(elapsed, false)
	var reached: PackedStringArray = _marks.slice(0, count)
	_reached.append_array(reached)
	_marks = _marks.slice(count)
	_mark_times = _mark_times.slice(count)
	return reached


## Shows the whole line now, and returns the marks that were left.
func finish() -> PackedStringArray:
	seconds = minf(seconds, elapsed)
	_times.fill(0.0)
	_mark_times.fill(0.0)
	return advance(0.0)


func _plan(length: int, pacing: Array[Dictionary], step: float, share_of_waits: float) -> float:
	var speed: float = 1.0
	var next: int = 0
	seconds = 0.0
	_times.clear()
	_mark_times.clear()
	_marks.clear()
	for place: int in length + 1:
		while next < pacing.size() and mini(pacing[next].at, length) == place:
			match pacing[next].type:
				"wait":
					seconds += pacing[next].value * share_of_waits
				"speed":
					speed = pacing[next].value
				"mark":
					_mark_times.append(seconds)
					_marks.append(pacing[next].value)
			next += 1
		if place < length:
			seconds += step / speed
			_times.append(seconds)
	return seconds
