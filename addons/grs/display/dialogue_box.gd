@icon("../icons/dialogue_box.svg")
class_name GrsDialogueBox
extends Control
## Shows the talks of a [GrsStory], and takes the player's choices. It needs no script.
##
## The box appears when a talk starts, and works by mouse, touch, keyboard and gamepad, also while
## the game is paused. It sets the story's [member GrsStory.waits_for_player]. To style it, give a
## theme the type [code]GrsDialogueBox[/code].

## Emitted when the box starts to show a talk.
signal opened
## Emitted when the box's talk has ended.
signal closed
## Emitted as the text reaches a [code][lb]mark=name[rb][/code] tag, also if the player skips past
## it.
signal mark_reached(mark: String)
## Emitted in each frame in which more of a line has appeared, with how many characters now show.
signal letters_shown(count: int)
## Emitted when the whole of a line shows.
signal line_revealed(line: GrsResponse)

const _Controls := preload("dialogue/controls.gd")
const _Guard := preload("dialogue/guard.gd")
const _Pause := preload("dialogue/pause.gd")
const _Reading := preload("dialogue/reading.gd")
const _StoryFinder := preload("story_finder.gd")
const _TalkSource := preload("dialogue/talk_source.gd")
const _Tap := preload("dialogue/tap.gd")
const _View := preload("dialogue/view.gd")
const _LEAST_SIZE := Vector2(160.0, 90.0)
const _GROUP: StringName = &"_grs_dialogue_boxes"

## The story whose talks are shown. If it is empty, the box uses the one that is in the scene.
@export var story: GrsStory:
	set(value):
		story = value
		_attach()
## If it is set, the box shows only this listener's talks. Use it for a split screen.
@export var listener: GrsActor:
	set(value):
		listener = value
		_attach()
## How fast a line with no recording is revealed. 0 shows every line at once.
@export_range(0.0, 200.0, 1.0, "or_greater") var characters_per_second: float = 45.0
## If true, a line goes on by itself once it has been heard or could have been read. The player can
## switch this in the box.
@export var auto_advance: bool = false:
	set(value):
		auto_advance = value
		_view.speech.auto_switch.set_pressed_no_signal(value)
## The least time for which a whole line stays, if the box advances by itself.
@export_range(0.0, 5.0, 0.05, "or_greater", "suffix:s") var auto_delay: float = 0.7
## If true, the player can end a talk with the cancel key.
@export var can_leave: bool = false
## If true, the game is paused while the box shows a talk, except while the talk waits for a verb.
@export var pauses_game: bool = false
## The one gamepad that operates the box, or -1 for all gamepads, or -2 for none.
@export_range(-2, 15) var gamepad: int = -1
## If false, the box ignores the keyboard and clicks beside it, as a second player's box should.
@export var uses_keyboard: bool = true
## If true, this control covers its parent when the game runs. Switch this off to place it yourself.
@export var fill_parent: bool = true

var _view := _View.new()
var _layer := CanvasLayer.new()
var _finder: _StoryFinder
var _story: GrsStory
var _talk: _TalkSource
var _controls := _Controls.new()
var _guard := _Guard.new()
var _reading := _Reading.new(_view.speech)
var _is_showing: bool = false
## Whether the talk waits for a verb, and has no line meanwhile.
var _is_between_lines: bool = false
## Whether the present offer's timeout is held, or null if the story has not been told yet.
var _is_holding_timeout: Variant = null
## The method, the arguments, the line and the physics frame of an answer that has yet to be sent.
var _pending: Array = []
var _pause := _Pause.new()
## Whether the game was paused as the talk began. A later pause holds the talk's clock.
var _is_paused_for_talk: bool = false
var _frames_open: int = 0
var _last_tick: int = 0
var _last_time_scale: float = 1.0
var _earlier_focus: Control


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	mouse_filter = Control.MOUSE_FILTER_IGNORE
	add_to_group(_GROUP)
	add_child(_layer)
	add_child(_view)
	_view.options.guard = _guard
	_view.options.picked.connect(_choose)
	_view.speech.tapped.connect(_press)
	_view.speech.auto_switch.toggled.connect(func(is_on: bool) -> void: auto_advance = is_on)
	_view.speech.history_switch.toggled.connect(show_history)
	_reading.letters_shown.connect(letters_shown.emit)
	_reading.mark_reached.connect(mark_reached.emit)
	_reading.revealed.connect(line_revealed.emit)
	_view.resized.connect(_restyle)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			if fill_parent:
				set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
			hide()
			_attach()
		NOTIFICATION_ENTER_TREE:
			_attach.call_deferred()
		NOTIFICATION_EXIT_TREE:
			_detach()
			_finder = null
		NOTIFICATION_VISIBILITY_CHANGED:
			_layer.visible = is_visible_in_tree()
		NOTIFICATION_THEME_CHANGED, NOTIFICATION_LAYOUT_DIRECTION_CHANGED:
			_restyle.call_deferred()
		NOTIFICATION_TRANSLATION_CHANGED:
			_follow_language.call_deferred()
		NOTIFICATION_PROCESS:
			# Godot crashes if a handler frees a node while it processes.
			_tick.call_deferred(_real_delta())


