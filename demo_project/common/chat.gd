extends LineEdit
## Hands what the player types to a character's mind. The answers are in the sheets.

## The mind that gets the text, or null while nobody is listening.
@export var mind: GrsMind


func _ready() -> void:
	text_submitted.connect(_send)
	editing_toggled.connect(_on_editing_toggled)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("chat"):
		grab_focus()
		edit()
		accept_event()


func _send(typed: String) -> void:
	clear()
	if typed.is_empty():
		unedit()
		release_focus()
	elif mind:
		mind.react("say", "Sam", typed)


func _on_editing_toggled(is_on: bool) -> void:
	if not is_on:
		release_focus()
