extends RefCounted
## Follows the [GrsStory] that has entered the tree last, for a node that has not been given one.

signal found

var _stories: Array[GrsStory] = []


func _init(tree: SceneTree) -> void:
	_stories.assign(tree.root.find_children("*", "GrsStory", true, false))
	tree.node_added.connect(_on_node_added)


func latest() -> GrsStory:
	for index: int in range(_stories.size() - 1, -1, -1):
		if is_instance_valid(_stories[index]) and _stories[index].is_inside_tree():
			return _stories[index]
		_stories.remove_at(index)
	return null


func _on_node_added(node: Node) -> void:
	if node is GrsStory:
		_stories.append(node)
		found.emit()
