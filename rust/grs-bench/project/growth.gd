extends Node
## Looks for work that grows faster than its job, by timing each case at a usual size and at ten
## times that size. A further argument picks the cases whose titles contain it.

const Subject := preload("res://growth/subject.gd")
const SUBJECTS: PackedStringArray = [
	"databases",
	"actors",
	"facts",
	"queries",
	"speakers",
	"conversations",
	"minds",
	"social",
	"talks",
	"items",
	"deaths",
	"quests",
	"performers",
	"turnover",
]
const FACTOR: int = 10
const PASSES: int = 5
## A slow case gets fewer passes, so that the whole run stays short.
const MILLISECONDS_FOR_PASSES: int = 500
## Tells a new process to measure the case whose index follows.
const CASE_FLAG: String = "--case"


func run() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args().slice(1)
	var cases: Array[Subject.Case] = _list_cases()
	if arguments.size() == 2 and arguments[0] == CASE_FLAG:
		await _measure(cases[int(arguments[1])])
		return
	var words: String = " ".join(arguments)
	var picked: Array = range(cases.size()).filter(
		func(index: int) -> bool: return words.is_empty() or cases[index].title.containsn(words)
	)
	if picked.is_empty():
		push_error('No case has "%s" in its title.' % words)
	for index: int in picked:
		_measure_in_new_process(index, cases[index].title)


func _list_cases() -> Array[Subject.Case]:
	var cases: Array[Subject.Case] = []
	for title: String in SUBJECTS:
		var subject: Subject = load("res://growth/%s.gd" % title).new()
		add_child(subject)
		cases.append_array(subject.cases())
	return cases


## In a shared process, the memory that one case has freed would hide the growth of the next.
func _measure_in_new_process(index: int, title: String) -> void:
	var arguments: PackedStringArray = ["--headless", "--no-header"]
	if OS.has_feature("editor"):
		arguments.append_array(["--path", ProjectSettings.globalize_path("res://")])
	arguments.append_array(["--", "growth", CASE_FLAG, str(index)])
	var output: Array[String] = []
	var status: int = OS.execute(OS.get_executable_path(), arguments, output, true)
	var text: String = "".join(output)
	var rows: Array = Array(text.split("\n")).filter(
		func(line: String) -> bool: return line.begins_with("| ")
	)
	if status != 0 or rows.is_empty() or text.contains("ERROR"):
		push_error('The case "%s" failed:\n%s' % [title, text.left(2000)])
	else:
		print(rows[0])


func _measure(case: Subject.Case) -> void:
	OS.low_processor_usage_mode_sleep_usec = 0
	GRS.auto_advance = false
	var subject: Subject = case.play.get_object()
	var deadline: int = Time.get_ticks_msec() + MILLISECONDS_FOR_PASSES
	var small: float = INF
	var large: float = INF
	var megabytes: float = NAN
	# The sizes take turns, so that a busy spell of the machine slows both alike.
	for pass_index: int in PASSES:
		small = minf(small, await subject.time(case, case.usual))
		small = minf(small, await subject.time(case, case.usual))
		large = minf(large, await subject.time(case, case.usual * FACTOR))
		if pass_index == 0:
			megabytes = subject.megabytes_grown
		if Time.get_ticks_msec() > deadline:
			break
	var cells: Array = [case.title, case.usual, small, large, large / small, megabytes]
	print("| %s | %d | %.2f ms | %.1f ms | %.1f× | %.1f MB |" % cells)
