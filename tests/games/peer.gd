extends Node
## One end of a game on loopback. The server writes its port to a file, where the client finds it.

const PORT_FILE = "res://port.txt"

var em = GrsActor.new()


func _ready():
	GRS.load_database(load("res://talk/talk.tres"))
	em.actor_name = "Em"
	add_child(em)
	em.responded.connect(func(it): print("%s %s: %s" % [it.rule, it.type, it.text]))
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	if "server" in OS.get_cmdline_user_args():
		peer.create_server(0)
		multiplayer.multiplayer_peer = peer
		FileAccess.open(PORT_FILE, FileAccess.WRITE).store_line(str(peer.host.get_local_port()))
		_serve()
	else:
		TranslationServer.add_translation(load("res://fr.po"))
		TranslationServer.set_locale("fr")
		while not (FileAccess.file_exists(PORT_FILE) and _port_text().ends_with("\n")):
			await get_tree().process_frame
		peer.create_client("127.0.0.1", int(_port_text()))
		multiplayer.multiplayer_peer = peer


func _port_text():
	return FileAccess.get_file_as_string(PORT_FILE)


func _serve():
	await multiplayer.peer_connected
	GRS.responded.connect(func(response): _play.rpc(response.to_dictionary()))
	em.dispatch("hello", {"name": "Sam"})
	em.finish()
	GRS.advance(0.0)
	_play.rpc({"rule": "Hello", "audio": "res://secret.wav"})
	_leave.rpc()
	await multiplayer.peer_disconnected
	print("memory: ", em.facts.to_dictionary())
	get_tree().quit()


@rpc("authority", "reliable")
func _play(data):
	if not data.has("id"):
		print("EXPECT: play_remote() refused")
	em.play_remote(data)


@rpc("authority", "reliable")
func _leave():
	print("memory: ", em.facts.to_dictionary())
	multiplayer.multiplayer_peer.disconnect_peer(1)
	await multiplayer.server_disconnected
	get_tree().quit()
