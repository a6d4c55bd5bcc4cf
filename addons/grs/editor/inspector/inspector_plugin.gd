@tool
extends EditorInspectorPlugin
## Offers the sheets' names for the properties that take one, and sums up a database.

signal database_wanted(folder: String)

const Workspace := preload("../workspace.gd")
const NameProperty := preload("name_property.gd")
const DatabaseSummary := preload("database_summary.gd")

## The kind of name that each property takes.
const KINDS: Dictionary[String, String] = {
	"GrsActor.actor_name": "speaker",
	"GrsActor.idle_concept": "concept",
	"GrsQuery.concept": "concept",
}

var _workspace: Workspace


func _init(workspace: Workspace) -> void:
	_workspace = workspace


## Rebuilds the inspector, which otherwise keeps what it shows when a plugin comes or goes.
func redraw() -> void:
	var shown: Object = EditorInterface.get_inspector().get_edited_object()
	if _can_handle(shown):
		shown.notify_property_list_changed()


func _can_handle(object: Object) -> bool:
	return object is GrsActor or object is GrsQuery or object is GrsDatabase


func _parse_begin(object: Object) -> void:
	if object is GrsDatabase:
		var summary := DatabaseSummary.new(_workspace, object)
		summary.opened.connect(database_wanted.emit)
		add_custom_control(summary)


func _parse_property(
	object: Object,
	_type: Variant.Type,
	name: String,
	_hint: PropertyHint,
	_hint_string: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	var kind: String = KINDS.get("%s.%s" % [object.get_class(), name], "")
	if not kind.is_empty():
		add_property_editor(name, NameProperty.new(_workspace, kind))
	return not kind.is_empty()
