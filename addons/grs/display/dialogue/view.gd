extends Control
## Lays a dialogue box's parts out: the line at the bottom, and the options or the history above it.

const _History := preload("history.gd")
const _OptionList := preload("option_list.gd")
const _Speech := preload("speech.gd")
const _Style := preload("style.gd")

## The most of the height that a line takes, alone and below options.
const _SHARE_ALONE: float = 0.62
const _SHARE_BELOW_OPTIONS: float = 0.45

var speech := _Speech.new()
var options := _OptionList.new()
var history := _History.new()
var style: _Style

var _column := VBoxContainer.new()


func _init() -> void:
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	_column.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_column.alignment = BoxContainer.ALIGNMENT_END
	for part: Control in [history, options, speech]:
		_column.add_child(part)
	add_child(_column)


func restyle(box: Control) -> void:
	style = _Style.new(box, size)
	theme = style.theme
	layout_direction = (
		Control.LAYOUT_DIRECTION_RTL if box.is_layout_rtl() else Control.LAYOUT_DIRECTION_LTR
	)
	_column.add_theme_constant_override(&"separation", style.pixels(8.0))
	for part: Control in [speech, options, history]:
		part.call(&"restyle", style)
	fit()


func fit() -> void:
	var margin: float = minf(style.margin, minf(size.x, size.y) * 0.025)
	var room := Vector2(minf(style.max_width, size.x - 2.0 * margin), size.y - 2.0 * margin).floor()
	var has_company: bool = options.visible or history.visible
	speech.fit(room * Vector2(1.0, _SHARE_BELOW_OPTIONS if has_company else _SHARE_ALONE))
	var taken: float = speech.get_combined_minimum_size().y + style.pixels(8.0)
	var above: Vector2 = room - Vector2(0.0, taken if speech.visible else 0.0)
	options.fit(above)
	history.fit(above)
	_column.size = room
	_column.position = ((size - room) / 2.0).floor()


## Moves in the history or the options, whichever shows, or else scrolls the line.
func move(steps: int) -> void:
	if history.visible:
		history.scroll_pages(steps * 0.25)
	elif options.visible:
		options.move(steps)
	else:
		speech.scroll_pages(steps)


func scroll_pages(pages: int) -> void:
	if history.visible:
		history.scroll_pages(pages)
	else:
		speech.scroll_pages(pages)


func holds(control: Control) -> bool:
	return control != null and is_ancestor_of(control)


## Gives the focus to the selected option, or else to the line.
func take_focus() -> void:
	var target: Control = options.selected() if options.visible else null
	target = target if target else speech
	if target.is_visible_in_tree() and not target.has_focus():
		target.grab_focus()
