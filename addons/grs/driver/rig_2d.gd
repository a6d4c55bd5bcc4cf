extends "rig.gd"
## The rig of a 2D character. With no rotation and no mirroring, a body and its head face right.

var _body: Node2D
var _head: Node2D
var _head_at_rest: float
## The node that is mirrored or rotated, or null.
var _figure: Node2D
var _rotates: bool


func _init(body: Node2D, head: Node2D, figure: Node2D, rotates: bool) -> void:
	usual_speed = 120.0
	usual_reach = 40.0
	_body = body
	_head = head
	_head_at_rest = head.rotation if head else 0.0
	_figure = figure if figure or not rotates else body
	_rotates = rotates


func place() -> Vector3:
	return place_of(_body)


func native(vector: Vector3) -> Variant:
	return Vector2(vector.x, vector.z)


func front_of(spot: Node) -> Vector3:
	return place_of((spot as Node2D).global_transform.x) if spot is Node2D else Vector3.ZERO


func front() -> Vector3:
	if not is_instance_valid(_figure):
		return Vector3.ZERO
	return front_of(_figure) if _rotates else Vector3.RIGHT * signf(_figure.scale.x)


func walk(velocity: Vector3, delta: float) -> void:
	var character := _body as CharacterBody2D
	if character:
		character.velocity = native(velocity)
		character.move_and_slide()
	else:
		shift(velocity * delta)


func halt() -> void:
	if is_instance_valid(_body) and _body is CharacterBody2D:
		(_body as CharacterBody2D).velocity = Vector2.ZERO


func shift(offset: Vector3) -> void:
	_body.global_position += native(offset)


func meets_character(offset: Vector3) -> bool:
	var character := _body as CharacterBody2D
	var hit: KinematicCollision2D = (
		character.move_and_collide(native(offset), true) if character else null
	)
	return hit != null and hit.get_collider() is CharacterBody2D


func turn_body(direction: Vector3, most_radians: float) -> bool:
	if not is_instance_valid(_figure) or direction.is_zero_approx():
		return true
	if _rotates:
		var wanted: float = atan2(direction.z, direction.x)
		var left: float = angle_difference(_figure.global_rotation, wanted)
		_figure.rotate(clampf(left, -most_radians, most_radians))
		return absf(left) <= most_radians
	# Walking almost straight up or down would make the figure flicker.
	if absf(direction.normalized().x) > 0.1:
		_figure.scale.x = absf(_figure.scale.x) * signf(direction.x)
	return true


func turn_head(target: Vector3, limit: float, most_radians: float) -> void:
	if not is_instance_valid(_head):
		return
	var turn: float = 0.0
	if target.is_finite():
		var neck: Transform2D = _head.global_transform * _head.transform.affine_inverse()
		var seen: Vector2 = neck.affine_inverse() * (native(target) as Vector2) - _head.position
		turn = clampf(seen.angle(), -limit, limit)
	var now: float = angle_difference(_head_at_rest, _head.rotation)
	_head.rotation = _head_at_rest + move_toward(now, turn, most_radians)


func new_sound_player() -> Node:
	return AudioStreamPlayer2D.new()


func has_map(agent: Node) -> bool:
	var map: RID = (agent as NavigationAgent2D).get_navigation_map()
	return NavigationServer2D.map_get_iteration_id(map) > 0


func next_corner(agent: Node) -> Vector3:
	var corner: Vector2 = (agent as NavigationAgent2D).get_next_path_position()
	return Vector3(corner.x, 0.0, corner.y)
