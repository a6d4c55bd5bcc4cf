@tool
extends GraphEdit
## Draws the follow-ups that lead to a rule and from it. Rules and queries alternate from left to
## right.

signal rule_chosen(rule: String)

const Look := preload("../widgets/look.gd")

const RULE_WIDTH: int = 190
const QUERY_WIDTH: int = 120
const GAP: Vector2 = Vector2(36, 14)
## Below this zoom, text cannot be read, and scrolling is better.
const LEAST_ZOOM: float = 0.65
## Below this height, the remark would cover the graph.
const ROOM_FOR_REMARK: int = 240
const TONES: Dictionary[String, String] = {"rule": "plain", "query": "link", "dead_end": "bad"}

var nodes: Array[GraphNode] = []

var _chain: Dictionary = {}
var _remark: Label = Look.wrapped_label("", "faint")


func _init() -> void:
	Look.expand(self)
	minimap_enabled = false
	show_grid = false
	show_grid_buttons = false
	show_minimap_button = false
	show_arrange_button = false
	snapping_enabled = false
	connection_lines_thickness = Look.px(2)
	add_child(_remark, false, INTERNAL_MODE_BACK)
	_remark.set_anchors_and_offsets_preset(PRESET_BOTTOM_WIDE, PRESET_MODE_MINSIZE, Look.px(12))
	_remark.grow_vertical = GROW_DIRECTION_BEGIN
	resized.connect(func() -> void: _remark.visible = size.y >= Look.px(ROOM_FOR_REMARK))
	theme_changed.connect(_build, CONNECT_DEFERRED)


func show_chain(chain: Dictionary) -> void:
	if chain != _chain:
		_chain = chain
		_build()


func _build() -> void:
	clear_connections()
	for node: GraphNode in nodes:
		remove_child(node)
		node.queue_free()
	nodes.clear()
	for described: Dictionary in _chain.get("nodes", []):
		nodes.append(_make_node(described))
		add_child(nodes[-1], true)
	if nodes.is_empty():
		return
	nodes[0].selected = true
	for edge: Array in _chain["edges"]:
		nodes[edge[0]].set_slot_enabled_right(0, true)
		nodes[edge[1]].set_slot_enabled_left(0, true)
		connect_node(nodes[edge[0]].name, 0, nodes[edge[1]].name, 0)
	_remark.text = (
		"No follow-up leads to this rule or from it."
		if nodes.size() == 1
		else "Double-click a rule to follow the chain from there."
	)
	_arrange.call_deferred()


func _make_node(described: Dictionary) -> GraphNode:
	var is_rule: bool = described["kind"] == "rule"
	var node := GraphNode.new()
	node.name = "Node%d" % nodes.size()
	node.title = described["title"].left(40)
	node.custom_minimum_size.x = Look.px(RULE_WIDTH if is_rule else QUERY_WIDTH)
	node.add_theme_constant_override(&"separation", 0)
	for span: Dictionary in described["body"]:
		var label: Label = (
			Look.clipped_label(span["text"], span["tone"])
			if is_rule
			else Look.label(span["text"].left(40), span["tone"])
		)
		if is_rule:
			label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
			label.max_lines_visible = 2
			label.custom_minimum_size.x = Look.px(RULE_WIDTH - 20)
		label.mouse_filter = MOUSE_FILTER_PASS
		label.tooltip_text = span["text"]
		label.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
		node.add_child(label)
	node.set_slot(0, false, 0, Look.color("link"), false, 1, Look.color("link"))
	_style(node, Look.color(TONES[described["kind"]]), is_rule)
	if described["rule"] != null:
		node.gui_input.connect(_on_node_input.bind(described["rule"]))
	return node


func _style(node: GraphNode, tint: Color, is_rule: bool) -> void:
	var base: Color = EditorInterface.get_editor_theme().get_color(&"base_color", &"Editor")
	for style: String in ["panel", "panel_selected", "titlebar", "titlebar_selected"]:
		var is_title: bool = style.begins_with("titlebar")
		var box := StyleBoxFlat.new()
		box.bg_color = base.lerp(
			Color(tint, 1.0), (0.14 if is_rule else 0.25) if is_title else 0.05
		)
		box.border_color = (
			Look.color("link") if style.ends_with("selected") else base.lerp(Color(tint, 1.0), 0.3)
		)
		box.set_border_width_all(Look.px(2 if style.ends_with("selected") else 1))
		box.set_border_width(SIDE_BOTTOM if is_title else SIDE_TOP, 0)
		for corner: Corner in (
			[CORNER_TOP_LEFT, CORNER_TOP_RIGHT]
			if is_title
			else [CORNER_BOTTOM_LEFT, CORNER_BOTTOM_RIGHT]
		):
			box.set_corner_radius(corner, Look.px(5))
		box.set_content_margin_all(Look.px(2 if is_title else 5))
		box.content_margin_left = Look.px(10)
		box.content_margin_right = Look.px(10)
		node.add_theme_stylebox_override(style, box)
	var title: Label = node.get_titlebar_hbox().get_child(0)
	title.add_theme_color_override(&"font_color", Look.color("plain"))
	title.add_theme_color_override(&"font_shadow_color", Color.TRANSPARENT)


## Stacks each column about the middle line, and then fits the whole in view if it can be read so.
func _arrange() -> void:
	if nodes.is_empty():
		return
	var by_column: Dictionary[int, Array] = {}
	for index: int in nodes.size():
		by_column.get_or_add(_chain["nodes"][index]["column"], []).append(nodes[index])
	by_column.sort()
	var gap: Vector2 = GAP * EditorInterface.get_editor_scale()
	var extent := Vector2.ZERO
	for column: Array in by_column.values():
		var stack := Vector2.ZERO
		for node: GraphNode in column:
			node.reset_size()
			node.position_offset = Vector2(extent.x, stack.y)
			stack = Vector2(maxf(stack.x, node.size.x), stack.y + node.size.y + gap.y)
		for node: GraphNode in column:
			node.position_offset.y -= stack.y / 2.0
		extent = Vector2(extent.x + stack.x + gap.x, maxf(extent.y, stack.y))
	zoom = clampf(minf(size.x / extent.x, size.y / extent.y), LEAST_ZOOM, 1.0)
	var half: float = size.x / zoom / 2.0
	var middle: float = (extent.x - gap.x) / 2.0
	if extent.x > 2.0 * half:
		middle = clampf(
			nodes[0].position_offset.x + nodes[0].size.x / 2.0,
			half - gap.x / 2.0,
			extent.x - half - gap.x / 2.0
		)
	set_deferred(&"scroll_offset", Vector2(middle, 0) * zoom - size / 2.0)


func _on_node_input(event: InputEvent, rule: String) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.double_click and click.button_index == MOUSE_BUTTON_LEFT:
		rule_chosen.emit(rule)
