extends TestCase
## Long runs leave nothing behind.

const SHEETS = """
	name,concept,criteria,applyactor,response,delay,then
	Ask,ask,bound=1,n:++1 seen:1:0.2,"Hi, {name}.",0.1,any reply
	,,,,Hello {n}.,0.3,
	Reply,reply,,,Yes {from}.,0.1,
	Hit,hit,,,Ow.,0.1,
	== concepts
	name,priority,wait
	ask,0,1
	hit,5,
"""

## Well under what one leaked allocation a dispatch would take.
const SLACK_BYTES = 512 * 1024


func _measure():
	GRS.advance(10.0)
	heard()
	return memory_in_use()


func _check_flat(step, count):
	var before
	for number in range(-3000, count):
		if number == 0:
			before = _measure()
		step.call(number)
		heard()
	var after = _measure()
	print("objects, Godot's bytes and resident bytes: %s, then %s" % [before, after])
	same(after[0], before[0])
	check(after[1] - before[1] < SLACK_BYTES and after[2] - before[2] < SLACK_BYTES)


func test_100_000_dispatches():
	use(SHEETS)
	GRS.facts.bind_fact("bound", func(): return true)
	var em = spawn("Em")
	spawn("Bo")
	em.facts.set_fact("n", 0)
	var step = func(number):
		em.dispatch("hit" if number % 7 == 0 else "ask", {"name": str(number), str(number): 1})
		GRS.advance(0.15)
	_check_flat(step, 100_000)
	check(em.facts.get_fact("n") > 30_000)
	GRS.facts.clear()


func test_10_000_short_lived_actors_and_facts():
	use(SHEETS)
	var step = func(number):
		var actor = spawn("Guard%d" % number, {"remember": false, "idle_concept": "hit"})
		actor.facts.set_fact("alert", 1, 1000.0)
		actor.explain("hit")
		actor.dispatch("hit")
		actor.get_parent().free()
		GRS.facts.set_fact(str(number), number)
		GRS.facts.erase_fact(str(number))
	_check_flat(step, 10_000)
