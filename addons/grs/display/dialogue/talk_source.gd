extends RefCounted
## One listener's talks as a dialogue box follows them, from a [GrsStory] or through its [GrsCoop].

signal opened
signal line_started(line: GrsResponse)
signal options_offered(options: Array[GrsResponse])
signal option_chosen(option: GrsResponse)
signal closed

var is_open: bool = false

var _source: Node
var _wanted: GrsActor
var _is_for_anyone: bool
var _listener: GrsActor


func _init(source: Node, listener: GrsActor) -> void:
	_source = source
	_wanted = listener
	_is_for_anyone = listener == null
	source.connect(&"listener_entered", _on_entered)
	source.connect(&"listener_left", _on_left)
	source.connect(&"line_started", _on_line)
	source.connect(&"options_offered", _on_options)
	source.connect(&"option_chosen", _on_chosen)


func is_valid() -> bool:
	return is_instance_valid(_source) and _source.is_inside_tree()


func follows(source: Node, listener: GrsActor) -> bool:
	return is_valid() and source == _source and listener == (null if _is_for_anyone else _wanted)


## Takes up a talk that began while the box was not following it.
func catch_up() -> void:
	if is_open or not is_valid():
		return
	for listener: GrsActor in _source.call(&"listeners"):
		_on_entered(listener)
	var line: GrsResponse = ask(&"current_line")
	if line:
		_on_line(line)
	if is_open:
		_on_options(ask(&"options"))


func has(response: GrsResponse) -> bool:
	return is_open and response.listener == _own_listener()


## Calls a method for this listener's talk. Returns null if there is no talk.
func ask(method: StringName, arguments: Array = []) -> Variant:
	if not is_open or not is_valid():
		return null
	return _source.callv(method, arguments + ([_own_listener()] if _source is GrsStory else []))


func _own_listener() -> GrsActor:
	return _listener if is_instance_valid(_listener) else null


func _on_entered(listener: GrsActor) -> void:
	if not is_open and (_is_for_anyone or (is_instance_valid(_wanted) and listener == _wanted)):
		is_open = true
		_listener = listener
		opened.emit()


func _on_left(listener: GrsActor) -> void:
	if is_open and listener == _own_listener():
		is_open = false
		closed.emit()


func _on_line(line: GrsResponse) -> void:
	if has(line):
		line_started.emit(line)


func _on_options(options: Array[GrsResponse]) -> void:
	if options and has(options[0]):
		options_offered.emit(options)


func _on_chosen(option: GrsResponse) -> void:
	if has(option):
		option_chosen.emit(option)
