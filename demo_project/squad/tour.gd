extends Autopilot
## Watches the squad's walk, and prints what is said.

## The screenshot to take a moment after each of these lines has started.
const PICTURES: Dictionary[String, String] = {
	"Who had the last of the soup?": "squad_walk",
	"Your packs, now!": "squad_ambush",
	"It was going cold!": "squad",
	"Copy that. Has anyone seen my soup?": "squad_radio",
}


func _ready() -> void:
	GRS.responded.connect(_on_responded)
	GRS.conversation_paused.connect(print.bind(" pauses"))
	GRS.conversation_resumed.connect(print.bind(" resumes"))
	GRS.conversation_ended.connect(print.bind(" ends").unbind(1))
	await ($Main/Walk as AnimationPlayer).animation_finished
	get_tree().quit()


func _on_responded(response: GrsResponse) -> void:
	print(response.actor.actor_name, ": ", response.text)
	if response.text in PICTURES:
		await _wait(0.3)
		await _take_screenshot(PICTURES[response.text])
