# The rules of ../hero.lua in Godot 3, played at random on a floor that drops away now and then. To make hero.csv:
# godot3-server --path . --fixed-fps 60
extends KinematicBody

var velocity = Vector3()
var air_jumps = 0
var coyote = 0.0
var buffer = 0.0
var dash = 0.0
var cooldown = 0.0
var aim = Vector2(0, 1)
var stick = Vector2()
var frame = 0
var ground = StaticBody.new()
var random = RandomNumberGenerator.new()
var file = File.new()

func add_box(body, extents):
	var box = CollisionShape.new()
	box.shape = BoxShape.new()
	box.shape.extents = extents
	body.add_child(box)

func _ready():
	random.seed = 7
	add_box(self, Vector3(0.4, 0.9, 0.4))
	add_box(ground, Vector3(150, 1, 150))
	ground.translation.y = -1.9
	get_parent().call_deferred("add_child", ground)
	file.open("res://hero.csv", File.WRITE)
	file.store_line("dt,move_x,move_y,buttons,vel_x,vel_y,vel_z,pos_y,grounded")

func _physics_process(dt):
	frame += 1
	if random.randf() < 0.03:
		stick = Vector2(random.randi_range(-1, 1), random.randi_range(-1, 1))
	if is_on_floor() and random.randf() < 0.02:
		ground.translation.y -= random.randf_range(0.3, 2)
	var jump = frame % 2 == 0 and random.randf() < 0.06
	var dashes = frame % 2 == 1 and random.randf() < 0.07

	coyote = 0.15 if is_on_floor() else max(coyote - dt, 0)
	buffer = 0.2 if jump else max(buffer - dt, 0)
	dash -= dt
	cooldown = max(cooldown - dt, 0)
	if is_on_floor():
		air_jumps = 0
	if dashes and cooldown == 0 and stick != Vector2():
		dash = 0.25
		cooldown = 1.0
		aim = stick.normalized()
	var flat = Vector2(velocity.x, -velocity.z)
	if dash > 0:
		flat = aim * 16
	else:
		flat = flat.move_toward(stick.normalized() * 6, (40 if stick != Vector2() else 30) * dt)
	velocity = Vector3(flat.x, velocity.y - (24 if velocity.y > 0 else 36) * dt, -flat.y)
	if buffer > 0 and (coyote > 0 or air_jumps < 1):
		if coyote == 0:
			air_jumps += 1
		velocity.y = 9.7
		buffer = 0
		coyote = 0
	velocity = move_and_slide(velocity, Vector3.UP)

	file.store_line("%.9f,%d,%d,%s,%.4f,%.4f,%.4f,%.4f,%d" % [dt, stick.x, stick.y,
		"jump" if jump else "dash" if dashes else "", velocity.x, velocity.y, -velocity.z, translation.y, int(is_on_floor())])
	if frame == 2400:
		file.close()
		get_tree().quit()
