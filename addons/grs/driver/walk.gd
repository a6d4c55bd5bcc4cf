extends RefCounted
## Walks a body to a node or a point, and turns it to face the right way.

enum State { WALKING, ARRIVED, UNREACHABLE, NO_GROUND, BLOCKED }

const Rig := preload("rig.gd")

## A navigation map takes a few frames to be built.
const SECONDS_FOR_MAP: float = 1.0
const SECONDS_TOUCHING: float = 0.75
const SECONDS_BLOCKED: float = 3.0
## A body may move and yet get no nearer, as when it circles in a crowd or its target outruns it.
const SECONDS_IN_VAIN: float = 20.0
const SECONDS_BETWEEN_CHECKS: float = 1.0
## These are how far a target may be off the navigation mesh, and how far above or below the feet,
## in multiples of `reach`.
const LAST_STRETCH: float = 2.0
const HEADROOM: float = 2.5

var speed: float
var reach: float
## How fast the body turns, in radians a second.
var turn_speed: float

var _rig: Rig
## The `NavigationAgent2D` or `3D`, which have the same members. Without one, the body walks
## straight.
var _agent: Node
var _target: Variant
var _spot: Node
var _is_exact: bool
## The point that the agent's path leads to.
var _planned := Vector3.INF
var _waited: float = 0.0
var _is_there: bool = false
var _safe_velocity := Vector3.ZERO
## Where the body last made progress. `_stalled` is how many seconds ago that was.
var _last_progress := Vector3.INF
var _stalled: float = 0.0
## The shortest that the rest of the way has been, and the seconds since it was.
var _least_left: float = INF
var _in_vain: float = 0.0
var _last_left: float = INF
var _until_check: float = 0.0
## The agent's own `max_speed`, while the walk has raised it.
var _agents_limit: float = INF


## A walk ends right on a spot or a point, and within reach of any other target.
func _init(rig: Rig, agent: Node, target: Variant, spot: Node) -> void:
	_rig = rig
	_agent = agent
	_target = spot if spot else target
	_spot = spot
	_is_exact = spot != null or typeof(target) != TYPE_OBJECT
	if agent:
		agent.connect(&"velocity_computed", _on_velocity_computed)


func advance(delta: float) -> State:
	var goal: Vector3 = Rig.place_of(_target)
	var here: Vector3 = _rig.place()
	# The game may have freed the target, or the body.
	if not (goal.is_finite() and here.is_finite()):
		return State.UNREACHABLE
	if _is_there or _is_within(here, goal, 1.0):
		return _finish_approach((goal - here).slide(Vector3.UP), delta)
	if not is_instance_valid(_agent):
		return _step_towards(goal, delta, false)
	return _follow_path(goal, delta)


func halt() -> void:
	_rig.halt()
	if is_instance_valid(_agent) and _agent.is_inside_tree():
		_agent.set(&"velocity", _rig.native(Vector3.ZERO))
	if is_instance_valid(_agent) and is_finite(_agents_limit):
		_agent.set(&"max_speed", _agents_limit)
		_agents_limit = INF


func _is_within(here: Vector3, goal: Vector3, reaches: float) -> bool:
	var offset: Vector3 = goal - here
	var is_level: bool = absf(offset.y) <= reach * HEADROOM or not is_instance_valid(_agent)
	return is_level and offset.slide(Vector3.UP).length() <= reach * reaches


func _follow_path(goal: Vector3, delta: float) -> State:
	if not goal.distance_to(_planned) <= reach / 2.0 and _rig.has_map(_agent):
		_planned = goal
		_agent.set(&"target_position", _rig.native(goal))
	var corner: Vector3 = _rig.next_corner(_agent) if _planned.is_finite() else Vector3.INF
	if not corner.is_finite() or _agent.call(&"get_current_navigation_path").is_empty():
		_planned = Vector3.INF
		_waited += delta
		return State.WALKING if _waited < SECONDS_FOR_MAP else State.NO_GROUND
	if not _is_within(Rig.place_of(_agent.call(&"get_final_position")), _planned, LAST_STRETCH):
		return State.UNREACHABLE
	if _agent.call(&"is_navigation_finished"):
		return _step_towards(goal, delta, false)
	return _step_towards(corner, delta, _agent.get(&"avoidance_enabled"))


func _step_towards(towards: Vector3, delta: float, avoids: bool) -> State:
	var offset: Vector3 = (towards - _rig.place()).slide(Vector3.UP)
	var velocity: Vector3 = (offset / delta).limit_length(speed)
	if avoids:
		# Avoidance never gives a velocity above the agent's limit.
		if _agent.get(&"max_speed") < speed:
			_agents_limit = _agent.get(&"max_speed")
			_agent.set(&"max_speed", speed)
		_agent.set(&"velocity", _rig.native(velocity))
		velocity = _safe_velocity
	_rig.walk(velocity, delta)
	_rig.turn_body(offset, turn_speed * delta)
	_stalled += delta
	if not _rig.place().distance_to(_last_progress) <= minf(reach, speed) / 2.0:
		_last_progress = _rig.place()
		_stalled = 0.0
	# The obstacle that the body has run into may be the target itself.
	var is_touching: bool = _is_within(_rig.place(), Rig.place_of(_target), LAST_STRETCH)
	_is_there = is_touching and _stalled > SECONDS_TOUCHING
	_check_gain(delta)
	var is_stuck: bool = _stalled >= SECONDS_BLOCKED or _in_vain >= SECONDS_IN_VAIN
	return State.BLOCKED if is_stuck else State.WALKING


func _check_gain(delta: float) -> void:
	_in_vain += delta
	_until_check -= delta
	if _until_check > 0.0:
		return
	_until_check = SECONDS_BETWEEN_CHECKS
	var left: float = _way_left()
	if left < _least_left - minf(reach, speed) / 2.0:
		_least_left = left
		_in_vain = 0.0
	elif left - _last_left > 2.0 * speed * SECONDS_BETWEEN_CHECKS:
		# The way has suddenly grown, as when a door has shut, so the gain counts from here.
		_least_left = left
	_last_left = left


func _way_left() -> float:
	var points: Array = []
	if is_instance_valid(_agent):
		var path: Array = Array(_agent.call(&"get_current_navigation_path"))
		points = path.slice(_agent.call(&"get_current_navigation_path_index"))
	var from: Vector3 = _rig.place()
	var left: float = 0.0
	for point: Variant in points + [_target]:
		left += from.distance_to(Rig.place_of(point))
		from = Rig.place_of(point)
	return left


func _finish_approach(offset: Vector3, delta: float) -> State:
	_is_there = true
	halt()
	# Physics would throw apart two bodies that were put inside each other.
	if _is_exact and not _rig.meets_character(offset.limit_length(speed * delta)):
		_rig.shift(offset.limit_length(speed * delta))
		if offset.length() > speed * delta:
			_rig.turn_body(offset, turn_speed * delta)
			return State.WALKING
	var front: Vector3 = Vector3.ZERO if _is_exact else offset
	if is_instance_valid(_spot):
		front = _rig.front_of(_spot)
	return State.ARRIVED if _rig.turn_body(front, turn_speed * delta) else State.WALKING


func _on_velocity_computed(velocity: Variant) -> void:
	_safe_velocity = Rig.place_of(velocity).slide(Vector3.UP)
