extends Speaker
## A villager, whom the player can talk to and type at.

@onready var mind: GrsMind = $GrsActor/GrsMind
@onready var _story: GrsStory = $"../GrsStory"
@onready var _bubble: Node2D = $Bubble


func _ready() -> void:
	super()
	mind.mood_changed.connect(show_mood)
	show_mood(mind.mood, mind.face)


## Hides the bubble during a talk, since the talk's lines are already on the screen.
func _process(_delta: float) -> void:
	_bubble.visible = _story.talking_to() != actor


func use() -> void:
	_story.talk(self)
