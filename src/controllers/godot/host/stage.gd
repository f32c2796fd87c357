## A fresh instance of a scene, in which the character stands on our ground and nothing else is solid.
## Vectors here are in the game's own units, with y up and z away from the viewer; in 2D, z is 0.
extends RefCounted

const Ground := preload("ground.gd")
const Look := preload("look.gd")
const Snapshot := preload("snapshot.gd")
## A character that has fallen this far is lifted by as much, so that it never gets to where the game would respawn it.
const LIFT_2D := 32.0
const LIFT_3D := 1.0
## So near the floor counts as on it. It is above the engine's margin for contacts.
const NEAR_2D := 0.2
const NEAR_3D := 0.004

var body: Node
var scene: Node
var tile_size := 0.0

var _tree: SceneTree
var _snapshot := Snapshot.new()
var _autoloads: Array[Node] = []
var _packed := {}  # by path; they keep their resources loaded
var _is_2d := false
var _floor: Node
var _ground: Ground
var _floor_layers := 0
var _has_floor := false
var _is_top_down := false
var _origin := Vector3.ZERO
var _stance := 0.0  # of the body above the floor
var _lifted := 0.0
var _place := Vector3.ZERO
var _step := Vector3.ZERO
var _grounded := false
var _knows_floor := false  # its is_on_floor has been true


func _init(tree: SceneTree) -> void:
	_tree = tree
	for node: Node in tree.root.get_children():
		if ProjectSettings.has_setting("autoload/" + node.name):
			_autoloads.append(node)
			_snapshot.keep(node)
	tree.node_added.connect(_make_harmless)


func build(setup: Dictionary) -> void:
	_clear(setup)
	if not _packed.has(setup.scene):
		_load(setup)
	scene = _packed[setup.scene].instantiate() if _packed[setup.scene] != null else null
	body = scene.get_node_or_null(setup.node) if scene != null else null
	if body == null:
		return
	_is_2d = body is Node2D
	_is_top_down = setup.top_down
	if setup.looks:
		tile_size = Look.tile_size_in(scene)
	for node: Node in [body] + body.find_children("*", "", true, false):
		if (node is CollisionShape2D or node is CollisionShape3D) and node.shape != null:
			node.shape = node.shape.duplicate()  # a crouch may change it
	for change: Array in setup.properties:
		body.get_node(change[0]).set_indexed(change[1], change[2])
	if setup.name != "":
		body.name = setup.name
	_enter()
	_ground = Ground.new(setup.ground, _is_2d)
	_lay_floor(setup.depth if setup.depth != null else Look.outline_of(body).depth)


## A floor that comes back is under the feet.
func set_floor(wanted: bool) -> void:
	if wanted == _has_floor or _is_top_down or is_gone():
		return
	_has_floor = wanted
	_floor.collision_layer = _floor_layers if wanted else 0
	if wanted:
		_put(_floor, _place + Vector3.DOWN * _stance)


## Call it after each tick.
func observe() -> void:
	if is_gone():
		return
	var before := _place
	_place = _place_of(body)
	_step = _place - before
	var is_on_floor: bool = body.has_method("is_on_floor") and body.is_on_floor()
	_knows_floor = _knows_floor or is_on_floor
	# is_on_floor flickers in a game that stops pressing down, and stays false in one that has a sensor of its own.
	var may_stand := not _knows_floor or (_grounded and _ground.is_level())
	_grounded = _is_top_down or is_on_floor or (may_stand and _has_floor and _is_near_floor())
	var lift := LIFT_2D if _is_2d else LIFT_3D
	var sunk := floorf((_origin.y - _place.y) / lift) * lift
	if sunk > 0.0 and not _is_top_down and not _ground.is_course():
		_lifted += sunk
		_put(body, _place + Vector3.UP * sunk)
		_put(_floor, _place_of(_floor) + Vector3.UP * sunk)
		_place = _place_of(body)


func count_from_here() -> void:
	_origin = _place + Vector3.DOWN * (_ground.stance if _ground.is_course() else 0.0)
	_lifted = 0.0
	if _grounded and not is_gone():
		_stance = _height_above_plane()


func is_gone() -> bool:
	return not is_instance_valid(body) or not body.is_inside_tree()


## Its place from the origin, its last step, its own velocity, whether it is grounded, and the size of its coordinates.
## Empty if it is gone.
func sample() -> PackedFloat64Array:
	if is_gone():
		return PackedFloat64Array()
	var height := _place.y - _origin.y - _lifted
	if _grounded and not _is_top_down and _has_floor and _ground.is_level():
		var near := NEAR_2D if _is_2d else NEAR_3D
		var standing := _place_of(_floor).y + _stance - _origin.y - _lifted
		height = snappedf(standing, near / 64.0) if absf(height - standing) < near else height
	var own := _outward(_state_of(body, PhysicsServer2D.BODY_STATE_LINEAR_VELOCITY))
	return PackedFloat64Array([
		_place.x - _origin.x, height, _place.z - _origin.z, _step.x, _step.y, _step.z, own.x, own.y, own.z,
		float(_grounded), _place.length(),
	])


