extends RefCounted
## The server's side of a [GrsCoop]. It tells each peer of its own talk, and trusts nothing that a
## peer asks.

## The types of each request's arguments.
const _REQUESTS: Dictionary[StringName, Array] = {
	&"greet": [],
	&"talk": [TYPE_STRING],
	&"choose": [TYPE_INT, TYPE_INT],
	&"next_line": [TYPE_INT],
	&"hold_timeout": [TYPE_INT, TYPE_BOOL],
	&"end_talk": [],
}
const _LONGEST_PATH: int = 1024
const _SLACK_SECONDS: float = 1.0

var _coop: GrsCoop
var _story: GrsStory
var _seats: Dictionary[int, Seat] = {}
## Numbers each line and each offer, so that a late answer to one cannot answer the next.
var _serial: int = 0


## What one peer has been told of its talk.
class Seat:
	var listener: GrsActor
	var serial: int = 0
	var options: Array[GrsResponse] = []
	var state: Array[bool] = [false, false]
	## How much longer the peer may hold the timeout.
	var hold_left: float = 0.0
	var is_holding: bool = false


func _init(coop: GrsCoop) -> void:
	_coop = coop
	_story = coop.story
	_story.listener_entered.connect(_on_entered)
	_story.line_started.connect(_on_line)
	_story.options_offered.connect(_on_options)
	_story.option_chosen.connect(_on_chosen)
	_story.listener_left.connect(_on_left)


func serve(peer: int, kind: StringName, arguments: Array) -> void:
	var types: Array = arguments.map(func(it: Variant) -> int: return typeof(it))
	if _REQUESTS.get(kind) != types:
		return
	var seat: Seat = _seats.get(peer)
	if kind == &"greet":
		_seats.erase(peer)
		_catch_up(peer)
	elif kind == &"talk":
		_start(peer, arguments[0])
	elif seat == null or not is_instance_valid(seat.listener):
		_coop._send(peer, &"left", [])
	elif kind == &"end_talk":
		_story.end_talk(seat.listener)
	elif arguments[0] != seat.serial:
		return
	elif kind == &"choose":
		_choose(peer, seat, arguments[1])
	elif kind == &"next_line":
		_story.next_line(seat.listener)
	else:
		seat.is_holding = arguments[1] and seat.hold_left > 0.0
		_story.hold_timeout(seat.is_holding, seat.listener)


func serves(story: GrsStory) -> bool:
	return is_instance_valid(_story) and _story == story


## Tells every peer that its talk is over, as the story or the [GrsCoop] leaves the tree.
func dismiss_all() -> void:
	for peer: int in _seats.keys():
		_seats.erase(peer)
		_coop._send(peer, &"left", [])


## Ends the talk of a peer that has gone.
func drop(peer: int) -> void:
	var seat: Seat = _seats.get(peer)
	_seats.erase(peer)
	if seat and is_instance_valid(seat.listener):
		_story.end_talk(seat.listener)


func tick(delta: float) -> void:
	for peer: int in _seats.keys() if is_instance_valid(_story) else []:
		var seat: Seat = _seats.get(peer)
		if seat == null or not is_instance_valid(seat.listener):
			continue
		seat.hold_left -= delta
		if seat.is_holding and seat.hold_left <= 0.0:
			seat.is_holding = false
			_story.hold_timeout(false, seat.listener)
		var has_line: bool = _story.current_line(seat.listener) != null
		var state: Array[bool] = [has_line, _story.is_waiting(seat.listener)]
		if state != seat.state:
			seat.state = state
			_coop._send(peer, &"state", state)


func _player_of(peer: int) -> GrsActor:
	for member: Variant in _story.party:
		var actor: GrsActor = _story.actor_of(member) if is_instance_valid(member) else null
		if actor and actor.get_multiplayer_authority() == peer:
			return actor
	return null


