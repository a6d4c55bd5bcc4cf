@tool
extends VBoxContainer
## The GRS tab of one debugging session. The game records only while this is watching.

const Look := preload("../widgets/look.gd")
const Timeline := preload("timeline.gd")
const LiveFacts := preload("live_facts.gd")
const Heard := preload("heard.gd")
const Feelings := preload("feelings.gd")
const Performers := preload("performers.gd")

const SECONDS_BETWEEN_REFRESHES: float = 0.15
const KEEP_HELP: String = (
	"When this is off, queries are recorded only while this tab is in view.\n"
	+ "Recording makes the game's queries slower."
)

var tabs := TabBar.new()
var keeps_watching := CheckBox.new()
var timeline: Timeline
var facts: LiveFacts
var heard: Heard
var feelings: Feelings
var performers: Performers

var _session: EditorDebuggerSession
var _log: RefCounted = GrsDatabase._new_debug_log()
var _views: Array[Control] = []
var _timer := Timer.new()
## Whether a game that has GRS is listening.
var _is_linked: bool = false
var _was_open_at_run: bool = false
var _last_request := PackedByteArray()


func _init(session: EditorDebuggerSession) -> void:
	name = "GRS"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_session = session
	timeline = Timeline.new(_log)
	facts = LiveFacts.new(_log)
	heard = Heard.new(_log)
	feelings = Feelings.new(_log)
	performers = Performers.new(_log)
	_views = [timeline, facts, heard, feelings, performers]
	var strip: Control = Look.tab_strip(
		tabs, ["Timeline", "Facts", "Heard", "Feelings", "Performers"]
	)
	keeps_watching.text = "Record while hidden"
	keeps_watching.tooltip_text = KEEP_HELP
	keeps_watching.button_pressed = EditorInterface.get_editor_settings().get_project_metadata(
		"grs", "records_while_hidden", false
	)
	_timer.one_shot = true
	_timer.wait_time = SECONDS_BETWEEN_REFRESHES
	add_child(
		Look.row(
			[
				strip,
				timeline.tools,
				facts.tools,
				heard.tools,
				feelings.tools,
				performers.tools,
				keeps_watching
			]
		)
	)
	Look.fill(self, _views)
	add_child(_timer)

	_timer.timeout.connect(_refresh)
	tabs.tab_changed.connect(_on_view_changed.unbind(1))
	visibility_changed.connect(_on_view_changed, CONNECT_DEFERRED)
	keeps_watching.toggled.connect(_on_keep_toggled)
	facts.owner_changed.connect(_tell_game)
	feelings.centre_changed.connect(_tell_game)
	performers.choice_changed.connect(_tell_game)
	facts.requested.connect(_send)
	session.started.connect(_on_started)
	session.stopped.connect(_on_stopped)
	session.breaked.connect(_flush.unbind(1))
	# A running game ignores this request if it has no GRS. A game at a breakpoint would complain.
	if session.is_active() and not session.is_breaked():
		session.send_message("grs:request", [_log.greeting_request()])


func is_watching() -> bool:
	return keeps_watching.button_pressed or is_visible_in_tree()


## Keeps this tab open. Godot shows its Output as a game starts, which would end the watching.
func prepare_for_run() -> void:
	_was_open_at_run = is_visible_in_tree()
	if _was_open_at_run:
		reveal.call_deferred()


func reveal() -> void:
	var node: Node = self
	while node != null and node is not EditorDock:
		if node.get_parent() is TabContainer:
			node.call(&"show")
		node = node.get_parent()
	if node != null:
		(node as EditorDock).make_visible()


func greet() -> void:
	_is_linked = true
	_last_request.clear()
	_on_view_changed()


func receive(piece: PackedByteArray, is_last: bool) -> void:
	_log.receive(piece, is_last)
	if is_visible_in_tree() and _timer.is_stopped():
		_timer.start()


func shut_down() -> void:
	_send(_log.watch_request(false, "", "", ""))
	_is_linked = false


func _on_started() -> void:
	_log.restart()
	timeline.restart()
	if _was_open_at_run:
		_was_open_at_run = false
		reveal()


func _on_stopped() -> void:
	_is_linked = false
	_refresh()


func _on_keep_toggled(is_on: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("grs", "records_while_hidden", is_on)
	_tell_game()


func _on_view_changed() -> void:
	for index: int in _views.size():
		_views[index].visible = index == tabs.current_tab
		_views[index].get(&"tools").visible = index == tabs.current_tab
	_refresh()
	_tell_game()


func _refresh() -> void:
	if is_visible_in_tree():
		_views[tabs.current_tab].call(&"refresh", _is_linked)


func _tell_game() -> void:
	var shown: String = facts.owner_key() if facts.is_visible_in_tree() else ""
	var centre: String = feelings.centre() if feelings.is_visible_in_tree() else ""
	var performer: String = performers.chosen() if performers.is_visible_in_tree() else ""
	var request: PackedByteArray = _log.watch_request(is_watching(), shown, centre, performer)
	if request != _last_request:
		_last_request = request
		_send(request)


func _send(request: PackedByteArray) -> void:
	if _is_linked and _session.is_active():
		_session.send_message("grs:request", [request])
		_flush()


func _flush() -> void:
	if _is_linked and _session.is_breaked():
		_session.send_message("grs:request", [_log.flush_request()])
