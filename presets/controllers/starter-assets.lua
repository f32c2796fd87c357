-- Unity's Starter Assets, third and first person: only the speed has inertia
--
-- Run means sprint. The game works in float32, and rounds the speed, so the sums that feed it do too.
local f = float32

stats = {
  MoveSpeed = {2, unit = "m/s", meaning = "Top speed when walking"},
  SprintSpeed = {5.335, unit = "m/s", meaning = "Top speed with run held"},
  SpeedChangeRate = {10, unit = "1/s", meaning = "How fast the speed eases toward the top speed, or toward 0"},
  RotationSmoothTime = {0.12, unit = "s", meaning = "About how long the body takes to face its heading"},
  JumpHeight = {1.2, unit = "m", meaning = "The height that a jump is meant to reach"},
  Gravity = {-15, unit = "m/s^2", meaning = "Gravity, as a negative number"},
  JumpTimeout = {0.3, unit = "s", meaning = "Time on the ground before the next jump"},
  GroundedOffset = {-0.14, unit = "m", max = 1e6, meaning = "How far the ground sensor is below the pivot"},
  GroundedRadius = {0.28, unit = "m", meaning = "Radius of the ground sensor"},
  analogMovement = {false, meaning = "The stick's tilt scales the speed"},
  view = {"third", choices = {"third", "first"}, rule = true, meaning = "Which of the two characters this is"},
  restHeight = {-0.01, unit = "m", max = 1e6, rule = true, meaning = "From the floor up to the pivot, when standing"},
  capsuleRadius = {0.28, unit = "m", rule = true, meaning = "Of the CharacterController; it matters on a slope"},
  deadZone = {0.125, max = 0.999, rule = true, meaning = "Tilt of a raw stick that is ignored"},
  deadZoneMax = {0.925, rule = true, meaning = "Tilt at which a raw stick reads as full"},
}

memory = {
  heading = 0, -- degrees; where the character travels, which the facing follows
  turn_rate = 0,
  wait = 0, -- until the next jump is allowed
  wish = false, -- a press of jump that has not been cleared
  near = true, -- what the ground sensor said
}

states = {"idle", "walk", "fall"}

collider = {max_slope = 45} -- the CharacterController's slope limit

local STEP_OFFSET = 0.25
local DEGREES_PER_RADIAN = f(1 / f(math.pi / 180))

local function angle_of(v) return f(f(math.atan(v.x, v.z)) * DEGREES_PER_RADIAN) end

--- Unity's normalized, which gives up on a very short vector.
local function normalized(v) return length(v) > 1e-5 and unit(v) or vec(0, 0) end

--- To the nearest whole number, with ties going to the even one.
local function round(x)
  local nearest = math.floor(x + 0.5)
  return nearest - x == 0.5 and nearest - nearest % 2 or nearest
end

local function read_stick(input, stats)
  if not input.raw_stick then return input.stick end
  assert(stats.deadZoneMax > stats.deadZone, "a raw stick needs deadZoneMax above deadZone")
  -- The binding has a dead zone, and so has the stick itself.
  return dead_zone(dead_zone(input.stick, stats.deadZone, stats.deadZoneMax), stats.deadZone, stats.deadZoneMax)
end

local function jump_and_gravity(body, input, stats)
  if body.near then
    if body.vel_y < 0 then body.vel_y = -2 end
    -- The wish stays set, so the launch repeats for as long as the sensor still feels the floor.
    if body.wish and body.wait <= 0 then body.vel_y = f(math.sqrt(f(stats.JumpHeight * -2 * stats.Gravity))) end
    if body.wait >= 0 then body.wait = body.wait - input.dt end
  else
    body.wait, body.wish = stats.JumpTimeout, false
  end
  -- This was meant as a terminal velocity, but has the wrong sign, so a fall has no limit.
  if body.vel_y < 53 then body.vel_y = f(body.vel_y + f(stats.Gravity * input.dt)) end
end

