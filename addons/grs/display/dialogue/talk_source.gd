extends RefCounted
## One listener's talks as a dialogue box follows them. They come from a [GrsStory], or on a client
## from its [GrsCoop].

signal opened
signal line_started(line: GrsResponse)
signal options_offered(options: Array[GrsResponse])
signal option_chosen(option: GrsResponse)
signal closed

var is_open: bool = false

var _story: GrsStory
var _coop: GrsCoop
## The one of those two that the open talk comes from.
var _source: Node
var _wanted: GrsActor
var _is_for_anyone: bool
var _listener: GrsActor


func _init(story: GrsStory, listener: GrsActor) -> void:
	_story = story
	_coop = GrsCoop._of(story)
	_source = story
	_wanted = listener
	_is_for_anyone = listener == null
	for source: Node in _sources():
		source.connect(&"listener_entered", _on_entered.bind(source))
		source.connect(&"listener_left", _on_left.bind(source))
		source.connect(&"line_started", _on_line.bind(source))
		source.connect(&"options_offered", _on_options.bind(source))
		source.connect(&"option_chosen", _on_chosen.bind(source))


## A signal that is being emitted may still reach this object after its box has let go of it.
func detach() -> void:
	is_open = false
	_story = null


func is_valid() -> bool:
	var is_in_tree := func(it: Variant) -> bool:
		return is_instance_valid(it) and it.is_inside_tree()
	return is_in_tree.call(_story) and (not is_open or is_in_tree.call(_source))


func follows(story: GrsStory, listener: GrsActor) -> bool:
	var is_same: bool = is_valid() and story == _story and GrsCoop._of(story) in _sources() + [null]
	return is_same and listener == (null if _is_for_anyone else _wanted)


## Takes up a talk that began while the box was not following it.
func catch_up() -> void:
	if is_open or not is_valid():
		return
	for source: Node in _sources():
		for listener: GrsActor in source.call(&"listeners"):
			_on_entered(listener, source)
	var line: GrsResponse = ask(&"current_line")
	if line:
		_on_line(line, _source)
	if is_open:
		_on_options(ask(&"options"), _source)


func has(response: GrsResponse) -> bool:
	return is_open and response.listener == _own_listener()


## Calls a method for this listener's talk. Returns null if there is no talk.
func ask(method: StringName, arguments: Array = []) -> Variant:
	if not is_open or not is_valid():
		return null
	return _source.callv(method, arguments + ([_own_listener()] if _source is GrsStory else []))


func _sources() -> Array:
	return [_story, _coop] if is_instance_valid(_coop) else [_story]


func _own_listener() -> GrsActor:
	return _listener if is_instance_valid(_listener) else null


## A server's story has the talks of the other peers too.
func _is_local(listener: GrsActor, source: Node) -> bool:
	if source is GrsCoop:
		return not _coop._is_server()
	if listener == null or not is_instance_valid(_coop) or not _coop._is_server():
		return true
	return listener.get_multiplayer_authority() == MultiplayerPeer.TARGET_PEER_SERVER


func _on_entered(listener: GrsActor, source: Node) -> void:
	var is_wanted: bool = _is_for_anyone or (is_instance_valid(_wanted) and listener == _wanted)
	if not is_open and is_wanted and is_valid() and _is_local(listener, source):
		is_open = true
		_source = source
		_listener = listener
		opened.emit()


func _on_left(listener: GrsActor, source: Node) -> void:
	if is_open and source == _source and listener == _own_listener():
		is_open = false
		closed.emit()


func _on_line(line: GrsResponse, source: Node) -> void:
	if has(line) and source == _source:
		line_started.emit(line)


func _on_options(options: Array[GrsResponse], source: Node) -> void:
	if options and has(options[0]) and source == _source:
		options_offered.emit(options)


func _on_chosen(option: GrsResponse, source: Node) -> void:
	if has(option) and source == _source:
		option_chosen.emit(option)
