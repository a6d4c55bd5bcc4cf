extends LineEdit
## Hands what the player types to a character's mind. The answers are in dialogue/chat.csv.

@export var mind: GrsMind


func _ready() -> void:
	text_submitted.connect(_send)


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
	else:
		mind.react("say", GRS.facts.get_fact("playername"), typed)
