## What only the running game can say of a character: its size, its variables, the actions and the size of a tile.
extends RefCounted

const Snapshot := preload("snapshot.gd")


## `stage` is a Stage, which is not named here since it uses this script.
static func describe(stage: RefCounted) -> Dictionary:
	if stage.is_gone():
		return {}
	var description := outline_of(stage.body)
	description.tile_size = stage.tile_size
	description.variables = variables(stage.body).keys()
	description.actions = {}
	for action: StringName in InputMap.get_actions():
		description.actions[action] = InputMap.action_get_events(action).map(_name_of)
	return description


## Those that are numbers, flags or vectors. A vector gives one for each part.
static func variables(body: Node) -> Dictionary:
	var found := {}
	var all := Snapshot.variables_of(body)
	for variable: String in all:
		var value: Variant = all[variable]
		if value is float or value is int or value is bool:
			found[variable] = float(value)
		elif value is Vector2 or value is Vector3:
			for part: int in 3 if value is Vector3 else 2:
				found[variable + "." + "xyz"[part]] = value[part]
	return found


## `depth` is from the body's origin down to its feet. `width` is how far they can stand out over two edges together: for
## round feet, until the edge is too steep to be a floor.
static func outline_of(body: Node) -> Dictionary:
	var outline := {"depth": 0.0, "width": 0.0, "has_shape": false}
	var top := -INF
	for holder: int in body.get_shape_owners():
		for index: int in 0 if body.is_shape_owner_disabled(holder) else body.shape_owner_get_shape_count(holder):
			var shape: Resource = body.shape_owner_get_shape(holder, index)
			var local: Variant = shape.get_rect() if body is Node2D else shape.get_debug_mesh().get_aabb()
			var box: Variant = body.shape_owner_get_transform(holder) * local
			var scale: Variant = body.global_scale.abs() if body is Node2D else body.global_basis.get_scale().abs()
			var depth: float = (box.end.y if body is Node2D else -box.position.y) * scale.y
			top = maxf(top, box.size.y * scale.y - depth)
			if outline.has_shape and depth <= outline.depth:
				continue
			var is_round := shape.get_class().trim_suffix("2D").trim_suffix("3D") in ["CapsuleShape", "CircleShape", "SphereShape"]
			var steepest: float = body.floor_max_angle if "floor_max_angle" in body else PI / 4
			outline = {"depth": depth, "width": box.size.x * scale.x * (sin(steepest) if is_round else 1.0), "has_shape": true}
	outline.height = maxf(top + outline.depth, 0.0)
	return outline


## In pixels; 0 if there are no tiles. Solid ones count before scenery.
static func tile_size_in(scene: Node) -> float:
	var size := 0.0
	for node: Node in [scene] + scene.find_children("*", "Node2D", true, false):
		var tiles: Variant = node.get("tile_set")
		if not tiles is TileSet:
			continue
		var own: float = tiles.tile_size.x
		while node != null:
			own *= absf(node.scale.x) if node is Node2D else 1.0
			node = node.get_parent()
		if tiles.get_physics_layers_count() > 0:
			return own
		size = own if size == 0.0 else size
	return size


static func _name_of(event: InputEvent) -> String:
	if event is InputEventKey:
		return OS.get_keycode_string(event.physical_keycode if event.physical_keycode != KEY_NONE else event.keycode)
	if event is InputEventJoypadMotion:
		return "axis %d%s" % [event.axis, "+" if event.axis_value > 0.0 else "-"]
	return "button %d" % event.button_index if event is InputEventJoypadButton else "other"
