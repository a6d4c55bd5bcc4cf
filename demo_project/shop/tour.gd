extends Autopilot
## Haggles and buys in the shop, with a save in the middle of the talk.


func _ready() -> void:
	await _visit(Vector2(390, 400))
	await _pick(["…", "…", "…"])
	await _take_screenshot("shop")
	await _pick(["That lantern", "…"])
	await _wait(1.5)
	await _take_screenshot("haggle")
	await _wait(3.0)
	await _report()
	await _pick(["…", "(Ask Lise", "…"])
	GRS.load_state(GRS.save_state())
	await _report()
	await _pick(["…", "A lantern", "…", "…", "…", "A map", "…", "Goodbye"])
	await _open_journal()
	get_tree().quit()
