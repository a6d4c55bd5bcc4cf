extends Node
## Saves in a browser and reloads the page, with no orderly exit that would store the files anyway.


func _ready():
	# The wait lets Godot store what it wrote as it started, and set up its sound. Godot cannot quit
	# before its sound is set up.
	await _wait()
	if JavaScriptBridge.eval("location.hash") == "#again":
		var loaded = error_string(GRS.load_file("user://slot.save"))
		print("after the reload: ", loaded, " ", GRS.facts.get_fact("coins"))
		get_tree().quit()
		return
	GRS.facts.set_fact("coins", 7)
	GRS.save_file("user://slot.save")
	await _wait()
	JavaScriptBridge.eval("location.hash = 'again'; location.reload()")


func _wait():
	var end = Time.get_ticks_msec() + 3000
	while Time.get_ticks_msec() < end:
		await get_tree().process_frame
