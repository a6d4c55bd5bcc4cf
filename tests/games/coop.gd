extends Node
## One end of a co-op game on loopback. Each player talks to Em through a dialogue box, and the
## client also asks for what it has not been offered.

signal line_printed

const PORT_FILE = "res://port.txt"

var story = GrsStory.new()
var coop = GrsCoop.new()
var box = GrsDialogueBox.new()


func _ready():
	GRS.load_database(load("res://talk/talk.tres"))
	for actor_name in ["Sam", "Kim", "Em", "Far"]:
		var body = Node2D.new()
		var actor = GrsActor.new()
		body.name = actor_name
		body.position.x = 100000.0 if actor_name == "Far" else 0.0
		actor.name = "Actor"
		body.add_child(actor)
		add_child(body)
	story.party = [$Sam/Actor, $Kim/Actor]
	coop.name = "Coop"
	box.characters_per_second = 0.0
	for node in [story, coop, box]:
		add_child(node)
	box.line_revealed.connect(_print_line)
	coop.options_offered.connect(func(all): print(" | ".join(all.map(func(it): return it.text))))
	coop.refused.connect(func(why): print("refused: ", why))
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	if "server" in OS.get_cmdline_user_args():
		peer.create_server(0)
		multiplayer.multiplayer_peer = peer
		FileAccess.open(PORT_FILE, FileAccess.WRITE).store_line(str(peer.host.get_local_port()))
		_host()
	else:
		TranslationServer.add_translation(load("res://fr.po"))
		TranslationServer.set_locale("fr")
		await _until(func(): return FileAccess.file_exists(PORT_FILE) and "\n" in _port_text())
		peer.create_client("127.0.0.1", int(_port_text()))
		multiplayer.multiplayer_peer = peer
		_join()


## A line and its options are two messages, which may reach the client in different frames.
func _print_line(line):
	await _until(func(): return not coop.options().is_empty())
	print("%s: %s" % [line.actor.actor_name, line.text])
	line_printed.emit()


func _port_text():
	return FileAccess.get_file_as_string(PORT_FILE)


func _until(condition):
	while not condition.call():
		await get_tree().process_frame


func _press_enter():
	await get_tree().create_timer(0.4).timeout
	var event = InputEventKey.new()
	event.keycode = KEY_ENTER
	event.pressed = true
	get_viewport().push_input(event)


func _host():
	coop.talk("Em")
	$Kim.set_multiplayer_authority(await multiplayer.peer_connected)
	await multiplayer.peer_disconnected
	await get_tree().create_timer(0.2).timeout
	print("talking: ", story.listeners().map(func(it): return it.actor_name))
	await _press_enter()
	await line_printed
	for player in [$Sam/Actor, $Kim/Actor]:
		print(player.actor_name, " ", player.facts.to_dictionary())
	get_tree().quit()


@rpc("any_peer", "reliable")
func _replace_story():
	var party = story.party
	story.free()
	story = GrsStory.new()
	story.party = party
	add_child(story)


func _join():
	await multiplayer.connected_to_server
	coop.talk("Far")
	await coop.refused
	coop.talk("Em")
	await coop.options_offered
	await line_printed
	var serial = coop._client.serial
	for arguments in [[], [serial], [serial, "0"], [serial - 1, 0], [serial + 1, 0], null]:
		coop._serve.rpc_id(1, &"choose", arguments)
	for index in [1, 3, -1]:
		coop.choose(index)
		await coop.refused
	await _press_enter()
	await line_printed
	coop._serve.rpc_id(1, &"choose", [serial, 0])
	coop.choose(9)
	await coop.refused
	_replace_story.rpc_id(1)
	await box.closed
	coop.talk("Em")
	await line_printed
	print("here: ", $Kim/Actor.facts.to_dictionary())
	var connection = multiplayer.multiplayer_peer
	multiplayer.multiplayer_peer = null
	connection.close()
	await box.closed
	get_tree().quit()
