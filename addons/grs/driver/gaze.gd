extends RefCounted
## Turns a character's head to what it looks at, and its body to someone that it talks with.

const Rig := preload("rig.gd")
const Heads := preload("heads.gd")

var _rig: Rig
## The node or the point that is looked at, and the skeleton whose head bone is meant, if any is.
var _target: Variant
var _skeleton: Skeleton3D
var _bone: int
## The one whom the body faces, and the direction that it goes back to afterwards.
var _partner: Variant
var _turned_from := Vector3.INF
var _last_place := Vector3.INF


func _init(rig: Rig) -> void:
	_rig = rig


## Looks at a target, or at the target's head if it has one.
func look_at(target: Variant) -> void:
	# An earlier handler may have freed the target.
	var is_node: bool = is_instance_valid(target) and target is Node
	var head: Node = Heads.node_under(target) if is_node else null
	var has_place: bool = Rig.place_of(head).is_finite() and head is not SkeletonModifier3D
	_target = head if has_place else target
	_skeleton = Heads.skeleton_under(target) if is_node and not has_place else null
	_bone = Heads.bone_of(_skeleton) if _skeleton else -1


## Turns the body to a partner, or with null, back to the way that it faced before.
func face(partner: Variant) -> void:
	_partner = partner


func turn_head(limit: float, most_radians: float) -> void:
	var point: Vector3 = Rig.place_of(_target)
	if is_instance_valid(_skeleton) and _skeleton.is_inside_tree():
		point = _skeleton.global_transform * _skeleton.get_bone_global_pose(_bone).origin
	_rig.turn_head(point, limit, most_radians)


## Whether the body has yet to turn to a partner, or back from one.
func wants_body() -> bool:
	return typeof(_partner) != TYPE_NIL or _turned_from.is_finite()


func turn_body(may_turn: bool, most_radians: float) -> void:
	var place: Vector3 = _rig.place()
	# A body that is on the move, even by the game's own script, faces where it is going.
	var is_moving: bool = _last_place.is_finite() and not place.is_equal_approx(_last_place)
	var offset: Vector3 = Rig.place_of(_partner) - place
	_last_place = place
	if is_moving or not place.is_finite():
		_turned_from = Vector3.INF
	elif offset.is_finite():
		if may_turn:
			_turned_from = _turned_from if _turned_from.is_finite() else _rig.front()
			_rig.turn_body(offset, most_radians)
	elif _turned_from.is_finite() and _rig.turn_body(_turned_from, most_radians):
		_turned_from = Vector3.INF


## Gives up turning back, since a walk decides which way the body faces.
func forget_turn() -> void:
	_turned_from = Vector3.INF