func _input(event: InputEvent) -> void:
	if not _takes(event):
		return
	var command: _Controls.Command = _controls.read(event)
	var is_ignored: bool = command == _Controls.Command.NONE
	if is_ignored or (command == _Controls.Command.CANCEL and not can_leave and not _has_history()):
		return
	get_viewport().set_input_as_handled()
	_run(command)


func _unhandled_input(event: InputEvent) -> void:
	if _takes(event) and _Tap.is_pointer(event) and event.is_pressed():
		var spot: Vector2 = event.get(&"position")
		if _view.get_rect().has_point(_view.make_canvas_position_local(spot) + _view.position):
			get_viewport().set_input_as_handled()
			_press(spot)


## Returns true while the box has a talk to show.
func is_open() -> bool:
	return _talk != null and _talk.is_open


## Returns true while a line is appearing letter by letter.
func is_revealing() -> bool:
	return not _reading.is_revealed


## Does what a press does: it shows the whole line, or else goes on. It never chooses an option.
func advance() -> void:
	_press(Vector2.INF)


## Returns the lines and the chosen options of the present or the last talk, oldest first.
func history() -> Array[GrsResponse]:
	return _view.history.responses.duplicate()


## Shows the history in the place of the options, or hides it.
func show_history(is_shown: bool) -> void:
	if is_shown and is_open():
		_view.history.open()
	else:
		_view.history.hide()
	_view.speech.history_switch.set_pressed_no_signal(_has_history())


static func _is_in_a_box(line: GrsResponse, tree: SceneTree) -> bool:
	var shows := func(box: GrsDialogueBox) -> bool: return box.is_open() and box._talk.has(line)
	return tree.get_nodes_in_group(_GROUP).any(shows)


## The box covers the screen from a layer of its own if its parent has no room for it, or if a
## camera would move it.
func _place() -> void:
	var is_in_world: bool = (
		get_canvas_layer_node() == null
		and (get_parent() is not Control or get_viewport().get_camera_2d() != null)
	)
	var is_cramped: bool = size.x < _LEAST_SIZE.x or size.y < _LEAST_SIZE.y
	var holder: Node = _layer if fill_parent and (is_in_world or is_cramped) else self
	if _view.get_parent() != holder:
		_view.reparent(holder, false)
	_view.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)


func _restyle() -> void:
	if is_open():
		_view.restyle(self)


func _follow_language() -> void:
	if is_open():
		_reading.follow_language(characters_per_second)
		_restyle()


func _attach() -> void:
	if not is_node_ready() or not is_inside_tree():
		return
	if story == null and _finder == null:
		_finder = _StoryFinder.new(get_tree())
		_finder.found.connect(_attach)
	var found: GrsStory = story if story else _finder.latest()
	if _talk and _talk.follows(found, listener):
		return
	_detach()
	_story = found
	if found:
		found.waits_for_player = true
		_talk = _TalkSource.new(found, listener)
		_talk.opened.connect(_on_opened)
		_talk.line_started.connect(_on_line_started)
		_talk.options_offered.connect(_on_options_offered)
		_talk.option_chosen.connect(_on_option_chosen)
		_talk.closed.connect(_on_closed)
		_talk.catch_up()


