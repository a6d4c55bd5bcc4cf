@tool
extends Control
## Draws characters in a ring, with an arrow for each feeling.

signal character_chosen(key: String)
## Emitted when an arrow is clicked. A click on nothing emits it with empty names.
signal feeling_chosen(judge: String, subject: String)

const Look := preload("../widgets/look.gd")

const WIDEST_NAME: int = 110
## Half the gap between an arrow and the one that comes back.
const LANE: float = 5.0
## Where along its arrow a label may stand, in order of preference.
const LABEL_PLACES: PackedFloat32Array = [0.36, 0.28, 0.46, 0.2, 0.56, 0.66, 0.12, 0.76]

## These three arrays follow the order of the graph's nodes and arrows.
var node_boxes: Array[Rect2] = []
var label_boxes: Array[Rect2] = []
var _shafts: Array[PackedVector2Array] = []

var _graph: Dictionary = {}
var _chosen: PackedStringArray = ["", ""]


func _init() -> void:
	clip_contents = true
	custom_minimum_size = Vector2(Look.px(200), Look.px(100))
	accessibility_name = "Feelings, which are also listed beside this graph"
	resized.connect(_arrange)
	theme_changed.connect(_arrange, CONNECT_DEFERRED)


func show_graph(graph: Dictionary, chosen: PackedStringArray) -> void:
	if graph != _graph or chosen != _chosen:
		_graph = graph
		_chosen = chosen
		_arrange()


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	var node: int = node_boxes.find_custom(_holds.bind(mouse.position))
	var arrow: int = _arrow_at(mouse.position)
	mouse_default_cursor_shape = CURSOR_POINTING_HAND if maxi(node, arrow) >= 0 else CURSOR_ARROW
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	if node >= 0:
		character_chosen.emit(_graph["nodes"][node]["name"])
	else:
		var ends: PackedStringArray = _ends_of(arrow) if arrow >= 0 else PackedStringArray(["", ""])
		feeling_chosen.emit(ends[0], ends[1])


func _draw() -> void:
	draw_style_box(get_theme_stylebox(&"panel", &"Tree"), Rect2(Vector2.ZERO, size))
	for ends: Array in _graph.get("memberships", []):
		var faint := Color(Look.color("plain"), 0.3)
		var member: Vector2 = node_boxes[ends[0]].get_center()
		draw_dashed_line(member, node_boxes[ends[1]].get_center(), faint, Look.px(1), Look.px(2))
	var chosen: int = range(_shafts.size()).find_custom(_is_chosen)
	for index: int in _shafts.size():
		_draw_arrow(index, 1.0 if chosen in [-1, index] else 0.3)
	for index: int in _shafts.size():
		var label: Dictionary = _graph["arrows"][index]["label"]
		var ink := Color(Look.color(label["tone"]), 1.0 if chosen in [-1, index] else 0.5)
		var rim: int = 1 if index == chosen else 0
		_draw_box(label_boxes[index].grow(Look.px(2) * rim), label["text"], ink, ink, 9, rim)
	for index: int in node_boxes.size():
		var node: Dictionary = _graph["nodes"][index]
		var tint: Color = Look.color("link" if node["has_members"] else "plain")
		var is_centre: bool = index == 0 and _graph["has_centre"]
		var corner: int = 3 if node["has_members"] else 12
		var text: String = node["title"]["text"]
		_draw_box(node_boxes[index], text, Look.color("plain"), tint, corner, 2 if is_centre else 1)
	var is_alone: bool = node_boxes.is_empty()
	draw_string(
		Look.font("faint"),
		Vector2(Look.px(8), size.y / 2.0 if is_alone else size.y - Look.px(7)),
		_graph.get("remark", ""),
		HORIZONTAL_ALIGNMENT_CENTER if is_alone else HORIZONTAL_ALIGNMENT_LEFT,
		size.x - Look.px(16),
		Look.font_size("faint"),
		Look.color("faint")
	)


func _holds(box: Rect2, point: Vector2) -> bool:
	return box.has_point(point)


func _ends_of(index: int) -> PackedStringArray:
	var arrow: Dictionary = _graph["arrows"][index]
	return [_graph["nodes"][arrow["from"]]["name"], _graph["nodes"][arrow["to"]]["name"]]


func _is_chosen(index: int) -> bool:
	return _ends_of(index) == _chosen


## Returns the index of the arrow at a point, or -1. Labels lie on top, so they are tested first.
func _arrow_at(point: Vector2) -> int:
	var on_label: int = label_boxes.rfind_custom(_holds.bind(point))
	if on_label >= 0:
		return on_label
	return _shafts.find_custom(
		func(shaft: PackedVector2Array) -> bool:
			var nearest := Geometry2D.get_closest_point_to_segment(point, shaft[0], shaft[1])
			return point.distance_to(nearest) < Look.px(LANE)
	)


