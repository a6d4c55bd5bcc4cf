extends RefCounted
## Finds a character's head, which may be a node or a bone of a skeleton.


## Whether a skeleton places the node. Such a mesh has its origin at the feet, so it must not be
## turned or looked at.
static func is_on_skeleton(node: Node) -> bool:
	if node is MeshInstance3D or node is Polygon2D:
		var skeleton: Node = node.get_node_or_null(node.get(&"skeleton"))
		var is_skinned: bool = node is MeshInstance3D and (node as MeshInstance3D).skin != null
		return is_skinned or skeleton is Skeleton3D or skeleton is Skeleton2D
	return node is BoneAttachment3D


## Returns the first node named `Head` that can be turned, or null.
static func node_under(body: Node) -> Node:
	for node: Node in body.find_children("Head", "", true, false):
		var is_like_body: bool = node is Node2D if body is Node2D else node is Node3D
		if is_like_body and not is_on_skeleton(node):
			return node
	return null


## Returns the first skeleton under the body that has a head bone, or null.
static func skeleton_under(body: Node) -> Skeleton3D:
	for skeleton: Skeleton3D in body.find_children("*", "Skeleton3D", true, false):
		if bone_of(skeleton) >= 0:
			return skeleton
	return null


## Returns the head bone, as in `Head`, `mixamorig_Head` or `DEF-head`, or -1 if there is none.
static func bone_of(skeleton: Skeleton3D) -> int:
	for bone: int in skeleton.get_bone_count():
		var title: String = skeleton.get_bone_name(bone).to_lower()
		if title.ends_with("head") and not title.ends_with("forehead"):
			return bone
	return -1


## Returns a modifier that turns the head bone. One is added unless the skeleton has its own.
## `front` is the direction that the body faces now.
static func modifier_for(skeleton: Skeleton3D, front: Vector3, limit: float) -> LookAtModifier3D:
	var bone: int = bone_of(skeleton)
	for own: LookAtModifier3D in skeleton.find_children("*", "LookAtModifier3D", false, false):
		if own.bone == bone:
			# The game aims a modifier that has a target already.
			return own if own.target_node.is_empty() else null
	var modifier := LookAtModifier3D.new()
	var to_bone: Basis = (
		(skeleton.global_basis * skeleton.get_bone_global_rest(bone).basis).inverse()
	)
	skeleton.add_child(modifier, false, Node.INTERNAL_MODE_BACK)
	modifier.bone = bone
	modifier.forward_axis = _nearest_axis(to_bone * front) as SkeletonModifier3D.BoneAxis
	modifier.primary_rotation_axis = (to_bone * Vector3.UP).abs().max_axis_index() as Vector3.Axis
	modifier.use_angle_limitation = true
	modifier.symmetry_limitation = true
	modifier.primary_limit_angle = 2.0 * limit
	modifier.secondary_limit_angle = minf(2.0 * limit, PI)
	return modifier


static func _nearest_axis(direction: Vector3) -> int:
	var axis: int = direction.abs().max_axis_index()
	return 2 * axis + int(direction[axis] < 0.0)
