extends RefCounted
## A point, a node or a bone whose place is wanted in every frame. Its kind is found out only once.

enum Kind { POINT, NODE_2D, NODE_3D, BONE }

const Rig := preload("rig.gd")

var _kind := Kind.POINT
var _point := Vector3.INF
var _node_2d: Node2D
var _node_3d: Node3D
var _skeleton: Skeleton3D
var _bone: int


func _init(thing: Variant) -> void:
	if not is_instance_valid(thing):
		_point = Rig.place_of(thing)
	elif thing is Node2D:
		_kind = Kind.NODE_2D
		_node_2d = thing
	elif thing is Node3D:
		_kind = Kind.NODE_3D
		_node_3d = thing


## Puts a bone in the place of the target, for as long as its skeleton is in the tree.
func prefer_bone(skeleton: Skeleton3D, bone: int) -> void:
	_kind = Kind.BONE
	_skeleton = skeleton
	_bone = bone


## Whether the target has no place and never will have. A node outside the tree may come back.
func is_gone() -> bool:
	if _kind == Kind.POINT:
		return not _point.is_finite()
	return not (
		is_instance_valid(_node_2d) or is_instance_valid(_node_3d) or is_instance_valid(_skeleton)
	)


## Returns the position, which is not finite if the target has none.
func place() -> Vector3:
	if _kind == Kind.NODE_2D:
		if is_instance_valid(_node_2d) and _node_2d.is_inside_tree():
			var at: Vector2 = _node_2d.get_global_position()
			return Vector3(at.x, 0.0, at.y)
	elif _kind == Kind.BONE and is_instance_valid(_skeleton) and _skeleton.is_inside_tree():
		return _skeleton.get_global_transform() * _skeleton.get_bone_global_pose(_bone).origin
	elif is_instance_valid(_node_3d) and _node_3d.is_inside_tree():
		return _node_3d.get_global_position()
	return _point
