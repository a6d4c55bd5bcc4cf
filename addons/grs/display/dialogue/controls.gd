extends RefCounted
## Turns keys and gamepads into a dialogue box's commands.

enum Command { NONE, HELD, ACCEPT, CANCEL, UP, DOWN, PAGE_UP, PAGE_DOWN, HISTORY, AUTO }

## Each command has an action, and a key and a gamepad button for a project that gives it none.
const _BINDINGS: Dictionary[Command, Array] = {
	Command.ACCEPT: [&"grs_accept", &"ui_accept", KEY_NONE, JOY_BUTTON_A],
	Command.CANCEL: [&"grs_cancel", &"ui_cancel", KEY_NONE, JOY_BUTTON_B],
	Command.UP: [&"grs_up", &"ui_up", KEY_NONE, JOY_BUTTON_DPAD_UP],
	Command.DOWN: [&"grs_down", &"ui_down", KEY_NONE, JOY_BUTTON_DPAD_DOWN],
	Command.PAGE_UP: [&"grs_page_up", &"ui_page_up", KEY_NONE, JOY_BUTTON_LEFT_SHOULDER],
	Command.PAGE_DOWN: [&"grs_page_down", &"ui_page_down", KEY_NONE, JOY_BUTTON_RIGHT_SHOULDER],
	Command.HISTORY: [&"grs_history", &"", KEY_H, JOY_BUTTON_Y],
	Command.AUTO: [&"grs_auto", &"", KEY_F, JOY_BUTTON_X],
}
const _REPEATING: Array[Command] = [Command.UP, Command.DOWN, Command.PAGE_UP, Command.PAGE_DOWN]
## Godot would move the focus out of the box for these.
const _LEAVING: Array[StringName] = [&"ui_left", &"ui_right", &"ui_focus_next", &"ui_focus_prev"]
const _FIRST_REPEAT_SECONDS: float = 0.4
const _REPEAT_SECONDS: float = 0.11

## The command that a gamepad is holding, and the event that began it.
var _held: Command = Command.NONE
var _held_by: InputEvent
var _until_repeat: float = 0.0


## Returns the event's command, or [constant HELD] if it is the box's and must do nothing.
func read(event: InputEvent) -> Command:
	var is_of_pad: bool = event is InputEventJoypadButton or event is InputEventJoypadMotion
	var command: Command = _command_of(event)
	if is_of_pad and _is_same_control(event) and command != _held:
		release()
	if command == Command.NONE:
		var would_leave := func(it: StringName) -> bool: return _presses(event, it)
		return Command.HELD if _LEAVING.any(would_leave) else Command.NONE
	if (event.is_echo() and command not in _REPEATING) or (is_of_pad and command == _held):
		return Command.HELD
	if is_of_pad and (command in _REPEATING or event is InputEventJoypadMotion):
		_held = command
		_held_by = event
		_until_repeat = _FIRST_REPEAT_SECONDS
	return command


## Returns the command that a held gamepad repeats now. Keys repeat by themselves.
func repeat(delta: float) -> Command:
	_until_repeat -= delta
	if _held not in _REPEATING or _until_repeat > 0.0:
		return Command.NONE
	_until_repeat = _REPEAT_SECONDS
	return _held


## Returns whether Godot would press the focused control for this event, or move the focus. A box
## stops such an event if it has not taken it as a command.
static func acts_on_focus(event: InputEvent) -> bool:
	var actions: Array = _LEAVING + [&"ui_accept", &"ui_select", &"ui_up", &"ui_down"]
	var acts := func(it: StringName) -> bool: return InputMap.has_action(it) and event.is_action(it)
	return actions.any(acts)


func release() -> void:
	_held = Command.NONE
	_held_by = null


func _is_same_control(event: InputEvent) -> bool:
	return _held_by != null and _held_by.is_match(event, false)


static func _presses(event: InputEvent, action: StringName) -> bool:
	if not InputMap.has_action(action) or not event.is_action_pressed(action, true):
		return false
	# A stick that rests a little off centre means nothing.
	return event is not InputEventJoypadMotion or event.get_action_strength(action) > 0.3


static func _command_of(event: InputEvent) -> Command:
	var key := event as InputEventKey
	var button := event as InputEventJoypadButton
	for command: Command in _BINDINGS:
		var binding: Array = _BINDINGS[command]
		if InputMap.has_action(binding[0]):
			if _presses(event, binding[0]):
				return command
		elif _presses(event, binding[1]):
			return command
		elif key and key.pressed and key.get_keycode_with_modifiers() == binding[2] and binding[2]:
			return command
		elif button and button.pressed and button.button_index == binding[3]:
			return command
	return Command.NONE
