extends Node
## Runs while a workbook is saved that cannot be opened at first.

const BOOK = "res://talk/game.xlsx"

var actor = GrsActor.new()


func _ready():
	add_child(actor)
	get_node("/root/GRS").load_database(load("res://talk/talk.tres"))
	print("EXPECT: res://talk was not reloaded")
	DirAccess.copy_absolute("res://One.bin", BOOK)
	FileAccess.set_unix_permissions(BOOK, 0)
	await _greet_later("locked: ")
	FileAccess.set_unix_permissions(BOOK, 0x1A4)
	await _greet_later("free: ")
	get_tree().quit()


func _greet_later(label):
	await get_tree().create_timer(1.5).timeout
	actor.said.connect(func(text): print(label, text), CONNECT_ONE_SHOT)
	actor.dispatch("hi")
	actor.stop()
