extends "rig.gd"
## The rig of a 3D character, with Y up. The head is a plain node, or a `LookAtModifier3D` that
## turns a bone.

## The floor and a seat may be among the contacts too.
const MOST_CONTACTS: int = 6

var _body: Node3D
var _head: Node3D
var _head_at_rest: Quaternion
var _front: Vector3
## The marker that a `LookAtModifier3D` head looks at.
var _look_target: Marker3D


func _init(body: Node3D, head: Node3D, faces_plus_z: bool) -> void:
	usual_speed = 1.4
	usual_reach = 0.8
	_body = body
	_head = head
	_head_at_rest = head.quaternion if head else Quaternion.IDENTITY
	_front = Vector3.MODEL_FRONT if faces_plus_z else Vector3.FORWARD


func place() -> Vector3:
	return place_of(_body)


func native(vector: Vector3) -> Variant:
	return vector


func front_of(spot: Node) -> Vector3:
	return (spot as Node3D).global_basis * _front if spot is Node3D else Vector3.ZERO


func front() -> Vector3:
	return front_of(_body)


func walk(velocity: Vector3, delta: float) -> void:
	var character := _body as CharacterBody3D
	if character == null:
		shift(velocity * delta)
		return
	var is_falling: bool = (
		character.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED
		and not character.is_on_floor()
	)
	var fall: float = character.velocity.y + character.get_gravity().y * delta
	character.velocity = Vector3(velocity.x, fall if is_falling else 0.0, velocity.z)
	character.move_and_slide()


func halt() -> void:
	if is_instance_valid(_body) and _body is CharacterBody3D:
		(_body as CharacterBody3D).velocity = Vector3.ZERO


func shift(offset: Vector3) -> void:
	_body.global_position += offset


func meets_character(offset: Vector3) -> bool:
	if _body is not CharacterBody3D:
		return false
	var hit: KinematicCollision3D = (_body as CharacterBody3D).move_and_collide(
		offset, true, 0.001, false, MOST_CONTACTS
	)
	for index: int in hit.get_collision_count() if hit else 0:
		if hit.get_collider(index) is CharacterBody3D:
			return true
	return false


func turn_body(direction: Vector3, most_radians: float) -> bool:
	var flat: Vector3 = direction.slide(Vector3.UP)
	if flat.is_zero_approx():
		return true
	var facing: Vector3 = front_of(_body).slide(Vector3.UP)
	var left: float = facing.signed_angle_to(flat, Vector3.UP)
	_body.global_rotate(Vector3.UP, clampf(left, -most_radians, most_radians))
	return absf(left) <= most_radians


func turn_head(target: Vector3, limit: float, most_radians: float) -> void:
	if not (is_instance_valid(_head) and is_instance_valid(_body)):
		return
	if _head is LookAtModifier3D:
		_aim_modifier(_head as LookAtModifier3D, target, most_radians)
		return
	var wanted: Quaternion = _head_at_rest
	if target.is_finite():
		# The angles are measured from the body's front, since the head's own axes may point
		# anywhere.
		var seen: Vector3 = _body.global_basis.inverse() * (target - _head.global_position)
		var flat: Vector3 = seen.slide(Vector3.UP)
		var yaw: float = clampf(_front.signed_angle_to(flat, Vector3.UP), -limit, limit)
		var pitch: float = clampf(atan2(seen.y, flat.length()), -limit, limit)
		var turn := Quaternion(Vector3.UP, yaw) * Quaternion(_front.cross(Vector3.UP), pitch)
		var neck: Basis = _head.get_parent_node_3d().global_basis
		var to_body: Quaternion = (_body.global_basis.inverse() * neck).get_rotation_quaternion()
		wanted = to_body.inverse() * turn * to_body * _head_at_rest
	var left: float = _head.quaternion.angle_to(wanted)
	_head.quaternion = (
		wanted if left <= most_radians else _head.quaternion.slerp(wanted, most_radians / left)
	)


func new_sound_player() -> Node:
	return AudioStreamPlayer3D.new()


func has_map(agent: Node) -> bool:
	var map: RID = (agent as NavigationAgent3D).get_navigation_map()
	return NavigationServer3D.map_get_iteration_id(map) > 0


func next_corner(agent: Node) -> Vector3:
	return (agent as NavigationAgent3D).get_next_path_position()


## Aims a modifier at the target. The modifier's own limits apply.
func _aim_modifier(modifier: LookAtModifier3D, target: Vector3, share: float) -> void:
	if _look_target == null:
		_look_target = Marker3D.new()
		_look_target.top_level = true
		modifier.add_child(_look_target, false, Node.INTERNAL_MODE_BACK)
		modifier.target_node = modifier.get_path_to(_look_target)
		modifier.influence = 0.0
	if target.is_finite():
		var weight: float = minf(share, 1.0) if modifier.influence > 0.0 else 1.0
		_look_target.global_position = _look_target.global_position.lerp(target, weight)
	modifier.influence = move_toward(modifier.influence, float(target.is_finite()), share)
