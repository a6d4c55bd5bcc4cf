extends RefCounted
## Places the boxes of one viewport's speech bubbles, once a frame, unless nothing has moved.

const Layout := preload("bubble_layout.gd")

## How far above the tip of its tail a box usually is.
const TAIL_LENGTH: float = 12.0

## The placer of each viewport that has a line showing.
static var _placers: Dictionary[Viewport, RefCounted] = {}

var _viewport: Viewport
## The oldest line goes first.
var _lines: Array[Line] = []
var _layout := Layout.new()
var _screen: Rect2
var _is_due: bool = false
## Whether the last placing has moved no box, so that the next will not either.
var _is_settled: bool = false


## A line that is showing in a box. The origin of the box's parent is the tip of the tail.
class Line:
	var holder: Control
	var box: Control
	var started: int = Time.get_ticks_usec()
	## These three are as they were at the last placing.
	var is_visible: bool = false
	var to_screen: Transform2D
	var usual: Rect2
	## How far the box is from its usual place, in pixels of the screen.
	var shift: Vector2

	func _init(shown: Control) -> void:
		holder = shown.get_parent()
		box = shown
		fit(box.get_combined_minimum_size())
		box.position = usual.position

	func fit(size: Vector2) -> void:
		usual = Rect2(Vector2(-size.x / 2.0, -size.y - TAIL_LENGTH), size)
		box.size = size


func _init(viewport: Viewport) -> void:
	_viewport = viewport


## Returns a viewport's placer, which lasts until its last line is removed.
static func of(viewport: Viewport) -> RefCounted:
	if viewport not in _placers:
		_placers[viewport] = new(viewport)
	return _placers[viewport]


func add(line: Line) -> void:
	var index: int = _lines.size()
	while index > 0 and _lines[index - 1].started > line.started:
		index -= 1
	_lines.insert(index, line)
	_is_settled = false
	if _lines.size() == 1:
		place_later()


func remove(line: Line) -> void:
	_lines.erase(line)
	_is_settled = false
	if _lines.is_empty():
		_placers.erase(_viewport)


## The speakers and the camera have all moved by the time that a deferred call runs.
func place_later() -> void:
	if not _is_due:
		_is_due = true
		_place.call_deferred()


func _place() -> void:
	_is_due = false
	if _lines.is_empty():
		return
	_note_changes()
	if _is_settled:
		return
	_is_settled = true
	_layout.start(_screen)
	for line: Line in _lines:
		if line.is_visible:
			_layout.add_tip(line.to_screen.origin)
	for line: Line in _lines:
		if line.is_visible and not is_zero_approx(line.to_screen.determinant()):
			_move(line)
	# A long tail passes behind the other boxes.
	var z_index: int = int(_layout.is_crowded)
	for line: Line in _lines:
		if line.box.get_z_index() != z_index:
			line.box.z_index = z_index


func _note_changes() -> void:
	var screen: Rect2 = _viewport.get_visible_rect()
	if screen != _screen:
		_screen = screen
		_is_settled = false
	for line: Line in _lines:
		var is_visible: bool = line.holder.is_visible_in_tree()
		if is_visible != line.is_visible:
			line.is_visible = is_visible
			_is_settled = false
		if not is_visible:
			continue
		var to_screen: Transform2D = line.holder.get_global_transform_with_canvas()
		if to_screen != line.to_screen:
			line.to_screen = to_screen
			_is_settled = false
		var size: Vector2 = line.box.get_combined_minimum_size()
		if size != line.usual.size:
			line.fit(size)
			_is_settled = false


func _move(line: Line) -> void:
	var to_screen: Transform2D = line.to_screen
	var shift: Vector2 = _layout.shift_for(to_screen * line.usual, to_screen.origin, line.shift)
	if shift != line.shift:
		line.shift = shift
		_is_settled = false
	var place: Vector2 = line.usual.position + to_screen.affine_inverse().basis_xform(shift)
	if not place.is_equal_approx(line.box.get_position()):
		line.box.set_position(place)
