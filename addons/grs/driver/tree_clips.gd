extends RefCounted
## Finds the states and one-shots of an `AnimationTree`, by their own names or their animations.

## How well a name fits a node. A better fit replaces a worse one.
enum Fit { BLENDED, ANIMATION, NAME }

const Clip := preload("clip.gd")
const StateClip := preload("state_clip.gd")
const ShotClip := preload("shot_clip.gd")

var _tree: AnimationTree
## The root that was last searched. The game may give the tree another.
var _root: AnimationRootNode
## For each name, its `Fit` and a callable that makes its clip.
var _found: Dictionary[StringName, Array] = {}
## The animations that any node of the tree plays.
var _used: Dictionary[StringName, bool] = {}


func _init(tree: AnimationTree) -> void:
	_tree = tree


func clip(title: StringName) -> Clip:
	_update()
	return (_found[title][1] as Callable).call() if title in _found else null


func uses(title: StringName) -> bool:
	_update()
	return title in _used


func _update() -> void:
	if _tree.tree_root != _root:
		_root = _tree.tree_root
		_found.clear()
		_used.clear()
		_search(_root, "parameters/", [])


## Notes all that is in a node, and returns the animations that the node plays or blends.
func _search(node: AnimationNode, prefix: String, route: Array[PackedStringArray]) -> Array:
	var titles: Array = []
	if node is AnimationNodeAnimation:
		titles = [(node as AnimationNodeAnimation).animation]
		_used[titles[0]] = true
	elif node is AnimationNodeStateMachine:
		_search_machine(node as AnimationNodeStateMachine, prefix, route)
	elif node is AnimationNodeBlendTree:
		var graph := node as AnimationNodeBlendTree
		for child: StringName in graph.get_node_list():
			titles += _search(graph.get_node(child), prefix + child + "/", route)
			if graph.get_node(child) is AnimationNodeOneShot:
				_note_shot(graph, child, prefix + child + "/")
	elif node is AnimationNodeBlendSpace1D or node is AnimationNodeBlendSpace2D:
		for point: int in node.call(&"get_blend_point_count"):
			var child: AnimationNode = node.call(&"get_blend_point_node", point)
			titles += _search(child, "%s%d/" % [prefix, point], route)
	return titles


func _search_machine(
	machine: AnimationNodeStateMachine, prefix: String, route: Array[PackedStringArray]
) -> void:
	var playback: String = prefix + "playback"
	var type: int = machine.state_machine_type
	var is_grouped: bool = type == machine.STATE_MACHINE_TYPE_GROUPED and not route.is_empty()
	for state: StringName in machine.get_node_list():
		if state in [&"Start", &"End"]:
			continue
		var own: Array[PackedStringArray] = route.duplicate()
		# Godot lets only the machine around a group travel into it.
		var way: Array = [own[-1][0], own[-1][1] + "/" + state] if is_grouped else [playback, state]
		own.append(PackedStringArray(way + [playback, state]))
		var node: AnimationNode = machine.get_node(state)
		var titles: Array = _search(node, prefix + state + "/", own)
		var is_plain: bool = node is AnimationNodeAnimation
		var make: Callable = _make_state.bind(own, titles[0] if is_plain else &"")
		_note(state, Fit.NAME, make)
		for title: StringName in titles:
			_note(title, Fit.ANIMATION if is_plain else Fit.BLENDED, make)


func _note_shot(graph: AnimationNodeBlendTree, shot: StringName, prefix: String) -> void:
	# A tree shows its connections only in this property, as triples of node, port and source.
	var connections: Array = graph.get(&"node_connections")
	var sources: Dictionary[Array, StringName] = {}
	for index: int in range(0, connections.size(), 3):
		sources[[StringName(connections[index]), connections[index + 1]]] = connections[index + 2]
	var source: StringName = sources.get([shot, 1], &"")
	for hop: int in sources.size():
		source = sources.get([source, 0], source)
	var node := (graph.get_node(source) if source else null) as AnimationNodeAnimation
	var title: StringName = node.animation if node else &""
	var make: Callable = _make_shot.bind(prefix, title, graph.get_node(shot).filter_enabled)
	_note(shot, Fit.NAME, make)
	_note(title, Fit.ANIMATION, make)


func _note(title: StringName, fit: Fit, make: Callable) -> void:
	if title and (title not in _found or _found[title][0] < fit):
		_found[title] = [fit, make]


func _make_state(route: Array[PackedStringArray], title: StringName) -> Clip:
	return StateClip.new(_tree, route, _keys(title))


func _make_shot(prefix: String, title: StringName, is_filtered: bool) -> Clip:
	return ShotClip.new(_tree, prefix, _keys(title), is_filtered)


func _keys(title: StringName) -> Animation:
	return _tree.get_animation(title) if title and _tree.has_animation(title) else null
