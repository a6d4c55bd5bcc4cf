@tool
extends EditorPlugin
## Adds the GRS autoload, keeps each folder of sheets compiled, and joins in exports and
## translation templates.

const SheetImporter := preload("sheet_importer.gd")
const CsvRouter := preload("csv_router.gd")
const DatabaseKeeper := preload("database_keeper.gd")
const Exporter := preload("exporter.gd")
const TranslationParser := preload("translation_parser.gd")

const AUTOLOAD_NAME: String = "GRS"
const AUTOLOAD_PATH: String = "res://addons/grs/grs.gd"

var _importer: SheetImporter
var _keeper: DatabaseKeeper
var _exporter: Exporter
var _translation_parser := TranslationParser.new()
var _is_syncing: bool = false


func _enable_plugin() -> void:
	_add_autoload()


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD_NAME)
	ProjectSettings.save()


func _enter_tree() -> void:
	GrsDatabase._declare_settings()
	_importer = SheetImporter.new()
	add_import_plugin(_importer)
	_keeper = DatabaseKeeper.new()
	_exporter = Exporter.new()
	_exporter.keeper = _keeper
	add_export_plugin(_exporter)
	add_translation_parser_plugin(_translation_parser)
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimporting.connect(CsvRouter.leave_others_to_godot)
	files.resources_reimported.connect(_on_reimported)
	files.filesystem_changed.connect(_sync)
	# Comes whenever the editor regains the focus. Nothing else tells of a changed workbook.
	files.sources_changed.connect(_on_sources_scanned)
	_sync.call_deferred()


func _exit_tree() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	files.resources_reimporting.disconnect(CsvRouter.leave_others_to_godot)
	files.resources_reimported.disconnect(_on_reimported)
	files.filesystem_changed.disconnect(_sync)
	files.sources_changed.disconnect(_on_sources_scanned)
	remove_import_plugin(_importer)
	remove_export_plugin(_exporter)
	remove_translation_parser_plugin(_translation_parser)


# Runs as the game is started, which may be before the editor has noticed an edit.
func _build() -> bool:
	_sync()
	return true


func _add_autoload() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD_NAME):
		add_autoload_singleton(AUTOLOAD_NAME, AUTOLOAD_PATH)
		ProjectSettings.save()


func _on_reimported(paths: PackedStringArray) -> void:
	_keeper.mark_changed(paths)
	_sync()


func _on_sources_scanned(_have_changed: bool) -> void:
	_sync.call_deferred()


func _sync() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	if _is_syncing or not is_inside_tree() or files.is_scanning():
		return
	_is_syncing = true
	# A plugin that was switched on by editing project.godot never sees `_enable_plugin`.
	_add_autoload()
	_keeper.sync(files)
	_is_syncing = false
