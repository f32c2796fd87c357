## What outlives a scene, kept so that each start can put it back: the variables of autoloads, resources and scripts, and
## the files in user://.
extends RefCounted

var _variables := {}  # for each object, by name
var _children := {}  # for each node
var _saves := {}  # bytes by path


func _init() -> void:
	for path: String in _files_in("user://"):
		_saves[path] = FileAccess.get_file_as_bytes(path)


## With all that it holds. A thing that is kept already stays as it was first seen.
func keep(value: Variant) -> void:
	if value is Array or value is Dictionary:
		for item: Variant in value.values() if value is Dictionary else value:
			keep(item)
	elif typeof(value) == TYPE_OBJECT and is_instance_valid(value) and not _variables.has(value):
		_keep_object(value)


## For a node that is itself made afresh.
func keep_resources_of(node: Node) -> void:
	var script: Script = node.get_script()
	if script == null:
		return
	for value: Variant in variables_of(node).values() + script.get_script_constant_map().values():
		if value is Resource:
			keep(value)


func restore() -> void:
	for object: Variant in _variables:
		if not is_instance_valid(object):
			continue
		var variables: Dictionary = _variables[object]
		for variable: String in variables:
			var was: Variant = variables[variable]
			var now: Variant = object.get(variable)
			if typeof(now) != typeof(was) or now != was:
				object.set(variable, _copy_of(was))
		for child: Node in object.get_children() if object is Node else []:
			if not child in _children[object]:
				child.free()
	for path: String in _files_in("user://"):
		if not _saves.has(path):
			DirAccess.remove_absolute(path)
		elif FileAccess.get_file_as_bytes(path) != _saves[path]:
			FileAccess.open(path, FileAccess.WRITE).store_buffer(_saves[path])


## Of a script, these are its static ones.
static func variables_of(object: Object) -> Dictionary:
	var variables := {}
	for property: Dictionary in object.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			variables[property.name] = object.get(property.name)
	return variables


func _keep_object(object: Object) -> void:
	var variables := variables_of(object) if object is Script or object.get_script() != null else {}
	for variable: String in variables:
		variables[variable] = _copy_of(variables[variable])
	_variables[object] = variables
	keep(variables)
	if object is Node:
		_children[object] = object.get_children()
		keep(_children[object])


func _copy_of(value: Variant) -> Variant:
	if value is Array or value is Dictionary:
		return value.duplicate(true)
	return value.duplicate() if typeof(value) > TYPE_ARRAY else value  # the packed arrays


func _files_in(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file: String in DirAccess.get_files_at(folder):
		paths.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		paths.append_array(_files_in(folder.path_join(inner)))
	return paths