func _start(peer: int, path: String) -> void:
	var player: GrsActor = _player_of(peer)
	# A talk may have outlived the story node that the peer knew it from.
	if peer not in _seats and player in _story.listeners():
		_catch_up(peer)
		return
	var npc: GrsActor = null
	if not path.is_empty() and path.length() <= _LONGEST_PATH and ":" not in path:
		npc = _coop.get_node_or_null(path) as GrsActor
	var reason: String = ""
	if player == null:
		reason = "no member of the party has this peer as its multiplayer authority."
	elif npc == null:
		reason = "the server has no such actor."
	elif _coop.needs_reach and not _story._is_within_reach(npc, player):
		reason = "the npc is out of reach."
	elif _coop.may_talk.is_valid() and not _coop.may_talk.call(player, npc):
		reason = "the game does not allow it."
	elif not _story.can_talk(npc, "", player) or not _story.talk(npc, "", player):
		reason = _story.refusal
	if reason:
		_coop._send(peer, &"refused", [reason])


func _choose(peer: int, seat: Seat, index: int) -> void:
	if index < 0 or index >= seat.options.size() or seat.options[index].is_locked:
		_coop._send(peer, &"refused", ["that option was not offered."])
	elif not _story.choose(seat.options[index], seat.listener):
		_coop._send(peer, &"refused", [_story.refusal])


func _catch_up(peer: int) -> void:
	for listener: GrsActor in _story.listeners():
		if listener and listener.get_multiplayer_authority() == peer and peer not in _seats:
			_on_entered(listener)
			if _story.current_line(listener):
				_on_line(_story.current_line(listener))
			_on_options(_story.options(listener))


## Returns the peer that is shown this listener's talk, or 0.
func _peer_of(listener: GrsActor) -> int:
	for peer: int in _seats:
		var own: Variant = _seats[peer].listener
		if (own if is_instance_valid(own) else null) == listener:
			return peer
	return 0


func _path_of(actor: GrsActor) -> String:
	return String(_coop.get_path_to(actor)) if actor and actor.is_inside_tree() else ""


## The server's own player gets the very responses, and others get what makes them again.
func _packed(response: GrsResponse, peer: int) -> Variant:
	var is_own: bool = peer == MultiplayerPeer.TARGET_PEER_SERVER
	return response if is_own else [_path_of(response.actor), GrsStory._pack(response)]


func _next_serial(peer: int) -> int:
	_serial += 1
	_seats[peer].serial = _serial
	return _serial


func _on_entered(listener: GrsActor) -> void:
	var peer: int = listener.get_multiplayer_authority() if listener else 0
	if peer != 0 and peer not in _seats and _coop.is_inside_tree() and _coop._is_server():
		_seats[peer] = Seat.new()
		_seats[peer].listener = listener
		_coop._send(peer, &"entered", [_path_of(listener)])


func _on_line(line: GrsResponse) -> void:
	var peer: int = _peer_of(line.listener)
	if peer != 0:
		_seats[peer].options = []
		_seats[peer].state[0] = true
		_seats[peer].hold_left = maxf(line.duration, line.text.length() * 0.1) + _SLACK_SECONDS
		_coop._send(peer, &"line", [_next_serial(peer), _packed(line, peer)])


func _on_options(options: Array[GrsResponse]) -> void:
	var peer: int = _peer_of(options[0].listener) if options else 0
	if peer != 0:
		_seats[peer].options = options
		var packed: Array = options.map(_packed.bind(peer))
		_coop._send(peer, &"options", [_next_serial(peer), packed])


func _on_chosen(option: GrsResponse) -> void:
	var peer: int = _peer_of(option.listener)
	if peer != 0:
		_seats[peer].options = []
		_coop._send(peer, &"chosen", [_next_serial(peer), _packed(option, peer)])


func _on_left(listener: GrsActor) -> void:
	var peer: int = _peer_of(listener)
	if peer != 0:
		_seats.erase(peer)
		_coop._send(peer, &"left", [])