local function sense_ground(body, input, stats)
  local centre = f(f(body.pos_y + stats.restHeight) - stats.GroundedOffset)
  local above = f(centre - body.floor_y)
  if input.surface.slope ~= 0 then
    -- The capsule touches a slope with its side, so it stands higher.
    local cos = math.cos(math.rad(input.surface.slope))
    above = (above + stats.capsuleRadius / cos - stats.capsuleRadius) * cos
  end
  body.near = input.floor and above <= stats.GroundedRadius
end

local function next_speed(speed, top, tilt, share)
  local band = f(0.1) -- it ignores the tilt
  if speed >= f(top - band) and speed <= f(top + band) then return top end
  local eased = f(speed + f(f(f(top * tilt) - speed) * math.min(share, 1)))
  return f(round(f(eased * 1000)) / 1000)
end

--- Mathf.SmoothDampAngle, of the facing toward the heading.
local function swing(body, dt, smooth_time)
  local gap = (body.facing - body.heading + 180) % 360 - 180
  local stiffness = 2 / math.max(0.0001, smooth_time)
  local a = stiffness * dt
  local decay = 1 / (1 + a + 0.48 * a * a + 0.235 * a * a * a)
  local push = (body.turn_rate + stiffness * gap) * dt
  local left = (gap + push) * decay
  body.turn_rate = (body.turn_rate - stiffness * push) * decay
  if (gap < 0) == (left > 0) then left, body.turn_rate = 0, 0 end
  body.facing = body.heading + left
end

local function direction_of_travel(body, input, stats, stick, pushed)
  if stats.view == "first" then
    body.facing = input.camera_yaw
    return pushed and normalized(turn(stick, input.camera_yaw)) or vec(0, 0)
  end
  if pushed then
    body.heading = f(angle_of(normalized(stick)) + input.camera_yaw)
    swing(body, input.dt, stats.RotationSmoothTime)
  end
  return normalized(turn(vec(0, 1), body.heading))
end

--- The capsule is lifted and moved, and what is then still inside the plane is pushed back out. Returns the stride.
local function climb(body, input, stride)
  local sin, cos = math.sin(math.rad(input.surface.slope)), math.cos(math.rad(input.surface.slope))
  local lift = body.vel_y > 0 and body.vel_y * input.dt or STEP_OFFSET
  local deep = body.floor_y + stride.z * sin / cos - (body.pos_y + lift)
  local is_pushed = input.floor and deep > 0
  if is_pushed then stride = stride - vec(0, deep * sin * cos) end
  body.floor_y = f(body.floor_y + stride.z * sin / cos)
  if is_pushed then body.pos_y = body.floor_y - lift end
  return stride
end

local function state_of(body)
  return not body.grounded and "fall" or dot(body.velocity, body.velocity) == 0 and "idle" or "walk"
end

function start(body)
  body.heading = angle_of(body.velocity)
  body.state = state_of(body)
end

function step(body, input, stats)
  if input.pressed.jump then body.wish = true end
  local stick = read_stick(input, stats)
  local pushed = dot(stick, stick) >= 1e-10

  jump_and_gravity(body, input, stats)
  sense_ground(body, input, stats)

  local top = not pushed and 0 or input.held.run and stats.SprintSpeed or stats.MoveSpeed
  local tilt = stats.analogMovement and length(stick) or 1
  local speed = next_speed(length(body.velocity), top, tilt, f(input.dt * stats.SpeedChangeRate))
  local stride = direction_of_travel(body, input, stats, stick, pushed) * (speed * input.dt)
  local is_level = input.surface.slope == 0
  if not is_level then stride = climb(body, input, stride) end

  body.position, body.velocity = body.position + stride, stride / input.dt
  body.pos_y = f(body.pos_y + f(body.vel_y * input.dt))
  body.grounded = input.floor and body.pos_y <= body.floor_y
  if body.grounded then body.pos_y = body.floor_y end
  body.grounded = body.grounded and (is_level or body.vel_y <= 0)
  body.state = state_of(body)
end
