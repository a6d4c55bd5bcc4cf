@icon("../icons/subtitles.svg")
class_name GrsSubtitles
extends Control
## Shows what the actors say as subtitles, stacked at the bottom of this control.
##
## Add this node under a [CanvasLayer]; it needs no script. To style it, give a theme the type
## [code]GrsSubtitles[/code] with any of the style box [code]panel[/code], the colours
## [code]font_color[/code] and [code]speaker_color[/code], [code]font[/code] and
## [code]font_size[/code].

const _TextBox := preload("text_box.gd")
const _THEME_TYPE: StringName = &"GrsSubtitles"
const _MARGIN: float = 32.0

## The actor who stands for the player. If it is set, a line is shown only if this actor could hear
## it: from within [member max_distance], or on one of its channels. A talk is always heard.
@export var listener: GrsActor
## How far the [member listener] hears, in pixels or metres. 0 means no limit, and -1 means the
## listener's [member GrsActor.nearby_radius].
@export_range(-1.0, 2000.0, 0.1, "or_greater") var max_distance: float = -1.0
## If false, the lines of a [GrsStory]'s talks are left to your own dialogue box. Lines that a
## [GrsDialogueBox] shows are always left to it.
@export var show_talks: bool = true
## If true, each line starts with its speaker's [member GrsResponse.display_name].
@export var show_speaker: bool = true
## How many lines show at once. When another line starts, the oldest is removed. A line of a
## talk never makes way for any other kind.
@export_range(1, 10) var max_lines: int = 3
## The greatest width of the text, in pixels. Longer lines wrap.
@export_range(100.0, 2000.0, 1.0, "suffix:px") var max_width: float = 800.0
## If true, this control covers its parent when the game runs. Switch this off to place it yourself.
@export var fill_parent: bool = true

var _lines := VBoxContainer.new()
## The children of `_lines` that have not been dismissed, the oldest first.
var _shown: Array[_TextBox] = []
var _defaults: Theme = _TextBox.default_theme(_THEME_TYPE, Color(0, 0, 0, 0.72), Color.WHITE)


func _init() -> void:
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	_lines.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_lines.alignment = BoxContainer.ALIGNMENT_END
	_lines.grow_vertical = Control.GROW_DIRECTION_BEGIN
	add_child(_lines, false, Node.INTERNAL_MODE_BACK)


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		if fill_parent:
			set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
			offset_bottom = -_MARGIN
		_lines.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
		# The autoload is found by path, so that this script compiles before the plugin has been
		# enabled.
		(get_node(^"/root/GRS") as GrsSystem).responded.connect(_on_responded)
	elif what == NOTIFICATION_THEME_CHANGED:
		for line: _TextBox in _shown:
			line.restyle.call_deferred()


func _on_responded(response: GrsResponse) -> void:
	var actor: GrsActor = response.actor
	if actor == null or not _TextBox.is_shown(response, show_talks) or not _is_heard(response):
		return
	if response.is_of_talk and GrsDialogueBox._is_in_a_box(response, get_tree()):
		return
	if not actor.finished.is_connected(_on_finished):
		actor.finished.connect(_on_finished)
	var width: float = clampf(size.x - 2.0 * _MARGIN, minf(100.0, max_width), max_width)
	var line := _TextBox.new(response, show_speaker, width, _THEME_TYPE, _defaults)
	line.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	_lines.add_child(line)
	_shown.append(line)
	while _shown.size() > maxi(max_lines, 1):
		_dismiss(_shown[maxi(_shown.find_custom(_is_bark), 0)])


func _is_heard(response: GrsResponse) -> bool:
	if not is_instance_valid(listener) or response.is_of_talk:
		return true
	return listener._can_hear(response, max_distance)


func _is_bark(line: _TextBox) -> bool:
	return not line.response.is_of_talk


func _on_finished(response: GrsResponse) -> void:
	for line: _TextBox in _shown.duplicate():
		if line.response == response:
			_dismiss(line)


func _dismiss(line: _TextBox) -> void:
	_shown.erase(line)
	line.dismiss()
