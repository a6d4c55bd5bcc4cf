extends CanvasLayer
## The autoload `Menu` offers the lessons, the rooms, saving and the language.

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
	"The shop: prices, locked goods and a companion": "res://shop/shop.tscn",
	"The parlour: chairs and cups": "res://parlour/parlour.tscn",
	"The squad: banter and an ambush": "res://squad/squad.tscn",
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
	if FileAccess.file_exists(_save_path()):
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


func _save_path() -> String:
	return "user://%s.save" % get_tree().current_scene.scene_file_path.validate_filename()


## GRS does not know where people stand, so their places go into the save as facts.
func _save() -> void:
	for person: Node2D in get_tree().get_nodes_in_group(&"saved"):
		GRS.facts.set_fact("place_of." + person.name, var_to_str(person.position))
	GRS.save_file(_save_path())
	_close()


func _load() -> void:
	_close()
	if GRS.load_file(_save_path()) == OK:
		for person: Node2D in get_tree().get_nodes_in_group(&"saved"):
			person.position = str_to_var(GRS.facts.get_fact("place_of." + person.name))
