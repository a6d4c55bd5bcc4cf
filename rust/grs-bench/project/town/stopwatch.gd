extends Node
## Divides each of Godot's frames among the parts that use it. It orders the nodes by their process
## priorities, and notes the time between one kind of node and the next.

## Emitted as the game's own calls are due, just before the `GRS` autoload's frame.
signal game_frame_started
## Emitted with the microseconds that each `Part` has taken.
signal frame_ended(times: PackedInt64Array)

## `MOVING` is the work that a driver asks of Godot, and `GODOT` is the rest of Godot's own.
enum Part { ENGINE, DRIVERS, BUBBLES, AUTOSAVE, MOVING, GODOT }

## The priority for nodes whose work a game would have without GRS. They go before the timing.
const UNTIMED: int = -40
const _START: int = -30
const _AUTOLOAD: int = -20
const _BUBBLES: int = -10
const _END: int = 10

## The bodies that the drivers move.
var bodies: Array[Node] = []

var _times := PackedInt64Array()
var _part := Part.GODOT
var _outer_parts: Array[Part] = []
var _since: int = 0


class Mark:
	extends Node
	var on_frame: Callable
	var on_physics_frame: Callable

	func _init(priority: int, frame: Callable, physics_frame := Callable()) -> void:
		process_priority = priority
		process_physics_priority = priority
		on_frame = frame
		on_physics_frame = physics_frame

	func _process(_delta: float) -> void:
		on_frame.call()

	func _physics_process(_delta: float) -> void:
		if on_physics_frame:
			on_physics_frame.call()


## Godot deletes queued objects last, after the deferred calls, the layout and the drawing.
class LastWord:
	extends Object
	var _say: Callable

	func _init(say: Callable) -> void:
		_say = say

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			_say.call()


func _init() -> void:
	_times.resize(Part.size())


func _ready() -> void:
	GRS.process_priority = _AUTOLOAD
	add_child(Mark.new(_START, _start_frame, _switch.bind(Part.DRIVERS)))
	add_child(Mark.new(_BUBBLES, _switch.bind(Part.BUBBLES)))
	add_child(Mark.new(_END, _at_last.bind(_end_frame), _end_drivers))


## Counts the time for another part, until `leave`.
func enter(part: Part) -> void:
	_outer_parts.append(_part)
	_switch(part)


func leave() -> void:
	_switch(_outer_parts.pop_back())


## Moves the time since `start` from the drivers to `MOVING`. This costs less than `enter` does.
func note_moving(start: int) -> void:
	var spent: int = Time.get_ticks_usec() - start
	_times[Part.MOVING] += spent
	_since += spent


## Counts for `part` the handlers that `connect_handlers` adds to the signals, which have one or two
## arguments. Godot calls handlers in the order in which they were connected.
func time_handlers(part: Part, signals: Array[Signal], connect_handlers: Callable) -> void:
	for emitted: Signal in signals:
		emitted.connect(func(_one: Variant, _two: Variant = null) -> void: enter(part))
	connect_handlers.call()
	for emitted: Signal in signals:
		emitted.connect(func(_one: Variant, _two: Variant = null) -> void: leave())


func _switch(part: Part) -> void:
	var now: int = Time.get_ticks_usec()
	_times[_part] += now - _since
	_since = now
	_part = part


func _start_frame() -> void:
	_switch(Part.ENGINE)
	game_frame_started.emit()


func _end_drivers() -> void:
	# Godot would otherwise tell the physics server of the moves while the bubbles are being timed.
	_switch(Part.GODOT)
	for body: Node in bodies:
		body.call(&"force_update_transform")
	# The drivers have deferred their calls of `finish`. What comes after those is the bubbles'.
	_switch(Part.ENGINE)
	_switch.call_deferred(Part.BUBBLES)
	_at_last(_switch.bind(Part.GODOT))


func _at_last(say: Callable) -> void:
	get_tree().queue_delete(LastWord.new(say))


func _end_frame() -> void:
	_switch(Part.GODOT)
	var times: PackedInt64Array = _times.duplicate()
	_times.fill(0)
	frame_ended.emit(times)
