extends "rig.gd"
## The rig of a 3D character, with Y up. The head is a plain node, or a `LookAtModifier3D` that
## turns a bone.

## The floor and a seat may be among the contacts too.
const MOST_CONTACTS: int = 6

var _body: Node3D
## The body again if it is a character body, or else null.
var _character: CharacterBody3D
var _agent: NavigationAgent3D
var _head: Node3D
## The head again if it is a modifier, or else null.
var _modifier: LookAtModifier3D
var _head_at_rest: Quaternion
var _front: Vector3
## The marker that a `LookAtModifier3D` head looks at.
var _look_target: Marker3D


func _init(body: Node3D, head: Node3D, faces_plus_z: bool) -> void:
	usual_speed = 1.4
	usual_reach = 0.8
	_body = body
	_character = body as CharacterBody3D
	_head = head
	_modifier = head as LookAtModifier3D
	_head_at_rest = head.quaternion if head else Quaternion.IDENTITY
	_front = Vector3.MODEL_FRONT if faces_plus_z else Vector3.FORWARD


func place() -> Vector3:
	if is_instance_valid(_body) and _body.is_inside_tree():
		return _body.get_global_position()
	return Vector3.INF


func native(vector: Vector3) -> Variant:
	return vector


func front_of(spot: Node) -> Vector3:
	return (spot as Node3D).global_basis * _front if spot is Node3D else Vector3.ZERO


func front() -> Vector3:
	return front_of(_body)


func walk(velocity: Vector3, delta: float) -> void:
	if not _character:
		shift(velocity * delta)
		return
	var fall: float = 0.0
	if (
		not _character.is_on_floor()
		and _character.get_motion_mode() == CharacterBody3D.MOTION_MODE_GROUNDED
	):
		fall = _character.get_velocity().y + _character.get_gravity().y * delta
	_character.set_velocity(Vector3(velocity.x, fall, velocity.z))
	_character.move_and_slide()


func halt() -> void:
	if is_instance_valid(_character):
		_character.set_velocity(Vector3.ZERO)


func shift(offset: Vector3) -> void:
	_body.global_translate(offset)


func meets_character(offset: Vector3) -> bool:
	if not _character:
		return false
	var hit: KinematicCollision3D = _character.move_and_collide(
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
	var facing: Vector3 = (_body.get_global_basis() * _front).slide(Vector3.UP)
	var left: float = facing.signed_angle_to(flat, Vector3.UP)
	if absf(left) >= STILL:
		_body.global_rotate(Vector3.UP, clampf(left, -most_radians, most_radians))
	return absf(left) <= most_radians


func turn_head(target: Vector3, limit: float, most_radians: float) -> bool:
	if not (is_instance_valid(_head) and is_instance_valid(_body)):
		return true
	if _modifier:
		return _aim_modifier(target, most_radians)
	if not target.is_finite():
		return _turn_head_to(_head_at_rest, most_radians)
	# The angles are measured from the body's front, since the head's own axes may point anywhere.
	var to_body: Basis = _body.get_global_basis().inverse()
	var seen: Vector3 = to_body * (target - _head.get_global_position())
	var flat: Vector3 = seen.slide(Vector3.UP)
	var yaw: float = clampf(_front.signed_angle_to(flat, Vector3.UP), -limit, limit)
	var pitch: float = clampf(atan2(seen.y, flat.length()), -limit, limit)
	var turn := Quaternion(Vector3.UP, yaw) * Quaternion(_front.cross(Vector3.UP), pitch)
	var neck_basis: Basis = _head.get_parent_node_3d().get_global_basis()
	var neck: Quaternion = (to_body * neck_basis).get_rotation_quaternion()
	_turn_head_to(neck.inverse() * turn * neck * _head_at_rest, most_radians)
	return false


func new_sound_player() -> Node:
	return AudioStreamPlayer3D.new()


func has_map(agent: Node) -> bool:
	var map: RID = (agent as NavigationAgent3D).get_navigation_map()
	return NavigationServer3D.map_get_iteration_id(map) > 0


func use_agent(agent: Node) -> void:
	_agent = agent as NavigationAgent3D


func next_corner() -> Vector3:
	return _agent.get_next_path_position()


## Returns whether the head had that rotation already.
func _turn_head_to(wanted: Quaternion, most_radians: float) -> bool:
	var now: Quaternion = _head.get_quaternion()
	# A rotation has two quaternions, each the other's negative.
	if now.is_equal_approx(wanted) or now.is_equal_approx(-wanted):
		return true
	var left: float = now.angle_to(wanted)
	_head.set_quaternion(wanted if left <= most_radians else now.slerp(wanted, most_radians / left))
	return false


## Aims the modifier, within its own limits. Returns whether it has let go of the bone.
func _aim_modifier(target: Vector3, share: float) -> bool:
	if not _look_target:
		_look_target = Marker3D.new()
		_look_target.top_level = true
		_modifier.add_child(_look_target, false, Node.INTERNAL_MODE_BACK)
		_modifier.target_node = _modifier.get_path_to(_look_target)
		_modifier.influence = 0.0
	var influence: float = _modifier.get_influence()
	if not target.is_finite():
		_modifier.set_influence(move_toward(influence, 0.0, share))
		return influence == 0.0
	var aim: Vector3 = _look_target.get_global_position()
	if not aim.is_equal_approx(target):
		_look_target.set_global_position(aim.lerp(target, minf(share, 1.0) if influence else 1.0))
	if influence < 1.0:
		_modifier.set_influence(move_toward(influence, 1.0, share))
	return false
