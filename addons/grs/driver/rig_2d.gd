extends "rig.gd"
## The rig of a 2D character. With no rotation and no mirroring, a body and its head face right.

var _body: Node2D
## The body again if it is a character body, or else null.
var _character: CharacterBody2D
var _agent: NavigationAgent2D
var _head: Node2D
var _head_at_rest: float
## The node that is mirrored or rotated, or null.
var _figure: Node2D
var _rotates: bool


func _init(body: Node2D, head: Node2D, figure: Node2D, rotates: bool) -> void:
	usual_speed = 120.0
	usual_reach = 40.0
	_body = body
	_character = body as CharacterBody2D
	_head = head
	_head_at_rest = head.rotation if head else 0.0
	_figure = figure if figure or not rotates else body
	_rotates = rotates


func place() -> Vector3:
	if not (is_instance_valid(_body) and _body.is_inside_tree()):
		return Vector3.INF
	var at: Vector2 = _body.get_global_position()
	return Vector3(at.x, 0.0, at.y)


func native(vector: Vector3) -> Variant:
	return Vector2(vector.x, vector.z)


func front_of(spot: Node) -> Vector3:
	return place_of((spot as Node2D).global_transform.x) if spot is Node2D else Vector3.ZERO


func front() -> Vector3:
	if not is_instance_valid(_figure):
		return Vector3.ZERO
	return front_of(_figure) if _rotates else Vector3.RIGHT * signf(_figure.scale.x)


func walk(velocity: Vector3, delta: float) -> void:
	if _character:
		_character.set_velocity(Vector2(velocity.x, velocity.z))
		_character.move_and_slide()
	else:
		shift(velocity * delta)


func halt() -> void:
	if is_instance_valid(_character):
		_character.set_velocity(Vector2.ZERO)


func shift(offset: Vector3) -> void:
	_body.set_global_position(_body.get_global_position() + Vector2(offset.x, offset.z))


func meets_character(offset: Vector3) -> bool:
	var hit: KinematicCollision2D = (
		_character.move_and_collide(native(offset), true) if _character else null
	)
	return hit != null and hit.get_collider() is CharacterBody2D


func turn_body(direction: Vector3, most_radians: float) -> bool:
	if not is_instance_valid(_figure) or direction.is_zero_approx():
		return true
	if _rotates:
		var wanted: float = atan2(direction.z, direction.x)
		var left: float = angle_difference(_figure.get_global_rotation(), wanted)
		_figure.rotate(clampf(left, -most_radians, most_radians))
		return absf(left) <= most_radians
	# Walking almost straight up or down would make the figure flicker.
	if _figure.get_scale().x * direction.x < 0.0 and absf(direction.normalized().x) > 0.1:
		_figure.scale.x = -_figure.scale.x
	return true


func turn_head(target: Vector3, limit: float, most_radians: float) -> bool:
	if not is_instance_valid(_head):
		return true
	var angle: float = _head.get_rotation()
	var turn: float = 0.0
	var has_target: bool = target.is_finite()
	if has_target:
		turn = angle_difference(0.0, angle + _head.get_angle_to(Vector2(target.x, target.z)))
		turn = clampf(turn, -limit, limit)
	var now: float = angle_difference(_head_at_rest, angle)
	if absf(turn - now) < STILL:
		return not has_target
	_head.set_rotation(_head_at_rest + move_toward(now, turn, most_radians))
	return false


func new_sound_player() -> Node:
	return AudioStreamPlayer2D.new()


func has_map(agent: Node) -> bool:
	var map: RID = (agent as NavigationAgent2D).get_navigation_map()
	return NavigationServer2D.map_get_iteration_id(map) > 0


func use_agent(agent: Node) -> void:
	_agent = agent as NavigationAgent2D


func next_corner() -> Vector3:
	var corner: Vector2 = _agent.get_next_path_position()
	return Vector3(corner.x, 0.0, corner.y)
