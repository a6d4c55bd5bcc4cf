@tool
extends "driver.gd"
## Saves a workbook that cannot be opened at first, and one whose database cannot be written.

const BOOK = "res://talk/game.xlsx"
const DATABASE = "res://talk/talk.tres"
const READ_AND_WRITE = 0x1A4
const READ_ONLY = 0x124


func _drive():
	await _save_locked("One")
	print("EXPECT: GRS: error[unreadable]")
	print("EXPECT: talk.tres is not updated")
	await _save_locked("Two")

	print("EXPECT: talk.tres cannot be written")
	print("EXPECT: talk.tres is not updated")
	FileAccess.set_unix_permissions(DATABASE, READ_ONLY)
	DirAccess.copy_absolute("res://Three.bin", BOOK)
	await _return_to_editor()
	await _return_to_editor()
	_check(_holds("Two"), "the earlier database stays")
	FileAccess.set_unix_permissions(DATABASE, READ_AND_WRITE)
	await _return_to_editor()
	_check(_holds("Three"), "a failed write is tried again")


func _save_locked(text):
	DirAccess.copy_absolute("res://%s.bin" % text, BOOK)
	FileAccess.set_unix_permissions(BOOK, 0)
	await _return_to_editor()
	_check(not _holds(text), "the workbook cannot be read")
	FileAccess.set_unix_permissions(BOOK, READ_AND_WRITE)
	await _until(_holds.bind(text), "the database follows the freed workbook")


func _return_to_editor():
	files.scan_sources()
	await _settle()


func _holds(text):
	return FileAccess.file_exists(DATABASE) and text in FileAccess.get_file_as_string(DATABASE)
