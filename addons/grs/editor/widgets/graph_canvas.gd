@tool
extends ScrollContainer
## Draws a graph that the library has laid out. It draws only what is in view, so a graph of any
## size scrolls and zooms at the same speed.

signal followed(link: Dictionary)
signal selection_changed

const Look := preload("look.gd")

const LEAST_ZOOM: float = 0.1
const MOST_ZOOM: float = 2.0
const ZOOM_STEP: float = 1.25
## Text that is smaller than this many pixels cannot be read, so it is left out.
const LEAST_FONT_SIZE: int = 5
## The space around the graph, and inside each shape, in lines.
const MARGIN: float = 1.0
const PADDING: float = 0.25
## A press that moves further than this many pixels drags the graph, and is no click.
const CLICK_DISTANCE: float = 4.0
const SAMPLE: String = "The letters of An ordinary Line have this width"
const FONT_TONES: Array[String] = ["plain", "strong", "code", "faint", "good", "doubtful", "bad"]

var shapes: Array = []
var zoom: float = 1.0
## The index of the shape with a frame around it, or -1.
var selected: int = -1:
	set(index):
		selected = index
		selection_changed.emit()
var surface := Surface.new()

var _width: int = 0
## The width of a letter and the height of a line, at the present zoom.
var _unit := Vector2.ONE
var _dragged: float = 0.0
var _hovered := Vector2i(-1, -1)
## Each shape's bounds in letters and lines.
var _bounds: Array[Rect2] = []


class Surface:
	extends Control

	var tooltip_at: Callable

	func _get_tooltip(at: Vector2) -> String:
		return tooltip_at.call(at)


func _init() -> void:
	Look.expand(self)
	Look.expand(surface)
	theme_type_variation = &"ScrollContainerSecondary"
	add_child(surface)
	surface.tooltip_at = _tooltip_at
	surface.draw.connect(_draw_shapes)
	surface.gui_input.connect(_on_input)
	get_h_scroll_bar().value_changed.connect(surface.queue_redraw.unbind(1))
	get_v_scroll_bar().value_changed.connect(surface.queue_redraw.unbind(1))
	resized.connect(surface.queue_redraw)
	theme_changed.connect(_measure, CONNECT_DEFERRED)


func show_graph(graph: Dictionary) -> void:
	shapes = graph.get("shapes", [])
	_width = graph.get("width", 0)
	selected = selected if selected < shapes.size() else -1
	_bounds.clear()
	for shape: Dictionary in shapes:
		_bounds.append(Rect2(shape["x"], shape["y"], _width, shape["lines"].size()))
	_measure()


## Puts a frame around a shape, and scrolls to it. With -1 it scrolls to the graph's start.
func select(index: int) -> void:
	selected = index
	surface.queue_redraw()
	var corner := Vector2.ZERO
	if index >= 0:
		corner = rect_of(index).get_center() - size * 0.5
	_scroll_to(corner)


## Returns the indexes of the shapes that hold a text.
func find(text: String) -> Array[int]:
	var found: Array[int] = []
	for index: int in shapes.size():
		if shapes[index]["tooltip"].containsn(text):
			found.append(index)
	return found


## Zooms in by some steps, or out. The point `around` stays where it is in the view.
func zoom_by(steps: float, around: Vector2 = size * 0.5) -> void:
	var point: Vector2 = (_corner() + around) / _unit
	zoom = clampf(zoom * pow(ZOOM_STEP, steps), LEAST_ZOOM, MOST_ZOOM)
	_measure()
	_scroll_to(point * _unit - around)


func zoom_to_fit() -> void:
	var ratios: Vector2 = size / surface.custom_minimum_size.max(Vector2.ONE)
	zoom = clampf(zoom * minf(ratios.x, ratios.y) * 0.97, LEAST_ZOOM, 1.0)
	_measure()
	_scroll_to(Vector2.ZERO)


