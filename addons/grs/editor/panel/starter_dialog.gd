@tool
extends ConfirmationDialog
## Asks which starter sheets are wanted and where they should go, and writes them.

const Look := preload("../widgets/look.gd")
const Workspace := preload("../workspace.gd")

const DATABASES: String = "grs/databases"
const USUAL_FOLDER: String = "res://dialogue"

var folder := LineEdit.new()
var format := OptionButton.new()
## A box for each start, by its name.
var starts: Dictionary[String, CheckBox] = {}
var loads := CheckBox.new()
var problem: Label = Look.wrapped_label("", "bad")

var _workspace: Workspace


func _init(workspace: Workspace) -> void:
	_workspace = workspace
	title = "Create Starter Sheets"
	ok_button_text = "Create"
	dialog_hide_on_ok = false
	folder.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	folder.text_changed.connect(problem.hide.unbind(1))
	format.add_item("One workbook (.xlsx), with help on each column")
	format.add_item("CSV files, which merge well in version control")
	loads.text = "Load them when the game starts"
	loads.tooltip_text = "Lists their database in the project setting %s." % DATABASES
	problem.custom_minimum_size.x = Look.px(440)
	var form := GridContainer.new()
	form.columns = 2
	Look.fill(form, [Look.label("Folder"), folder, Look.label("Format"), format])
	for start: Array in workspace.studio.starts():
		var box := CheckBox.new()
		box.text = start[1]
		box.button_pressed = true
		box.toggled.connect(problem.hide.unbind(1))
		Look.fill(form, [Look.label("Start with" if starts.is_empty() else ""), box])
		starts[start[0]] = box
	Look.fill(form, [Look.label("In the game"), loads])
	add_child(Look.column([form, problem]))
	register_text_enter(folder)
	confirmed.connect(_create)


func offer() -> void:
	folder.text = USUAL_FOLDER
	var number: int = 1
	while not GrsDatabase._stamp(folder.text).is_empty():
		number += 1
		folder.text = "%s_%d" % [USUAL_FOLDER, number]
	# The example's rules would replace those of the same names in a game that is under way.
	loads.button_pressed = _workspace.current().overview()["folders"].is_empty()
	problem.hide()
	reset_size()
	popup_centered()
	folder.grab_focus()
	folder.select("res://".length())
	folder.caret_column = folder.text.length()


func _create() -> void:
	var typed: String = folder.text.strip_edges()
	var path: String = ProjectSettings.localize_path(typed).simplify_path()
	problem.text = _path_problem(path) if not typed.is_empty() else "Name a folder."
	var is_ticked: Callable = func(start: String) -> bool: return starts[start].button_pressed
	var ticked := PackedStringArray(starts.keys().filter(is_ticked))
	if problem.text.is_empty() and ticked.is_empty():
		problem.text = "Tick at least one start."
	if problem.text.is_empty():
		problem.text = _workspace.studio.write_starter(path, ticked, format.selected == 0)
	problem.visible = not problem.text.is_empty()
	if problem.visible:
		return
	if loads.button_pressed:
		_list(GrsDatabase._database_path(path))
	hide()
	EditorInterface.get_resource_filesystem().scan()


func _path_problem(path: String) -> String:
	var parts: PackedStringArray = path.trim_prefix("res://").split("/", false)
	if not path.begins_with("res://") or ".." in parts:
		return "The folder must be inside the project, as res://dialogue is."
	var reached: String = "res://"
	for part: String in parts:
		reached = reached.path_join(part)
		if not part.is_valid_filename():
			return "A folder's name cannot hold any of : \\ ? * \" | % < >"
		if part.begins_with(".") or FileAccess.file_exists(reached.path_join(".gdignore")):
			return "Godot ignores %s. Choose another folder." % reached
	return ""


func _list(database: String) -> void:
	var listed: PackedStringArray = GrsDatabase._listed_paths(
		ProjectSettings.get_setting(DATABASES)
	)
	if database not in listed:
		listed.append(database)
		ProjectSettings.set_setting(DATABASES, listed)
		ProjectSettings.save()
