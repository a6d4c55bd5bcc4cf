extends SceneTree
## Writes the help of GRS's classes, which Godot's own doc tool leaves out.


func _initialize() -> void:
	var file := FileAccess.open("res://help.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(GrsDatabase._help()))
	file.close()
	quit()
