extends "res://growth/subject.gd"
## The cases for the party's items and for containers.

const HEADER: String = "id,name,read,on_use"
const ITEM: String = "item#,Thing,,flag used"


func cases() -> Array[Case]:
	return [
		Case.new("Give n kinds of item", 300, _give),
		Case.new("Use and remove each of n kinds of item", 100, _use_and_remove),
		Case.new("List n kinds of item, and look each up", 100, _list),
		Case.new("Give n notes, and read each", 100, _read),
		Case.new("Give n kinds of item to the game's own inventory", 300, _give_to_own),
		Case.new("Stock a container with n kinds of item", 200, _stock),
		Case.new("Take n kinds of item from one container", 100, _take),
		Case.new("Open and empty n containers", 200, _empty_containers),
		Case.new("Save and load n kinds of item and n containers", 250, _save),
	]


class Bag:
	signal item_changed(id: String)

	var counts: Dictionary[String, int] = {}

	func count_item(id: String) -> int:
		return counts.get(id, 0)

	func add_item(id: String, count: int) -> void:
		counts[id] = count_item(id) + count
		item_changed.emit(id)

	func remove_item(id: String, count: int) -> void:
		add_item(id, -count)


func _add_story(count: int, row: String = ITEM, chests: int = 1) -> GrsStory:
	var stocks: String = sheet("id,contents", "chest#,item0:2", chests)
	load_sheets({"items": sheet(HEADER, row, count), "stocks": stocks})
	var story: GrsStory = add_story()
	await end_frame()
	return story


func _give(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	return time_each(numbered("item#", count), story.give) and story.items().size() == count


func _use_and_remove(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	var items: Array[String] = numbered("item#", count)
	return items.all(story.give) and time_each(items, story.use) and time_each(items, story.remove)


func _list(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	numbered("item#", count).all(story.give)
	start()
	var items: Array[Dictionary] = story.items()
	stop()
	return time_each(items, func(item: Dictionary) -> bool: return story.item(item["id"]) == item)


func _read(count: int) -> bool:
	var story: GrsStory = await _add_story(count, "item#,Note,Dear Sam.,")
	var notes: Array[String] = numbered("item#", count)
	story.set_screen_open(true)
	return time_each(notes, story.give) and time_each(notes, story.read)


func _give_to_own(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	var bag := Bag.new()
	story.inventory = bag
	return time_each(numbered("item#", count), story.give) and bag.counts.size() == count


func _stock(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	time_each(numbered("item#", count), func(id: String) -> bool: return story.stock("chest0", id))
	return story.contents("chest0").size() == count


func _take(count: int) -> bool:
	var story: GrsStory = await _add_story(count)
	var items: Array[String] = numbered("item#", count)
	for item: String in items:
		story.stock("chest0", item)
	return time_each(items, func(item: String) -> bool: return story.take("chest0", item))


func _empty_containers(count: int) -> bool:
	var story: GrsStory = await _add_story(1, ITEM, count)
	var empty := func(chest: String) -> bool:
		return story.open(chest) and story.take(chest, story.contents(chest)[0]["id"])
	return time_each(numbered("chest#", count), empty)


func _save(count: int) -> bool:
	var story: GrsStory = await _add_story(count, ITEM, count)
	for index: int in count:
		story.give("item%d" % index)
		story.stock("chest%d" % index, "item%d" % index)
	return await time_save_and_load() and story.items().size() == count
