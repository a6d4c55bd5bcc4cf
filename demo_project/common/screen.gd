class_name Screen
extends PanelContainer
## Shows a title, a text and buttons, for mouse, keyboard and gamepad. It knows nothing of GRS.

signal cancelled

@onready var _title: Label = $Rows/Title
@onready var _text: RichTextLabel = $Rows/Text
@onready var _buttons: VBoxContainer = $Rows/Buttons


func _unhandled_input(event: InputEvent) -> void:
	if not visible:
		return
	# No input reaches the room behind the screen.
	get_viewport().set_input_as_handled()
	if (
		event.is_action_pressed("ui_cancel")
		or event.is_action_pressed("journal")
		or event.is_action_pressed("menu")
	):
		cancelled.emit()


func display(title: String, bbcode: String) -> void:
	# The panel is shown before it is filled, or it could keep the size of an empty panel.
	show()
	_title.text = title
	_text.text = bbcode
	_text.visible = not bbcode.is_empty()
	clear_buttons()


func clear_buttons() -> void:
	for button: Node in _buttons.get_children():
		_buttons.remove_child(button)
		button.queue_free()


func add_button(caption: String, action: Callable) -> void:
	var button := Button.new()
	button.text = caption
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.pressed.connect(action, CONNECT_DEFERRED)
	button.mouse_entered.connect(button.grab_focus)
	_buttons.add_child(button)
	if button.get_index() == 0:
		button.grab_focus()
