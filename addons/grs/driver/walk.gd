extends RefCounted
## Walks a body to a node or a point, and turns it to face the right way.

enum State { WALKING, ARRIVED, UNREACHABLE, NO_GROUND, BLOCKED }

const Rig := preload("rig.gd")
const Target := preload("target.gd")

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
var _target: Target
var _spot: Node
var _is_exact: bool
## The point that the agent's path leads to.
var _planned := Vector3.INF
## The corner for which the path was last checked. It is not finite if the path has changed since.
var _checked_corner := Vector3.INF
var _is_path_finished: bool = false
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
	_target = Target.new(spot if spot else target)
	_spot = spot
	_is_exact = spot != null or typeof(target) != TYPE_OBJECT
	if agent:
		agent.connect(&"velocity_computed", _on_velocity_computed)
		agent.connect(&"path_changed", _doubt_path)
		agent.connect(&"navigation_finished", _doubt_path)
		rig.use_agent(agent)


func advance(delta: float) -> State:
	var goal: Vector3 = _target.place()
	var here: Vector3 = _rig.place()
	var way: Vector3 = goal - here
	# The game may have freed the target, or the body.
	if not way.is_finite():
		return State.UNREACHABLE
	var flat: Vector3 = way.slide(Vector3.UP)
	if _is_there or (flat.length() <= reach and _is_within(way, 1.0)):
		return _finish_approach(flat, delta)
	var avoids: bool = false
	if is_instance_valid(_agent):
		if not goal.distance_to(_planned) <= reach / 2.0:
			_plan(goal)
		var corner: Vector3 = _rig.next_corner() if _planned.is_finite() else Vector3.INF
		if corner != _checked_corner or not corner.is_finite():
			if not corner.is_finite() or _agent.call(&"get_current_navigation_path").is_empty():
				return _wait_for_path(delta)
			if not _check_path(corner):
				return State.UNREACHABLE
		if not _is_path_finished:
			flat = (corner - here).slide(Vector3.UP)
			avoids = _agent.get(&"avoidance_enabled")
	var velocity: Vector3 = (flat / delta).limit_length(speed)
	_rig.walk(_avoid(velocity) if avoids else velocity, delta)
	_rig.turn_body(flat, turn_speed * delta)
	return _note_progress(here, way, delta)


func halt() -> void:
	_rig.halt()
	if is_instance_valid(_agent) and _agent.is_inside_tree():
		_agent.set(&"velocity", _rig.native(Vector3.ZERO))
	if is_instance_valid(_agent) and is_finite(_agents_limit):
		_agent.set(&"max_speed", _agents_limit)
		_agents_limit = INF


func _is_within(offset: Vector3, reaches: float) -> bool:
	var is_level: bool = absf(offset.y) <= reach * HEADROOM or not is_instance_valid(_agent)
	return is_level and offset.slide(Vector3.UP).length() <= reach * reaches


func _plan(goal: Vector3) -> void:
	if _rig.has_map(_agent):
		_planned = goal
		_agent.set(&"target_position", _rig.native(goal))
		_doubt_path()


func _doubt_path() -> void:
	_checked_corner = Vector3.INF


func _wait_for_path(delta: float) -> State:
	_planned = Vector3.INF
	_waited += delta
	return State.WALKING if _waited < SECONDS_FOR_MAP else State.NO_GROUND


## Returns whether the path ends near enough to the target.
func _check_path(corner: Vector3) -> bool:
	_checked_corner = corner
	_is_path_finished = _agent.call(&"is_navigation_finished")
	return _is_within(_planned - Rig.place_of(_agent.call(&"get_final_position")), LAST_STRETCH)


## Asks the agent for a velocity, and returns its answer to the last such request.
func _avoid(velocity: Vector3) -> Vector3:
	# Avoidance never gives a velocity above the agent's limit.
	if _agent.get(&"max_speed") < speed:
		_agents_limit = _agent.get(&"max_speed")
		_agent.set(&"max_speed", speed)
	_agent.set(&"velocity", _rig.native(velocity))
	return _safe_velocity


func _note_progress(here: Vector3, way: Vector3, delta: float) -> State:
	_stalled += delta
	_in_vain += delta
	_until_check -= delta
	if not here.distance_to(_last_progress) <= minf(reach, speed) / 2.0:
		_last_progress = here
		_stalled = 0.0
	elif _stalled > SECONDS_TOUCHING:
		# The obstacle that the body has run into may be the target itself.
		_is_there = _is_within(way, LAST_STRETCH)
	if _until_check <= 0.0:
		_check_gain()
	if _stalled >= SECONDS_BLOCKED or _in_vain >= SECONDS_IN_VAIN:
		return State.BLOCKED
	return State.WALKING


func _check_gain() -> void:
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
	for point: Variant in points:
		var corner: Vector3 = Rig.place_of(point)
		left += from.distance_to(corner)
		from = corner
	return left + from.distance_to(_target.place())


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
