extends CanvasLayer
## The autoload `Menu`: lessons, rooms, saves and the language.

const VILLAGE: String = "res://village/village.tscn"
const LESSONS: Dictionary[String, String] = {
	"1. A bark": "1_bark",
	"2. The most specific rule wins": "2_criteria",
	"3. Variety and memory": "3_memory",
	"4. Replies": "4_replies",
	"5. Interruptions": "5_priorities",
	"6. Typed text": "6_typing",
	"7. Gossip": "7_gossip",
	"8. A talk with choices": "8_choices",
	"9. Objects offer behaviours": "9_objects",
}
const ROOMS: Dictionary[String, String] = {
	"The yard: barks, typed text and gossip": "res://yard/yard.tscn",
	"The cellar: talks, deaths and a quest": "res://cellar/cellar.tscn",
	"The parlour: chairs and cups": "res://parlour/parlour.tscn",
}

var _was_paused: bool = false

@onready var screen: Screen = $Screen


func _ready() -> void:
	screen.cancelled.connect(_close)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("menu"):
		open()


func open() -> void:
	if not screen.visible:
		_was_paused = get_tree().paused
	get_tree().paused = true
	screen.display("Menu", "")
	screen.add_button("Go on", _close)
	screen.add_button("Lessons", _show_lessons)
	screen.add_button("Rooms from the manual", _show_rooms)
	screen.add_button("The village, from the start", _enter.bind(VILLAGE))
	screen.add_button("Save", _save)
	if FileAccess.file_exists(_save_file()):
		screen.add_button("Load", _load)
	var is_german: bool = TranslationServer.get_locale().begins_with("de")
	screen.add_button(
		"English" if is_german else "Deutsch", _speak.bind("en" if is_german else "de")
	)


func _close() -> void:
	screen.hide()
	get_tree().paused = _was_paused


func _show_lessons() -> void:
	screen.display("Lessons", "")
	for title: String in LESSONS:
		screen.add_button(title, _enter.bind("res://lessons/%s/lesson.tscn" % LESSONS[title]))


func _show_rooms() -> void:
	screen.display("Rooms from the manual", "")
	for title: String in ROOMS:
		screen.add_button(title, _enter.bind(ROOMS[title]))


func _enter(scene: String) -> void:
	screen.hide()
	get_tree().paused = false
	get_tree().unload_current_scene()
	GRS.reset()
	get_tree().change_scene_to_file(scene)


func _speak(locale: String) -> void:
	TranslationServer.set_locale(locale)
	_close()


func _save_file() -> String:
	return "user://%s.json" % get_tree().current_scene.scene_file_path.validate_filename()


## GRS saves all but where people stand.
func _save() -> void:
	var places: Dictionary[String, String] = {}
	for person: Node2D in get_tree().get_nodes_in_group(&"saved"):
		places[person.name] = var_to_str(person.position)
	var save: String = JSON.stringify({"grs": GRS.save_state(), "places": places})
	FileAccess.open(_save_file(), FileAccess.WRITE).store_string(save)
	_close()


func _load() -> void:
	_close()
	var save: Variant = JSON.parse_string(FileAccess.get_file_as_string(_save_file()))
	if save is Dictionary and GRS.load_state(save.get("grs")) == OK:
		for person: Node2D in get_tree().get_nodes_in_group(&"saved"):
			person.position = str_to_var(save.places[person.name])
