extends Label
## Shows the clock, the party, what the party carries, and the latest news.

## This game's word for the fact `xp`.
const EXPERIENCE: String = "grit"
const NEWS_SECONDS: float = 5.0

@export var story: GrsStory
@export var news: Label

var _news_until: float = 0.0


func _ready() -> void:
	story.fate_shown.connect(_tell_of_death)
	story.quest_changed.connect(_tell_of_quest)


func _process(_delta: float) -> void:
	var seconds: int = floori(GRS.get_time())
	var parts: PackedStringArray = ["%d:%02d" % [floori(seconds / 60.0), seconds % 60]]
	for member: Node in story.party:
		var actor: GrsActor = story.actor_of(member)
		parts.append("%s: %d %s" % [actor.actor_name, actor.facts.get_fact("xp", 0), EXPERIENCE])
	var names := PackedStringArray(
		story.items().map(func(it: Dictionary) -> String: return it.name)
	)
	text = "    ".join(parts) + "\nCarrying: " + (", ".join(names) if names else "nothing")
	news.visible = GRS.get_time() < _news_until


func _tell(words: String) -> void:
	news.text = words
	_news_until = GRS.get_time() + NEWS_SECONDS


func _tell_of_death(_npc: String, _how: String, line: GrsResponse) -> void:
	if line:
		_tell(line.text)


func _tell_of_quest(_quest: String, status: String, _stage: String) -> void:
	_tell("Quest done." if status == "done" else "The journal has a new entry.")
