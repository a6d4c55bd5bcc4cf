extends RefCounted
## Turns a character's head to what it looks at, and its body to someone that it talks with.

const Rig := preload("rig.gd")
const Heads := preload("heads.gd")
const Target := preload("target.gd")

## Whether the body has yet to turn to a partner, or back from one.
var wants_body: bool = false

var _rig: Rig
var _target := Target.new(null)
## The one whom the body faces, and the direction that it goes back to afterwards.
var _partner := Target.new(null)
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
	_target = Target.new(head if has_place else target)
	var may_have_bones: bool = is_node and not has_place and target is not Node2D
	var skeleton: Skeleton3D = Heads.skeleton_under(target) if may_have_bones else null
	if skeleton:
		_target.prefer_bone(skeleton, Heads.bone_of(skeleton))


## Turns the body to a partner, or with null, back to the way that it faced before.
func face(partner: Variant) -> void:
	if wants_body or typeof(partner) != TYPE_NIL:
		_partner = Target.new(partner)
		wants_body = _turned_from.is_finite() or not _partner.is_gone()


## Returns whether the head has nothing more to do until it is given another target.
func turn_head(limit: float, most_radians: float) -> bool:
	return _rig.turn_head(_target.place(), limit, most_radians) and _target.is_gone()


func turn_body(may_turn: bool, most_radians: float) -> void:
	var place: Vector3 = _rig.place()
	# A body that is on the move, even by the game's own script, faces where it is going.
	var is_moving: bool = _last_place.is_finite() and not place.is_equal_approx(_last_place)
	var offset: Vector3 = _partner.place() - place
	_last_place = place
	if is_moving or not place.is_finite():
		_turned_from = Vector3.INF
	elif offset.is_finite():
		if may_turn:
			_turned_from = _turned_from if _turned_from.is_finite() else _rig.front()
			_rig.turn_body(offset, most_radians)
	elif _turned_from.is_finite() and _rig.turn_body(_turned_from, most_radians):
		_turned_from = Vector3.INF
	wants_body = _turned_from.is_finite() or offset.is_finite() or not _partner.is_gone()


## Gives up turning back, since a walk decides which way the body faces.
func forget_turn() -> void:
	_turned_from = Vector3.INF
	wants_body = not _partner.is_gone()
