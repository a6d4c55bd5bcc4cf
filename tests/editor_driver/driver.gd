@tool
extends EditorPlugin
## The base of the plugins that drive the editor. Each plugin has a `_drive` of its own.

const PATIENCE_MSEC = 30000
const TEMPLATE_SOURCES = "internationalization/locale/translations_pot_files"

var passed = 0
var files = EditorInterface.get_resource_filesystem()


func _ready():
	get_tree().root.find_children("*", "RichTextLabel", true, false).map(_keep_on_main_thread)
	get_tree().node_added.connect(_keep_on_main_thread)
	# The editor restores its layout after this signal.
	await files.sources_changed
	await _settle()
	await call(&"_drive")
	print("%d passed, 0 failed" % passed)
	get_tree().quit()


## Godot lays out help pages and its log on a worker thread, and can crash if it draws meanwhile.
func _keep_on_main_thread(node):
	if node is RichTextLabel:
		node.threaded = false


func _check(condition, what):
	if condition:
		passed += 1
	else:
		push_error("FAILED: " + what)


func _equal(found, expected):
	_check(found == expected, "expected %s, and found %s" % [expected, found])


func _has(text, part):
	_check(part in text, "no `%s` in %s" % [part, text])


func _frames(count = 3):
	for frame in count:
		await get_tree().process_frame


func _settle():
	await _frames(30)
	while files.is_scanning():
		await get_tree().process_frame


func _until(condition, what):
	var deadline = Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	_check(condition.call(), "waited in vain until " + what)


## Saves a file from outside, then returns to the editor.
func _save(path, text):
	# Godot compares file times in whole seconds.
	OS.delay_msec(1100)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	files.scan_sources()
	await _settle()


## Lists the sources in Project Settings > Localization, and presses Generate.
func _template_of(sources):
	ProjectSettings.set_setting(TEMPLATE_SOURCES, PackedStringArray(sources))
	await _settle()
	var base = EditorInterface.get_base_control()
	var tab = base.find_children("*", "LocalizationEditor", true, false)[0]
	var dialogs = tab.find_children("*", "EditorFileDialog", true, false)
	var dialog = dialogs.filter(func(it): return it.file_mode == FileDialog.FILE_MODE_SAVE_FILE)[0]
	DirAccess.remove_absolute("res://lines.pot")
	dialog.file_selected.emit("res://lines.pot")
	await _settle()
	return FileAccess.get_file_as_string("res://lines.pot")


func _grs():
	for plugin in get_parent().get_children():
		if plugin.has_method(&"_open_panel"):
			return plugin
	return null


func _key(keycode, unicode = 0):
	for is_pressed in [true, false]:
		var event = InputEventKey.new()
		event.keycode = keycode
		event.unicode = unicode
		event.pressed = is_pressed
		get_viewport().push_input(event)
	await _frames(1)


## Replaces a field's text, key by key.
func _type(field, text):
	field.grab_focus()
	field.edit()
	field.select_all()
	await _key(KEY_BACKSPACE)
	for letter in text:
		await _key(KEY_NONE, letter.unicode_at(0))
	await _frames()


func _press(button):
	_check(button.is_visible_in_tree() and not button.disabled, "%s can be pressed" % button.text)
	button.pressed.emit()
	await _frames()


func _column(table, index = 0):
	return table.get_root().get_children().map(func(item): return item.get_text(index))


func _cells(item):
	return range(item.get_tree().columns).map(item.get_text)


## Returns the first row, at any depth, that has `text` in the column `index`.
func _row(table, text, index = 0):
	var item = table.get_root()
	while item != null and item.get_text(index) != text:
		item = item.get_next_in_tree()
	return item


func _choose(table, text, index = 0):
	_row(table, text, index).select(0)
	await _frames()
