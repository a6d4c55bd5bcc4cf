extends RefCounted
## One player's side of a [GrsCoop]: what the server has told it of its talk. The server's own
## player has one too.

var is_talking: bool = false
var listener: GrsActor
var serial: int = 0
var line: GrsResponse
var options: Array[GrsResponse] = []
var is_waiting: bool = false
var time_left: float = -1.0

var _coop: GrsCoop
## The connection through which the talk has come, or null on the server.
var _connection: MultiplayerPeer
var _is_held: bool = false
## Whether this peer plays the line itself, and so must end it.
var _is_playing: bool = false


func _init(coop: GrsCoop) -> void:
	_coop = coop


func receive(kind: StringName, arguments: Array) -> void:
	match kind:
		&"entered":
			_enter(_actor_at(arguments[0]))
		&"refused":
			_coop.refused.emit(arguments[0])
		_ when not is_talking or not is_instance_valid(listener):
			leave()
		&"line":
			_start_line(arguments[0], arguments[1])
		&"options":
			_offer(arguments[0], arguments[1])
		&"chosen":
			serial = arguments[0]
			_withdraw()
			var option: GrsResponse = _unpacked(arguments[1], true)
			if option:
				_coop.option_chosen.emit(option)
		&"state":
			is_waiting = arguments[1]
			if not arguments[0]:
				_end_line()
		&"left":
			leave()


func leave() -> void:
	if is_talking:
		is_talking = false
		_connection = null
		is_waiting = false
		_withdraw()
		_end_line()
		_coop.listener_left.emit(listener if is_instance_valid(listener) else null)


## Holds this peer's own countdown, and returns whether the server must be told.
func hold(is_held: bool) -> bool:
	var has_changed: bool = time_left >= 0.0 and is_held != _is_held
	_is_held = is_held
	return has_changed


## The countdown is only for show, since the server takes the option.
func tick(delta: float) -> void:
	# Godot emits no signal if the game drops its connection by replacing the peer.
	if (
		_connection
		and (_connection != _coop.multiplayer.multiplayer_peer or not _coop._is_connected())
	):
		leave()
	if time_left > 0.0 and not _is_held and _coop.story.can_process():
		time_left = maxf(time_left - delta, 0.0)


func _actor_at(path: String) -> GrsActor:
	return _coop.get_node_or_null(path) as GrsActor if path else null


func _enter(own: GrsActor) -> void:
	leave()
	if own == null:
		push_error("GRS: the server has started a talk for a character that this peer lacks.")
		_coop.end_talk()
		return
	is_talking = true
	_connection = null if _coop._is_server() else _coop.multiplayer.multiplayer_peer
	listener = own
	_coop.listener_entered.emit(own)


func _unpacked(packed: Variant, is_option: bool) -> GrsResponse:
	if packed is GrsResponse:
		return packed
	var made: GrsResponse = _coop.story._unpack(
		packed[1], _actor_at(packed[0]), listener, is_option
	)
	if made == null:
		push_error("GRS: this peer lacks a line of its talk. Has it the server's sheets?")
		_coop.end_talk()
	return made


func _start_line(number: int, packed: Variant) -> void:
	serial = number
	_withdraw()
	_end_line()
	line = _unpacked(packed, false)
	_is_playing = packed is not GrsResponse
	if line:
		_coop.line_started.emit(line)


func _offer(number: int, packed: Array) -> void:
	serial = number
	_withdraw()
	options.assign(packed.map(_unpacked.bind(true)))
	if null in options:
		options = []
		return
	for option: GrsResponse in options:
		time_left = option.timeout if option.timeout > 0.0 else time_left
	_coop.options_offered.emit(options.duplicate())


func _withdraw() -> void:
	options = []
	time_left = -1.0
	_is_held = false


func _end_line() -> void:
	var ended: GrsResponse = line
	line = null
	if ended and _is_playing and _coop._has_story():
		_coop.story._end_unpacked(ended)
