extends RefCounted
## One dialogue box's share in pausing the game, and in keeping its talk going meanwhile.

## The boxes that want the game paused.
static var _pausers: Array[int] = []
static var _was_paused: bool = false
## For each node that is kept running, its own process mode and then the boxes that need it.
static var _kept: Dictionary[int, Array] = {}


## A pause menu may unpause the game as it closes, so this is called in every frame.
func set_pausing(tree: SceneTree, is_pausing: bool) -> void:
	var is_among: bool = get_instance_id() in _pausers
	if is_pausing:
		_was_paused = tree.paused and (_was_paused or _pausers.is_empty())
		tree.paused = true
		if not is_among:
			_pausers.append(get_instance_id())
	elif is_among:
		_pausers.erase(get_instance_id())
		if _pausers.is_empty() and not _was_paused:
			tree.paused = false


static func is_paused_by_a_box() -> bool:
	return not _pausers.is_empty()


## Has exactly these nodes run on this box's behalf while the game is paused.
func keep_running(nodes: Array[Node]) -> void:
	var ids: Array = nodes.map(func(it: Node) -> int: return it.get_instance_id())
	for node: Node in nodes:
		var entry: Array = _kept.get_or_add(node.get_instance_id(), [node.process_mode, []])
		node.process_mode = Node.PROCESS_MODE_ALWAYS
		if get_instance_id() not in entry[1]:
			entry[1].append(get_instance_id())
	for id: int in _kept.keys().filter(func(it: int) -> bool: return it not in ids):
		var boxes: Array = _kept[id][1]
		boxes.erase(get_instance_id())
		if boxes.is_empty():
			if is_instance_id_valid(id):
				(instance_from_id(id) as Node).process_mode = _kept[id][0]
			_kept.erase(id)
