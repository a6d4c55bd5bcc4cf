@tool
extends EditorProperty
## Edits a text property, offers the sheets' names for it, and warns if its value is none of them.

const Look := preload("../widgets/look.gd")
const NameField := preload("../widgets/name_field.gd")
const Workspace := preload("../workspace.gd")

var field: NameField
var doubt: Label = Look.wrapped_label("", "doubtful")

var _workspace: Workspace
var _kind: String


func _init(workspace: Workspace, kind: String) -> void:
	_workspace = workspace
	_kind = kind
	field = NameField.new("", workspace.suggest.bind(kind))
	doubt.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	Look.fill(self, [field, doubt])
	add_focusable(field)
	field.changed.connect(_on_typed)
	field.focus_exited.connect(_check)
	field.text_submitted.connect(_check.unbind(1))
	workspace.changed.connect(_check)


func _update_property() -> void:
	var value: String = get_edited_object().get(get_edited_property())
	if field.text != value:
		field.text = value
	field.placeholder_text = _default_name()
	_check()


func _set_read_only(is_read_only: bool) -> void:
	field.editable = not is_read_only


## Returns the name that an actor takes from its parent if it has none of its own.
func _default_name() -> String:
	var actor := get_edited_object() as GrsActor
	var is_child: bool = actor != null and actor.owner != null and _kind == "speaker"
	return str(actor.get_parent().name) if is_child else ""


func _on_typed(text: String) -> void:
	emit_changed(get_edited_property(), text, &"", true)
	if doubt.visible and _warning_text().is_empty():
		_check()


func _warning_text() -> String:
	return _workspace.current().unknown_name_warning(
		field.text if field.text else field.placeholder_text, _kind
	)


func _check() -> void:
	doubt.text = _warning_text()
	doubt.visible = not doubt.text.is_empty()
	set_bottom_editor(doubt if doubt.visible else null)
