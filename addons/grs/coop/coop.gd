@icon("../icons/coop.svg")
class_name GrsCoop
extends Node
## Gives each player of a networked game a talk of their own. The server decides everything.
##
## Add this node at the same path on every peer, and list each player's character in the server's
## [member GrsStory.party]. A character belongs to the peer that is its multiplayer authority. On
## any peer, the signals and methods here are for that peer's own talk, and a [GrsDialogueBox] uses
## them by itself.

## Emitted when this peer's player has come into a talk.
signal listener_entered(listener: GrsActor)
## Emitted for each line of that talk.
signal line_started(line: GrsResponse)
## Emitted when this peer's player has a choice.
signal options_offered(options: Array[GrsResponse])
## Emitted when the server has taken an option of that talk.
signal option_chosen(option: GrsResponse)
## Emitted when that talk has ended.
signal listener_left(listener: GrsActor)
## Emitted when the server has refused [method talk] or [method choose].
signal refused(reason: String)

const _Client := preload("client.gd")
const _Server := preload("server.gd")
const _StoryFinder := preload("../display/story_finder.gd")
const _GROUP: StringName = &"_grs_coops"

## The story whose talks are shared. If it is empty, the one that is in the scene is used.
@export var story: GrsStory
## If true, the server lets a player talk only to an npc within the
## [member GrsActor.nearby_radius] of that player's character.
@export var needs_reach: bool = true

## Your own test for the server to make before a player starts a talk. It is called with the
## player's [GrsActor] and the npc's, and returns whether they may talk.
var may_talk: Callable

var _finder: _StoryFinder
var _server: _Server
var _client := _Client.new(self)


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	add_to_group(_GROUP)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_READY:
			_finder = _StoryFinder.new(get_tree())
			_finder.found.connect(_attach)
			multiplayer.connected_to_server.connect(_greet)
			multiplayer.peer_disconnected.connect(_drop)
			set_process(true)
			_attach()
		NOTIFICATION_EXIT_TREE:
			_dismiss_players()
		NOTIFICATION_PROCESS when _has_story():
			_server.tick.call_deferred(get_process_delta_time())
			_client.tick(get_process_delta_time())


## Asks the server to start a talk between this peer's player and an npc, which is given by its
## name, its [GrsActor] or that actor's parent. Only the server can open a talk at another node than
## the first, with [method GrsStory.talk].
func talk(npc: Variant) -> void:
	if not _has_story():
		push_error("GRS: a GrsCoop needs a GrsStory in the scene.")
		return
	var actor: GrsActor = story.actor_of(npc)
	if actor:
		_request(&"talk", [String(get_path_to(actor))])


## Asks the server to take one of the offered options, given as its [GrsResponse] or its index.
func choose(option: Variant) -> void:
	var index: int = option if option is int else _client.options.find(option)
	_request(&"choose", [_client.serial, index])


## Asks the server to end the line that this peer is showing.
func next_line() -> void:
	_request(&"next_line", [_client.serial])


## Asks the server to end this peer's talk.
func end_talk() -> void:
	_request(&"end_talk", [])


## Holds the options' [code]timeout[/code] while the line is revealed. The server holds it for no
## longer than the line lasts.
func hold_timeout(is_held: bool) -> void:
	if _client.hold(is_held):
		_request(&"hold_timeout", [_client.serial, is_held])


## Returns this peer's listener if it is in a talk, as the array's only item.
func listeners() -> Array[GrsActor]:
	var own: Array[GrsActor] = []
	if _client.is_talking and is_instance_valid(_client.listener):
		own.append(_client.listener)
	return own


## Returns the line of this peer's talk, or null if the last one has ended.
func current_line() -> GrsResponse:
	return _client.line


## Returns the options that this peer has been offered.
func options() -> Array[GrsResponse]:
	return _client.options.duplicate()


## Returns true while this peer's talk waits for a verb.
func is_waiting() -> bool:
	return _client.is_waiting


## Returns the seconds until an option is taken for this peer, or -1 if none will be.
func time_left() -> float:
	return _client.time_left


static func _of(shared: GrsStory) -> GrsCoop:
	if shared == null or not shared.is_inside_tree():
		return null
	for coop: GrsCoop in shared.get_tree().get_nodes_in_group(_GROUP):
		if coop._has_story() and coop.story == shared:
			return coop
	return null


func _has_story() -> bool:
	return _server != null and is_instance_valid(story) and story.is_inside_tree()


## This node may outlive its level, and then takes the next level's story.
func _attach() -> void:
	if _has_story() or not is_inside_tree():
		return
	story = story if is_instance_valid(story) and story.is_inside_tree() else _finder.latest()
	if story == null or (_server != null and _server.serves(story)):
		return
	story.is_coop = true
	# A dedicated server has no box to set this, and its players read at their own pace too.
	story.waits_for_player = true
	story.tree_exiting.connect(_dismiss_players)
	_server = _Server.new(self)
	get_tree().call_group(&"_grs_dialogue_boxes", &"_attach")
	_greet.call_deferred()


func _dismiss_players() -> void:
	if _server and is_inside_tree():
		_server.dismiss_all()
		_client.leave()


func _drop(peer: int) -> void:
	if _has_story():
		_server.drop(peer)


func _is_server() -> bool:
	return not _is_connected() or multiplayer.is_server()


func _is_connected() -> bool:
	var peer: MultiplayerPeer = multiplayer.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _greet() -> void:
	_request(&"greet", [])


func _request(kind: StringName, arguments: Array) -> void:
	if not is_inside_tree() or not _has_story():
		return
	if multiplayer.multiplayer_peer == null or (_is_connected() and multiplayer.is_server()):
		_server.serve(MultiplayerPeer.TARGET_PEER_SERVER, kind, arguments)
	elif _is_connected():
		_serve.rpc_id(MultiplayerPeer.TARGET_PEER_SERVER, kind, arguments)


func _send(peer: int, kind: StringName, arguments: Array) -> void:
	if peer == MultiplayerPeer.TARGET_PEER_SERVER:
		_client.receive(kind, arguments)
	elif _is_connected() and peer in multiplayer.get_peers():
		_receive.rpc_id(peer, kind, arguments)


@rpc("any_peer", "call_remote", "reliable")
func _serve(kind: Variant, arguments: Variant) -> void:
	if _has_story() and multiplayer.is_server() and kind is StringName and arguments is Array:
		_server.serve(multiplayer.get_remote_sender_id(), kind, arguments)


# This node's authority may be any peer, so the sender is checked here.
@rpc("any_peer", "call_remote", "reliable")
func _receive(kind: Variant, arguments: Variant) -> void:
	if _has_story() and multiplayer.get_remote_sender_id() == MultiplayerPeer.TARGET_PEER_SERVER:
		_client.receive(kind, arguments)
