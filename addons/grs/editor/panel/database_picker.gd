@tool
extends MenuButton
## Chooses the databases that Browse and the Playground have loaded together.

const Look := preload("../widgets/look.gd")
const Workspace := preload("../workspace.gd")

var _workspace: Workspace
var _folders: Array = []


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	flat = false
	focus_mode = FOCUS_ALL
	theme_type_variation = &"FlatMenuButton"
	icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	tooltip_text = "The databases that are loaded together here. Their rules compete."
	Look.keep_icon(self, &"icon", &"GuiDropdown")
	get_popup().hide_on_checkable_item_selection = false
	get_popup().index_pressed.connect(_on_toggled)


func show_folders(folders: Array) -> void:
	_folders = folders
	get_popup().item_count = folders.size()
	for index: int in folders.size():
		get_popup().set_item_text(index, folders[index]["path"])
		get_popup().set_item_as_checkable(index, true)
		get_popup().set_item_checked(index, folders[index]["is_chosen"])
	var chosen: PackedStringArray = _chosen()
	if chosen.size() == folders.size():
		text = "All databases"
	else:
		text = chosen[0] if chosen.size() == 1 else "%d databases" % chosen.size()


func _chosen(toggled_index: int = -1) -> PackedStringArray:
	var chosen := PackedStringArray()
	for index: int in _folders.size():
		if _folders[index]["is_chosen"] != (index == toggled_index):
			chosen.append(_folders[index]["path"])
	return chosen


func _on_toggled(index: int) -> void:
	var chosen: PackedStringArray = _chosen(index)
	if chosen.is_empty():
		return
	# An empty list chooses every database, including any that is added later.
	_workspace.current().choose(PackedStringArray() if chosen.size() == _folders.size() else chosen)
	_workspace.changed.emit()
