@tool
extends EditorDebuggerPlugin
## Gives each debugging session a GRS tab, and passes it what its game sends.

signal playground_wanted(debug_log: RefCounted, id: int, speaker: int)
signal rule_wanted(rule: String)

const DebuggerTab := preload("debugger_tab.gd")

## The game reads this variable as it starts, which is before any message could reach it.
const WATCH_VARIABLE: String = "GRS_DEBUGGER_WATCHES"

## The tabs, by session id.
var tabs: Dictionary[int, DebuggerTab] = {}


func _setup_session(session_id: int) -> void:
	var tab := DebuggerTab.new(get_session(session_id))
	tab.timeline.playground_wanted.connect(playground_wanted.emit)
	tab.timeline.rule_wanted.connect(rule_wanted.emit)
	tab.heard.rule_wanted.connect(rule_wanted.emit)
	tab.performers.rule_wanted.connect(rule_wanted.emit)
	tabs[session_id] = tab
	get_session(session_id).add_session_tab(tab)


func _has_capture(capture: String) -> bool:
	return capture == "grs"


func _capture(message: String, data: Array, session_id: int) -> bool:
	match message:
		"grs:hello":
			tabs[session_id].greet()
		"grs:reports":
			tabs[session_id].receive(data[0], data[1])
		_:
			return false
	return true


## Shows the tab of a game that is running, or else the first tab.
func reveal() -> void:
	var running: Array = tabs.keys().filter(
		func(session_id: int) -> bool: return get_session(session_id).is_active()
	)
	tabs[running[0] if running else 0].reveal()


## Tells the next game whether it will be watched. Call this just before the editor starts a game.
func prepare_for_run() -> void:
	for tab: DebuggerTab in tabs.values():
		tab.prepare_for_run()
		if tab.is_watching():
			OS.set_environment(WATCH_VARIABLE, "1")
	OS.unset_environment.call_deferred(WATCH_VARIABLE)


## Stops watching and forgets the tabs, which Godot frees as the plugin is removed.
func shut_down() -> void:
	for tab: DebuggerTab in tabs.values():
		tab.shut_down()
	tabs.clear()
