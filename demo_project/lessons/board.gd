extends Control
## Shows a lesson's idea, its sheets and its script, and marks the row of the rule that has fired.

const HEADING := Color("f2b866")
const FAINT := Color("93a4c0")
const MARK := Color("3d5a4f")

@export var title: String
@export_multiline var idea: String

@onready var _page: RichTextLabel = $Panel/Page
@onready var _folder: String = owner.scene_file_path.get_base_dir()


func _ready() -> void:
	($Title as Label).text = title
	($Idea as Label).text = idea
	GRS.responded.connect(func(it: GrsResponse) -> void: _show(it.rule))
	_show("")


func _show(fired: String) -> void:
	_page.clear()
	for file: String in DirAccess.get_files_at(_folder):
		if file.ends_with(".csv"):
			_add_heading(file)
			_add_sheet(FileAccess.open(_folder.path_join(file), FileAccess.READ), fired)
	_add_heading("lesson.gd")
	_page.push_mono()
	_page.add_text((owner.get_script() as Script).source_code.replace("\n\n\n", "\n\n"))
	_page.pop()


func _add_heading(file: String) -> void:
	_page.push_color(HEADING)
	_page.add_text(file + "\n")
	_page.pop()


func _add_sheet(sheet: FileAccess, fired: String) -> void:
	var header: PackedStringArray = sheet.get_csv_line()
	var rule: String = ""
	_page.push_table(header.size())
	_add_row(header, FAINT, false)
	while sheet.get_position() < sheet.get_length():
		var cells: PackedStringArray = sheet.get_csv_line()
		rule = cells[0] if cells[0] else rule
		_add_row(cells, Color.WHITE, rule == fired)
	_page.pop()
	_page.add_text("\n\n")


func _add_row(cells: PackedStringArray, colour: Color, is_marked: bool) -> void:
	var ground: Color = MARK if is_marked else Color(1, 1, 1, 0.04)
	for cell: String in cells:
		_page.push_cell()
		_page.set_cell_padding(Rect2(7, 2, 7, 2))
		_page.set_cell_row_background_color(ground, ground)
		_page.push_color(colour)
		_page.add_text(cell)
		_page.pop()
		_page.pop()