func _clear(setup: Dictionary) -> void:
	body = null
	for node: Node in _tree.root.get_children():
		if not node in _autoloads:
			node.free()
	for tween: Tween in _tree.get_processed_tweens():
		tween.kill()
	LocosimHost.literals = {}
	_snapshot.restore()
	LocosimHost.literals = setup.literals
	LocosimHost.ticks = 0
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = int(setup.fps)
	seed(LocosimHost.SEED)
	for key: String in setup.settings:
		ProjectSettings.set_setting(key, setup.settings[key])
	var root := _tree.root
	var gravity_2d: float = ProjectSettings.get_setting("physics/2d/default_gravity")
	var gravity_3d: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	PhysicsServer2D.area_set_param(root.find_world_2d().space, PhysicsServer2D.AREA_PARAM_GRAVITY, gravity_2d)
	PhysicsServer3D.area_set_param(root.find_world_3d().space, PhysicsServer3D.AREA_PARAM_GRAVITY, gravity_3d)


## Resources are loaded once, so they must get the project's own values and be kept before any other is set.
func _load(setup: Dictionary) -> void:
	LocosimHost.literals = {}
	_packed[setup.scene] = load(setup.scene)
	var trial: Node = _packed[setup.scene].instantiate() if _packed[setup.scene] != null else null
	if trial != null:
		for node: Node in [trial] + trial.find_children("*", "", true, false):
			_snapshot.keep_resources_of(node)
		trial.free()
	for path: String in setup.statics:
		if ResourceLoader.has_cached(path):
			_snapshot.keep(load(path))
	LocosimHost.literals = setup.literals
	seed(LocosimHost.SEED)


func _enter() -> void:
	if body == scene:
		scene = Node2D.new() if _is_2d else Node3D.new()
		scene.add_child(body)
		if _is_2d:  # away from the edges of the screen, to which a game may hold it
			var size := "display/window/size/viewport_"
			body.position = Vector2(ProjectSettings.get_setting(size + "width"), ProjectSettings.get_setting(size + "height")) / 2
	_floor = null
	scene.tree_entered.connect(func() -> void: _tree.current_scene = scene, CONNECT_ONE_SHOT)
	_tree.root.add_child(scene)


func _lay_floor(depth: float) -> void:
	if is_gone():
		return
	_floor = _ground.make_body()
	_floor_layers = maxi(body.collision_mask, 1)
	_floor.collision_layer = 0
	_floor.collision_mask = 0
	_tree.root.add_child(_floor)
	if not _ground.is_level():
		_put(body, _place_of(body) + Vector3.UP * _ground.depth())  # so that its lowest part trips no respawn
	_place = _place_of(body)
	_knows_floor = false
	_stance = depth + _ground.stance + (body.safe_margin if "safe_margin" in body else 0.0)
	_has_floor = false
	_grounded = false
	set_floor(true)
	count_from_here()


func _height_above_plane() -> float:
	var offset := _place - _place_of(_floor)
	return offset.y - _ground.gradient * offset.dot(_ground.ahead)


func _is_near_floor() -> bool:
	if _ground.is_course():
		return body.test_move(body.global_transform, Vector2.DOWN * NEAR_2D if _is_2d else Vector3.DOWN * NEAR_3D)
	return _height_above_plane() < _stance + (NEAR_2D if _is_2d else NEAR_3D)


func _make_harmless(node: Node) -> void:
	if not is_instance_valid(body) or node == _floor or node == body or body.is_ancestor_of(node) or node.is_ancestor_of(body):
		return
	if "collision_layer" in node:
		node.collision_layer = 0
		node.collision_mask = 0
	if node is TileMap or node.is_class("TileMapLayer"):
		node.clear()
	if node is CollisionObject2D or node is CollisionObject3D or node is Control:
		node.process_mode = Node.PROCESS_MODE_DISABLED


## The node of a rigid body is a tick behind the server.
func _state_of(node: Node, state: int) -> Variant:
	if node is RigidBody2D:
		return PhysicsServer2D.body_get_state(node.get_rid(), state)
	if node is RigidBody3D:
		return PhysicsServer3D.body_get_state(node.get_rid(), state)
	return node.global_transform if state == PhysicsServer2D.BODY_STATE_TRANSFORM else node.velocity


func _place_of(node: Node) -> Vector3:
	return _outward(_state_of(node, PhysicsServer2D.BODY_STATE_TRANSFORM).origin)


func _outward(vector: Variant) -> Vector3:
	return Vector3(vector.x, -vector.y, 0.0) if _is_2d else Vector3(vector.x, vector.y, -vector.z)


func _put(node: Node, place: Vector3) -> void:
	var transform: Variant = _state_of(node, PhysicsServer2D.BODY_STATE_TRANSFORM)
	transform.origin = Vector2(place.x, -place.y) if _is_2d else Vector3(place.x, place.y, -place.z)
	node.global_transform = transform
	node.force_update_transform()
