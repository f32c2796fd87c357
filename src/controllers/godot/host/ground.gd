## A level floor, a slope or a course, as colliders. Vectors are as in stage.gd.
extends RefCounted

## How far the solids of a course go down, up and to each side, in pixels and in metres.
const EXTENT_2D := 20_000.0
const EXTENT_3D := 500.0

var ahead: Vector3
var gradient: float
var stance: float

var _solids: Array  # each has where it begins and its height there, the same of its end, and whether it hangs
var _is_2d: bool


func _init(setup: Dictionary, is_2d: bool) -> void:
	ahead = Vector3(setup.ahead[0], 0.0, setup.ahead[1])
	gradient = setup.gradient
	stance = setup.stance
	_solids = setup.solids
	_is_2d = is_2d


func is_course() -> bool:
	return not _solids.is_empty()


func is_level() -> bool:
	return gradient == 0.0 and not is_course()


## Of its lowest floor, below where it begins.
func depth() -> float:
	var lowest := 0.0
	for solid: Array in _solids:
		lowest = minf(lowest, minf(solid[1], solid[3]))
	return -lowest


func make_body() -> Node:
	var body: Node = StaticBody2D.new() if _is_2d else StaticBody3D.new()
	for shape: Resource in _solids.map(_shape_of) if is_course() else [_plane()]:
		var holder: Node = CollisionShape2D.new() if _is_2d else CollisionShape3D.new()
		holder.shape = shape
		body.add_child(holder)
	return body


func _plane() -> Resource:
	var normal := (Vector3.UP - ahead * gradient).normalized()
	if _is_2d:
		var line := WorldBoundaryShape2D.new()
		line.normal = Vector2(normal.x, -normal.y)
		return line
	var plane := WorldBoundaryShape3D.new()
	plane.plane = Plane(Vector3(normal.x, normal.y, -normal.z), 0.0)
	return plane


func _shape_of(solid: Array) -> Resource:
	var extent := EXTENT_2D if _is_2d else EXTENT_3D
	var far: float = maxf(solid[1], solid[3]) + extent if solid[4] else minf(solid[1], solid[3]) - extent
	var corners: Array[Vector2] = [
		Vector2(solid[0], solid[1]), Vector2(solid[2], solid[3]), Vector2(solid[2], far), Vector2(solid[0], far),
	]
	if _is_2d:
		var polygon := ConvexPolygonShape2D.new()
		polygon.set_point_cloud(corners.map(func(corner: Vector2) -> Vector2: return Vector2(corner.x, -corner.y)))
		return polygon
	var points := PackedVector3Array()
	for corner: Vector2 in corners:
		for side: float in [-extent, extent]:
			var point := ahead * corner.x + Vector3.UP * corner.y + ahead.cross(Vector3.UP) * side
			points.append(Vector3(point.x, point.y, -point.z))
	var prism := ConvexPolygonShape3D.new()
	prism.points = points
	return prism