func _detach() -> void:
	if _talk:
		_talk.detach()
	_talk = null
	_on_closed()


func _on_opened() -> void:
	_is_showing = true
	_frames_open = 0
	_last_tick = Time.get_ticks_usec()
	_earlier_focus = get_viewport().gui_get_focus_owner()
	_controls.release()
	# The press that has started the talk may be the first of two.
	_guard.note(get_viewport().get_mouse_position())
	show()
	_place()
	_view.restyle(self)
	_view.history.clear()
	_view.options.offer([], _view.style)
	show_history(false)
	# A load from a pause menu opens the talk behind that menu.
	var is_in_menu: bool = get_tree().paused and _earlier_focus and _earlier_focus.can_process()
	if _earlier_focus and not is_in_menu and not _is_a_boxs(_earlier_focus):
		_earlier_focus.release_focus()
	_pause.set_pausing(get_tree(), pauses_game)
	set_process(true)
	_refresh()
	opened.emit()


func _on_closed() -> void:
	if not _is_showing:
		return
	_is_showing = false
	var had_focus: bool = _view.holds(get_viewport().gui_get_focus_owner())
	set_process(false)
	hide()
	_reading.clear()
	_pending = []
	_pause.set_pausing(get_tree(), false)
	_pause.keep_running([])
	if had_focus and is_instance_valid(_earlier_focus) and _earlier_focus.is_visible_in_tree():
		_earlier_focus.grab_focus()
	_catch_up.call_deferred()
	closed.emit()


func _catch_up() -> void:
	if _talk and _talk.is_valid():
		_talk.catch_up()
	else:
		_attach()


func _on_line_started(line: GrsResponse) -> void:
	_is_between_lines = false
	_view.options.offer([], _view.style)
	_view.history.add(line)
	_reading.start(line, characters_per_second)
	_refresh()


func _on_options_offered(options: Array[GrsResponse]) -> void:
	_view.options.offer(options, _view.style)
	_is_holding_timeout = null
	_refresh()


func _on_option_chosen(option: GrsResponse) -> void:
	# A press that comes just too late was meant for the menu that has gone.
	if option.timeout > 0.0:
		_guard.note(get_viewport().get_mouse_position())
	_view.options.offer([], _view.style)
	_view.history.add(option)
	_refresh()


## Slow motion slows neither the text nor a recording. The frame may have begun at the last scale.
func _real_delta() -> float:
	var now: int = Time.get_ticks_usec()
	var measured: float = (now - _last_tick) / 1e6
	var time_scale: float = maxf(Engine.time_scale, _last_time_scale)
	_last_tick = now
	_last_time_scale = Engine.time_scale
	return get_process_delta_time() / time_scale if time_scale > 0.0 else measured


func _tick(delta: float) -> void:
	if is_open() and not _talk.is_valid():
		_detach()
	_send_answer()
	if not is_open():
		return
	_frames_open += 1
	var is_waiting: bool = _talk.ask(&"is_waiting") == true
	_is_between_lines = is_waiting and _talk.ask(&"current_line") == null
	_follow_pause(is_waiting)
	_follow_timeout()
	if not is_open():
		return
	_guard.advance(delta)
	if not _has_the_keys():
		_controls.release()
	_run(_controls.repeat(delta))
	_reading.advance(delta if _story.can_process() or not _reading.is_voiced else 0.0)
	if is_open():
		_refresh()
		_advance_if_due()


## The game runs while a verb does, since the verb most likely moves something in it.
func _follow_pause(is_waiting: bool) -> void:
	_pause.set_pausing(get_tree(), pauses_game and not is_waiting)
	_is_paused_for_talk = get_tree().paused and (_is_paused_for_talk or _frames_open == 1)
	var running: Array[Node] = []
	if (_is_paused_for_talk or _Pause.is_paused_by_a_box()) and _has_the_keys():
		running.append(_story)
		var speaker: GrsActor = _reading.line.actor if _reading.line else null
		if speaker and is_instance_valid(speaker.voice_player):
			running.append(speaker.voice_player)
	_pause.keep_running(running)


