@tool
extends "table.gd"
## The rules of one query, each with its terms and what those saw.


func _init() -> void:
	super([["Rule", 3, 110], ["Test", 3, 90], ["Saw", 2, 50], ["From", 2, 60]])
	page_size = 30
	hide_folding = false
