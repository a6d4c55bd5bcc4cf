extends Node
## Runs each `test_` method of the suites named after `--`, or of all suites.


func _ready():
	# Tests change scene, which must not free the runner.
	get_tree().current_scene = null
	await get_tree().process_frame
	var suites = OS.get_cmdline_user_args()
	if suites.is_empty():
		suites = Array(DirAccess.get_files_at("res://suites")).filter(_is_script)
	var results = []
	for suite in suites:
		var script = load("res://suites/%s.gd" % suite.get_basename())
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				results.append(await _run(script, method.name))
	# The wait gives the mixer time to let go of the last clips.
	await TestCase.real_time(300)
	print("%d passed, %d failed" % [results.count(true), results.count(false)])
	get_tree().quit(1 if false in results else 0)


func _is_script(file):
	return file.ends_with(".gd")


func _run(script, method):
	print("- ", method)
	var test = script.new()
	GRS.auto_advance = false
	GRS.set_seed(1)
	TranslationServer.set_locale("en")
	add_child(test)
	await test.call(method)
	if test.checks == 0 and not test.is_skipped:
		push_error("%s checked nothing" % method)
	var passed = test.checks > 0 and test.failures == 0
	if test.is_skipped and test.failures == 0:
		passed = null
	test.clean_up()
	test.free()
	GRS.reset()
	await get_tree().process_frame
	return passed
