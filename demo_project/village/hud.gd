extends CanvasLayer
## Has the nearest villager listen to what is typed, and shows the player's words and the news.

const EARSHOT: float = 240.0

@export var player: Player
@export var story: GrsStory

@onready var _screen: Screen = $Screen
@onready var _box: GrsDialogueBox = $GrsDialogueBox
@onready var _bar: Control = $Bar
@onready var _chat: LineEdit = $Bar/Row/Chat
@onready var _words: Label = $Words
@onready var _news: Label = $News


func _ready() -> void:
	_chat.text_submitted.connect(_show_words)
	story.fate_shown.connect(_tell_of_death)
	story.quest_changed.connect(_tell_of_quest)


func _process(_delta: float) -> void:
	_bar.visible = not _screen.visible and not _box.is_open()
	var listener: Node2D = player.nearest(&"listeners")
	var is_near: bool = player.position.distance_to(listener.position) <= EARSHOT
	_chat.set(&"mind", listener.get(&"mind") if is_near else null)
	_chat.placeholder_text = (
		tr("T: say something to %s") % listener.name if is_near else tr("Walk up to someone")
	)
	_words.position = player.position + Vector2(-_words.size.x / 2.0, 18.0)


func _show_words(typed: String) -> void:
	_flash(_words, typed.left(60))
	_words.reset_size()


func _tell_of_death(_npc: String, _how: String, line: GrsResponse) -> void:
	_flash(_news, line.text)


func _tell_of_quest(_quest: String, status: String, _stage: String) -> void:
	_flash(_news, tr("Quest done." if status == "done" else "The journal has a new entry."))


func _flash(label: Label, words: String) -> void:
	label.text = words
	label.visible = not words.is_empty()
	(label.get_node(^"Timer") as Timer).start()