func _box_for(text: String, middle: Vector2, padding: Vector2) -> Rect2:
	var font: Font = Look.font("plain")
	var extent := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, Look.font_size("code"))
	extent.x = minf(extent.x, Look.px(WIDEST_NAME))
	extent += padding * EditorInterface.get_editor_scale()
	return Rect2((middle - extent / 2.0).round(), extent.ceil())


func _arrange() -> void:
	node_boxes.clear()
	label_boxes.clear()
	_shafts.clear()
	var nodes: Array = _graph.get("nodes", [])
	var first: int = 1 if _graph.get("has_centre", false) else 0
	var field: Vector2 = size - Vector2(0, Look.px(18) if _graph.get("remark") else 0)
	var radii: Vector2 = field / 2.0 - Vector2(Look.px(WIDEST_NAME / 2.0 + 14), Look.px(20))
	for index: int in nodes.size():
		var turn: float = PI + TAU * (index - first) / maxi(nodes.size() - first, 1)
		var offset: Vector2 = Vector2.ZERO if index < first else Vector2.from_angle(turn) * radii
		var middle: Vector2 = field / 2.0 + offset
		node_boxes.append(_box_for(nodes[index]["title"]["text"], middle, Vector2(20, 6)))
	for arrow: Dictionary in _graph.get("arrows", []):
		_shafts.append(_shaft_between(node_boxes[arrow["from"]], node_boxes[arrow["to"]]))
		label_boxes.append(_free_place(arrow["label"]["text"], _shafts[-1]))
	queue_redraw()


func _shaft_between(from: Rect2, to: Rect2) -> PackedVector2Array:
	var heading: Vector2 = from.get_center().direction_to(to.get_center())
	var aside: Vector2 = heading.orthogonal() * Look.px(LANE)
	return [_exit_point(from, aside, heading), _exit_point(to, aside, -heading)]


## Returns where a line leaves a box, if it starts a little `aside` of its middle.
func _exit_point(box: Rect2, aside: Vector2, heading: Vector2) -> Vector2:
	var room: Vector2 = box.size / 2.0 + Vector2.ONE * Look.px(3) - aside * heading.sign()
	var steps: Vector2 = room / heading.abs().maxf(0.001)
	return box.get_center() + aside + heading * minf(steps.x, steps.y)


func _free_place(text: String, shaft: PackedVector2Array) -> Rect2:
	var taken: Array[Rect2] = node_boxes + label_boxes
	var boxes: Array[Rect2] = []
	# The label goes on its arrow's own side, clear of the arrow that comes back.
	var aside: Vector2 = shaft[0].direction_to(shaft[1]).orthogonal() * Vector2(Look.px(8), 1)
	for along: float in LABEL_PLACES:
		boxes.append(_box_for(text, shaft[0].lerp(shaft[1], along) + aside, Vector2(8, -2)))
		if not taken.any(func(other: Rect2) -> bool: return other.intersects(boxes[-1])):
			return boxes[-1]
	return boxes[0]


func _draw_arrow(index: int, opacity: float) -> void:
	var arrow: Dictionary = _graph["arrows"][index]
	var ink := Color(Look.color(arrow["label"]["tone"]), 0.85 * opacity)
	var width: float = (1.0 + 1.5 * arrow["strength"]) * EditorInterface.get_editor_scale()
	var tip: Vector2 = _shafts[index][1]
	var back: Vector2 = tip.direction_to(_shafts[index][0]) * Look.px(9)
	if arrow["is_inherited"]:
		draw_dashed_line(_shafts[index][0], tip + back, ink, width, Look.px(6), true, true)
	else:
		draw_line(_shafts[index][0], tip + back, ink, width, true)
	var wing: Vector2 = back.orthogonal() * 0.45
	if not back.is_zero_approx():
		draw_colored_polygon([tip, tip + back + wing, tip + back - wing], ink)


func _draw_box(box: Rect2, text: String, ink: Color, tint: Color, corner: int, rim: int) -> void:
	var base: Color = EditorInterface.get_editor_theme().get_color(&"base_color", &"Editor")
	var style := StyleBoxFlat.new()
	style.bg_color = base.lerp(Color(tint, 1.0), 0.12)
	style.border_color = base.lerp(Color(tint, 1.0), 0.4 * rim)
	style.set_border_width_all(Look.px(rim))
	style.set_corner_radius_all(Look.px(corner))
	draw_style_box(style, box)
	var line := TextLine.new()
	line.add_string(text, Look.font("plain"), Look.font_size("code"))
	line.width = Look.px(WIDEST_NAME)
	line.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	line.draw(get_canvas_item(), (box.get_center() - line.get_size() / 2.0).round(), ink)
