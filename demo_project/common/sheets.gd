extends Node
## Loads a database for as long as its scene lasts, so that the demo's scenes keep their
## rules apart.
##
## A game with one set of sheets can list it in the project setting `grs/databases` instead.

@export var database: GrsDatabase


func _enter_tree() -> void:
	GRS.load_database(database)


func _exit_tree() -> void:
	GRS.unload_database(database)
