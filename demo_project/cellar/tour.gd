extends Autopilot
## Plays the cellar, and prints what its screens show.

@onready var _story: GrsStory = $Main/GrsStory
@onready var _status: Label = $Main/Hud/Status


func _ready() -> void:
	_story.fate_shown.connect(_print_death)
	_story.body_laid.connect(_print_body)
	await _report()
	await _visit(Vector2(330, 310))
	await _take_screenshot("chest")
	await _pick(["Take Nettle", "Take Boat", "Take Sling", "Close"])
	await _visit(Vector2(560, 320))
	await _pick(["What can", "…"])
	await _open_journal()
	await _pick(["Use Nettle", "Close"])
	await _use_menu(["Save"])
	await _visit(Vector2(740, 400))
	await _pick(["Take Sluice", "Take Porter", "Close"])
	var time: float = GRS.get_time()
	await _wait(3.0)
	print("The clock has moved by %.1f s." % (GRS.get_time() - time))
	await _take_screenshot("note")
	await _pick(["Put it away"])
	await _visit(Vector2(1050, 440))
	await _take_screenshot("story")
	await _pick(["Push him", "…"])
	await _visit(Vector2(1000, 300))
	await _pick(["Unlock", "…"])
	await _wait(2.0)
	await _open_journal()
	await _take_screenshot("journal")
	await _pick(["Close"])
	await _use_menu(["Load"])
	await _visit(Vector2(1050, 440))
	await _pick(["Take his flame", "…"])
	await _come_back()
	get_tree().quit()


## Leaves the cellar and returns, as the stairs do, but keeps the scenes under this node.
func _come_back() -> void:
	$Main.free()
	for scene: String in ["res://yard/yard.tscn", "res://cellar/cellar.tscn"]:
		var main: Node = (load(scene) as PackedScene).instantiate()
		add_child(main)
		if main.has_node(^"GrsStory"):
			(main.get_node(^"GrsStory") as GrsStory).body_laid.connect(_print_body)
			_status = main.get_node(^"Hud/Status")
			await _report()
		await _wait(1.0)
		main.free()


func _report_room() -> void:
	print(_status.text.substr(_status.text.find("Sam")).replace("\n", "    "))


func _print_death(npc: String, how: String, line: GrsResponse) -> void:
	print("%s is %s: %s" % [npc, how, line.text])


func _print_body(npc: String, spot: Vector2, _facing: Vector2) -> void:
	print("The body of %s lies at %s." % [npc, spot])