func rect_of(index: int) -> Rect2:
	var corner: Vector2 = _bounds[index].position * _unit + Vector2.ONE * MARGIN * _unit.y
	var padding: float = PADDING * _unit.y
	return Rect2(corner, _bounds[index].size * _unit).grow_individual(
		2 * padding, padding, 2 * padding, padding
	)


func line_rect(index: int, line: int) -> Rect2:
	var inside: Vector2 = rect_of(index).position + Vector2(2, 1) * PADDING * _unit.y
	return Rect2(inside + Vector2(0, line * _unit.y), Vector2(_width, 1) * _unit)


func _corner() -> Vector2:
	return Vector2(scroll_horizontal, scroll_vertical)


func _scroll_to(corner: Vector2) -> void:
	# The bars take their ranges only at the next layout, and would clamp the values until then.
	get_h_scroll_bar().max_value = surface.custom_minimum_size.x
	get_v_scroll_bar().max_value = surface.custom_minimum_size.y
	scroll_horizontal = roundi(corner.x)
	scroll_vertical = roundi(corner.y)


func _measure() -> void:
	var font: Font = Look.font("plain")
	var font_size: int = Look.font_size("plain")
	var sample: Vector2 = font.get_string_size(SAMPLE, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
	_unit = Vector2(1.15 * sample.x / SAMPLE.length(), font.get_height(font_size)) * zoom
	var extent := Vector2.ZERO
	for bounds: Rect2 in _bounds:
		extent = extent.max(bounds.end)
	surface.custom_minimum_size = extent * _unit + Vector2.ONE * 2 * MARGIN * _unit.y
	surface.queue_redraw()
	# A ScrollContainer measures its child only when it is asked for its own least size.
	get_minimum_size()
	queue_sort()


func _draw_shapes() -> void:
	var view := Rect2(_corner(), size)
	var font_size: int = roundi(Look.font_size("plain") * zoom)
	var styles: Dictionary[String, Array] = {}
	for tone: String in FONT_TONES:
		styles[tone] = [Look.font(tone), Look.color(tone)]
	var ink: Color = Look.color("plain")
	var accent: Color = Look.color("link")
	var wires := PackedVector2Array()
	for index: int in shapes.size():
		var rect: Rect2 = rect_of(index)
		if shapes[index]["parent"] != null:
			_add_wire(wires, view, rect_of(shapes[index]["parent"]), rect, index)
		if rect.intersects(view):
			_draw_frame(index, rect, ink, accent)
			if font_size >= LEAST_FONT_SIZE:
				_draw_lines(index, font_size, styles, accent)
	if not wires.is_empty():
		# Wires share segments, which a colour with alpha would show brighter.
		var color := Color(ink.lerp(Color.GRAY, 0.6), 1.0)
		surface.draw_multiline(wires, color, maxf(Look.px(1.5) * zoom, 1.0))


## Adds the segments from a shape's parent to the shape, with an arrowhead if that is a box.
func _add_wire(wires: PackedVector2Array, view: Rect2, from: Rect2, to: Rect2, index: int) -> void:
	var drop: float = (0.5 + PADDING) * _unit.y
	var start := Vector2(from.end.x, from.position.y + drop)
	var end := Vector2(to.position.x, to.position.y + drop)
	if not Rect2(start, end - start).grow(drop).intersects(view):
		return
	var bend := Vector2((start.x + end.x) * 0.5, end.y)
	var top := Vector2(bend.x, start.y)
	wires.append_array([start, top, top, bend, bend, end])
	if shapes[index]["kind"] != "label":
		var head: float = 0.3 * _unit.y
		wires.append_array([end, end - Vector2(head, head), end, end - Vector2(head, -head)])


func _draw_frame(index: int, rect: Rect2, ink: Color, accent: Color) -> void:
	var kind: String = shapes[index]["kind"]
	var is_selected: bool = index == selected
	surface.draw_rect(rect, Color(accent, 0.13) if kind == "node" else Color(ink, 0.06))
	if kind != "label" or is_selected:
		var color: Color = accent if is_selected else Color(ink if kind != "node" else accent, 0.55)
		surface.draw_rect(rect, color, false, Look.px(3 if is_selected else 1))


func _draw_lines(index: int, font_size: int, styles: Dictionary, accent: Color) -> void:
	var lines: Array = shapes[index]["lines"]
	for line: int in lines.size():
		var span: Dictionary = lines[line]
		var style: Array = styles.get(span["tone"], styles["plain"])
		var font: Font = style[0]
		var rect: Rect2 = line_rect(index, line)
		var is_jump: bool = span.get("link", {}).get("kind", "row") != "row"
		if _hovered == Vector2i(index, line):
			surface.draw_rect(rect, Color(accent, 0.18))
		surface.draw_string(
			font,
			rect.position + Vector2(0, font.get_ascent(font_size)),
			span["text"],
			HORIZONTAL_ALIGNMENT_LEFT,
			rect.size.x + PADDING * _unit.y,
			font_size,
			accent if is_jump else style[1],
			TextServer.JUSTIFICATION_NONE
		)


## Returns the index of the shape at a point and of its line there, or -1 for both.
func _line_at(point: Vector2) -> Vector2i:
	for index: int in shapes.size():
		if rect_of(index).has_point(point):
			var line: int = floori((point.y - line_rect(index, 0).position.y) / _unit.y)
			return Vector2i(index, clampi(line, 0, shapes[index]["lines"].size() - 1))
	return Vector2i(-1, -1)


## A line with no link of its own has the first link of its shape.
func _link_at(place: Vector2i) -> Dictionary:
	var lines: Array = [] if place.x < 0 else shapes[place.x]["lines"]
	for span: Dictionary in lines.slice(place.y, place.y + 1) + lines:
		if span.has("link"):
			return span["link"]
	return {}


func _tooltip_at(point: Vector2) -> String:
	var index: int = _line_at(point).x
	return "" if index < 0 else shapes[index]["tooltip"]


func _on_input(event: InputEvent) -> void:
	if event is InputEventMagnifyGesture:
		zoom_by(log(event.factor) / log(ZOOM_STEP), event.position - _corner())
	elif event is InputEventMouseMotion:
		_on_motion(event)
	elif event is InputEventMouseButton:
		_on_button(event)


func _on_motion(event: InputEventMouseMotion) -> void:
	if event.button_mask & (MOUSE_BUTTON_MASK_LEFT | MOUSE_BUTTON_MASK_MIDDLE):
		_dragged += event.relative.length()
		_scroll_to(_corner() - event.relative)
		return
	var place: Vector2i = _line_at(event.position)
	if place != _hovered:
		_hovered = place
		var is_link: bool = not _link_at(place).is_empty()
		surface.mouse_default_cursor_shape = CURSOR_POINTING_HAND if is_link else CURSOR_ARROW
		surface.queue_redraw()


func _on_button(event: InputEventMouseButton) -> void:
	var is_wheel: bool = event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]
	if is_wheel and event.is_command_or_control_pressed():
		if event.pressed:
			var steps: int = 1 if event.button_index == MOUSE_BUTTON_WHEEL_UP else -1
			zoom_by(steps, event.position - _corner())
		surface.accept_event()
	elif event.button_index == MOUSE_BUTTON_LEFT and event.pressed:
		_dragged = 0.0
	elif event.button_index == MOUSE_BUTTON_LEFT and _dragged < Look.px(CLICK_DISTANCE):
		_click(_line_at(event.position))


func _click(place: Vector2i) -> void:
	var link: Dictionary = _link_at(place)
	selected = place.x
	surface.queue_redraw()
	if link.get("kind") == "shape":
		select(link["index"])
	elif not link.is_empty():
		followed.emit(link)
