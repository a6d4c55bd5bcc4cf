@tool
extends RefCounted
## Finds out whether an export will have a library that its players can load. Godot would at most
## warn, and the game would not start.

const EXTENSION: String = "res://addons/grs/grs.gdextension"
const PROCESSORS: Array[String] = [
	"x86_32", "x86_64", "arm32", "arm64", "rv64", "ppc64", "loongarch64", "wasm32"
]
## A macOS library for one processor starts with this number, and then that processor's.
const THIN_MACH_O: int = 0xFEEDFACF
const MACH_O_PROCESSORS: Dictionary[String, int] = {"x86_64": 0x01000007, "arm64": 0x0100000C}
const ADVICE: String = "addons/grs/docs/platforms.md says how to get one."


## Returns a sentence for each processor of the export that has no library.
static func problems(platform: String, features: PackedStringArray) -> Array[String]:
	if "web" in features and "threads" in features:
		return ["GRS has no library for the web with threads. Switch off Thread Support."]
	var found: Array[String] = []
	for processor: String in PROCESSORS.filter(features.has):
		var path: String = _library(features, processor)
		var target: String = "%s on %s" % [platform, processor]
		if path.is_empty():
			found.append("GRS has no library for %s. Choose another architecture." % target)
		elif not _supports_processor(path, processor):
			found.append(
				"This copy of GRS has no library for %s in %s. %s" % [target, path, ADVICE]
			)
	return found


static func _library(features: PackedStringArray, processor: String) -> String:
	var config := ConfigFile.new()
	config.load(EXTENSION)
	var fits := func(tag: String) -> bool:
		return tag == processor if tag in PROCESSORS else tag in features
	for tags: String in config.get_section_keys("libraries"):
		if Array(tags.split(".")).all(fits):
			return EXTENSION.get_base_dir().path_join(config.get_value("libraries", tags))
	return ""


static func _supports_processor(path: String, processor: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return false
	return file.get_32() != THIN_MACH_O or file.get_32() == MACH_O_PROCESSORS.get(processor)
