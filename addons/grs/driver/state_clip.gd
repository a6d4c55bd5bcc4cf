extends "clip.gd"
## A state of a state machine in an `AnimationTree`.

## A state that takes no time is never seen to be the current one, so it is asked for only so often.
const MOST_REQUESTS: int = 4
## A state that stands still for this long, as in a tree that was switched off, counts as over.
const SECONDS_STILL: float = 1.0

var _tree: AnimationTree
## For each machine on the way to the state, outermost first: its playback's parameter, the name to
## travel to, and then the parameter and the name by which the arrival shows.
var _route: Array[PackedStringArray]
var _requests: int = 0
## How far the state had played in the last frame. It is -1 until the state is reached.
var _position: float = -1.0
var _still: float = 0.0


func _init(tree: AnimationTree, route: Array[PackedStringArray], keys: Animation) -> void:
	_tree = tree
	_route = route
	animation = keys


func play(from_start: bool) -> void:
	if _travel() and from_start:
		_playback(_route[-1][0]).start(_route[-1][1])
		_tree.advance(0.0)


func advance(delta: float) -> void:
	if not (is_instance_valid(_tree) and _tree.active and _playback(_route[-1][2])):
		is_over = true
	elif _position >= 0.0 or _travel():
		_follow(_playback(_route[-1][2]), delta)
	else:
		is_over = _requests > MOST_REQUESTS


func cut_in() -> void:
	for leg: PackedStringArray in _route:
		_playback(leg[0]).start(leg[1])
		_tree.advance(0.0)


func jump_to_end() -> void:
	cut_in()
	_tree.advance(_playback(_route[-1][2]).get_current_length())


func _playback(parameter: String) -> AnimationNodeStateMachinePlayback:
	return _tree.get(parameter)


func _has_arrived(leg: PackedStringArray) -> bool:
	return _playback(leg[2]).is_playing() and _playback(leg[2]).get_current_node() == leg[3]


## Sends the outermost machine that is elsewhere on its way. Returns whether all have arrived.
func _travel() -> bool:
	for leg: PackedStringArray in _route:
		var playback: AnimationNodeStateMachinePlayback = _playback(leg[0])
		var is_under_way: bool = (
			not playback.get_travel_path().is_empty()
			or not _playback(leg[2]).get_travel_path().is_empty()
		)
		if _has_arrived(leg) and not is_under_way:
			continue
		if _requests == 0 or not is_under_way:
			_requests += 1
			if playback.is_playing():
				playback.travel(leg[1])
			else:
				playback.start(leg[1])
			# Godot would otherwise take the request up only in a later frame.
			_tree.advance(0.0)
		return false
	return true


func _follow(playback: AnimationNodeStateMachinePlayback, delta: float) -> void:
	var position: float = playback.get_current_play_position()
	_still = _still + delta if position == _position else 0.0
	is_over = (
		not _route.all(_has_arrived)
		or position < _position
		or position >= playback.get_current_length() - 0.001
		or _still >= SECONDS_STILL
	)
	_position = position
