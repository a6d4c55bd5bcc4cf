extends Node
## Runs the benchmark that the command line names.


func _ready() -> void:
	var benchmark: Node = load("res://%s.gd" % OS.get_cmdline_user_args()[0]).new()
	add_child(benchmark)
	await benchmark.call("run")
	get_tree().quit()
