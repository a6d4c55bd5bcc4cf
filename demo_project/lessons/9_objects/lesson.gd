extends Node2D

const Chair := preload("res://common/chair.tscn")


func _add_chair() -> void:
	var chair: Node2D = Chair.instantiate()
	chair.position = Vector2(randf_range(40, 480), randf_range(450, 530))
	add_child(chair)


func _clear() -> void:
	get_tree().call_group(&"furniture", &"queue_free")
