@tool
extends "table.gd"
## Lists the rules of one query, each with its terms and the values that those terms saw.


func _init() -> void:
	super([["Rule", 3, 110], ["Test", 3, 90], ["Saw", 2, 50], ["From", 2, 60]])
	page_size = 30
	hide_folding = false