func _follow_timeout() -> void:
	if not _view.options.has_timer():
		return
	_view.options.show_time_left(_talk.ask(&"time_left"))
	var is_unseen: bool = not _reading.is_read or _has_history() or not _has_the_keys()
	if is_unseen != _is_holding_timeout:
		_is_holding_timeout = is_unseen
		_talk.ask(&"hold_timeout", [is_unseen])


## This must not call the story, which would emit its next signals from inside the present one.
func _refresh() -> void:
	_view.speech.visible = _reading.line != null and not _is_between_lines
	_view.options.visible = _reading.is_read and not _view.options.is_empty() and not _has_history()
	_view.speech.is_prompting = (
		_reading.is_revealed and (_view.speech.can_scroll_on() or not _view.options.can_choose())
	)
	_view.fit()
	var focus: Control = get_viewport().gui_get_focus_owner()
	if uses_keyboard and (focus == null or _view.holds(focus)):
		_view.take_focus()


func _advance_if_due() -> void:
	var is_free: bool = auto_advance and not _has_history() and _story.can_process()
	if is_free and _reading.read_on(auto_delay) and not _view.options.can_choose():
		_answer(&"next_line", [])


func _has_history() -> bool:
	return _view.history.visible


func _is_a_boxs(control: Control) -> bool:
	var holds := func(box: GrsDialogueBox) -> bool: return box._view.holds(control)
	return get_tree().get_nodes_in_group(_GROUP).any(holds)


## A menu that the game opens over the box takes the focus, and with it the keys.
func _has_the_keys() -> bool:
	var focus: Control = get_viewport().gui_get_focus_owner()
	return focus == null or _is_a_boxs(focus)


func _takes(event: InputEvent) -> bool:
	if not is_open() or not is_visible_in_tree():
		return false
	var is_of_pad: bool = event is InputEventJoypadButton or event is InputEventJoypadMotion
	var has_device: bool = gamepad in [-1, event.device] if is_of_pad else uses_keyboard
	var is_seen: bool = _view.speech.visible or _view.options.visible or _has_history()
	return has_device and is_seen and _has_the_keys()


func _run(command: _Controls.Command) -> void:
	var is_up: bool = command in [_Controls.Command.UP, _Controls.Command.PAGE_UP]
	match command:
		_Controls.Command.ACCEPT when _view.options.visible and _view.options.can_choose():
			var option: GrsResponse = _view.options.selected().response
			if not _guard.blocks_key() and not option.is_locked:
				_choose(option, Vector2.INF)
		_Controls.Command.ACCEPT:
			_press(Vector2.INF)
		_Controls.Command.CANCEL when not _has_history():
			_answer(&"end_talk", [])
		_Controls.Command.CANCEL, _Controls.Command.HISTORY:
			show_history(not _has_history())
		_Controls.Command.AUTO:
			auto_advance = not auto_advance
		_Controls.Command.UP, _Controls.Command.DOWN:
			_view.move(-1 if is_up else 1)
		_Controls.Command.PAGE_UP, _Controls.Command.PAGE_DOWN:
			_view.scroll_pages(-1 if is_up else 1)


func _press(spot: Vector2) -> void:
	if not is_open():
		return
	if _has_history():
		show_history(false)
	elif not _reading.is_revealed:
		_reading.skip()
	elif _view.speech.can_scroll_on():
		_view.speech.scroll_pages(1)
	elif not _view.options.can_choose():
		_answer(&"next_line", [])
	else:
		return
	_guard.note(spot)


func _choose(option: GrsResponse, spot: Vector2) -> void:
	_guard.note(spot)
	_answer(&"choose", [option])


func _answer(method: StringName, arguments: Array) -> void:
	if _pending.is_empty():
		_pending = [method, arguments, _reading.line, Engine.get_physics_frames()]


## An answer waits until the game has polled its press. Otherwise the press that ends a talk would
## look like one that starts the next.
func _send_answer() -> void:
	if _pending.is_empty() or _pending[3] == Engine.get_physics_frames():
		return
	var answer: Array = _pending
	_pending = []
	if is_open() and answer[2] == _reading.line and _talk.ask(answer[0], answer[1]) == false:
		_view.options.show_refusal()
