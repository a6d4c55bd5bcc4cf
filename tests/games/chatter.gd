extends Node
## Prints two minutes of chatter. The argument after `--` is a seed, or any word for none.


func _ready():
	GRS.load_database(load("res://talk/talk.tres"))
	GRS.responded.connect(_print)
	for number in 6:
		# Varies the actors' instance ids from run to run.
		for other in randi_range(0, 20):
			add_child(Node.new())
		var actor = GrsActor.new()
		actor.actor_name = "Actor%d" % number
		actor.idle_concept = "idle"
		actor.idle_jitter = 6.0
		add_child(actor)
	var argument = OS.get_cmdline_user_args()[0]
	if argument.is_valid_int():
		GRS.set_seed(int(argument))


func _process(_delta):
	# The game's own dice, rolled once a frame, must not disturb GRS's.
	randi()
	if GRS.get_time() > 121.0:
		get_tree().quit()


func _print(response):
	if GRS.get_time() <= 120.0:
		print(GRS.get_time(), " ", response.text)
