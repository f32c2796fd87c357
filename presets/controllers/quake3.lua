-- Quake III Arena: friction, then acceleration along the wished direction alone, so strafing gains speed
--
-- Stats are in the game's units, 32 to the metre. The game rounds its velocity, so the sums that feed it are float32.
local f = float32
local UNITS = 32

stats = {
  g_speed = {320, whole = true, unit = "u/s", meaning = "Top speed"},
  g_gravity = {800, whole = true, unit = "u/s^2", meaning = "Gravity"},
  pm_accelerate = {10, unit = "1/s", meaning = "Acceleration on foot, in top speeds a second"},
  pm_airaccelerate = {1, unit = "1/s", meaning = "The same in the air"},
  pm_friction = {6, unit = "1/s", meaning = "Loss of speed on foot"},
  pm_stopspeed = {100, unit = "u/s", meaning = "Below this speed, friction acts as if at it"},
  pm_duckScale = {0.25, meaning = "Share of the top speed that is left when crouching"},
  JUMP_VELOCITY = {270, unit = "u/s", meaning = "Launch speed of a jump"},
  snapVelocity = {true, rule = true, meaning = "Velocity is kept in whole units, which ties gravity to the rate"},
  alwaysRun = {true, rule = true, meaning = "Run does nothing; if false, the player walks unless it is down"},
}

memory = {
  owed = 0, -- milliseconds that rounding left over
  latched = false, -- jump has been used, and not yet let go
  had_floor = true,
}

states = {"idle", "walk", "fall", "crouch"}

local function truncate(x) return x < 0 and math.ceil(x) or math.floor(x) end

--- To the nearest whole number, with ties going to the even one.
local function round(x)
  local nearest = math.floor(x + 0.5)
  return nearest - x == 0.5 and nearest - nearest % 2 or nearest
end

--- The vector scaled to length 1, its vertical part likewise, and the length that it had.
local function normalize(v, y)
  local squared = f(dot(v, v) + f(y * y))
  if squared == 0 then return v, 0, 0 end
  local inverse = f(1 / f(math.sqrt(squared)))
  return v * inverse, f(y * inverse), f(squared * inverse)
end

local function speed_of(v, y) return f(math.sqrt(f(dot(v, v) + f(y * y)))) end

--- What is left of a vertical velocity that meets the floor: a thousandth, and upward.
local function clip(u) return f(u - f(u < 0 and u * f(1.001) or u / f(1.001))) end

local function is_supported(p, input) return input.floor and p.y - p.floor < 0.25 and p.vy <= 10 end

--- The stick and the buttons as the game's command holds them, from -127 to 127.
local function read_command(input, stats)
  local function down(button) return input.held[button] or input.pressed[button] end
  local full = (stats.alwaysRun or down("run")) and 127 or 64
  return {
    ahead = truncate(f(clamp(input.stick.z, -1, 1) * full)),
    side = truncate(f(clamp(input.stick.x, -1, 1) * full)),
    up = (down("jump") and full or 0) - (down("crouch") and full or 0),
  }
end

--- The camera's yaw, which travels in 16 bits.
local function read_view(yaw)
  local steps = truncate(f(yaw * 65536 / 360))
  return (steps > 32768 and steps - 65536 or steps) * (360 / 65536)
end

local function apply_friction(p, on_foot, t, stats)
  local speed = speed_of(p.v, on_foot and 0 or p.vy)
  if speed < 1 then
    p.v = vec(0, 0)
  elseif on_foot then
    local drop = f(f(math.max(speed, stats.pm_stopspeed) * stats.pm_friction) * t)
    local share = f(math.max(f(speed - drop), 0) / speed)
    p.v, p.vy = p.v * share, f(p.vy * share)
  end
end

--- Tops up only the part of the velocity along the wish, so wishing a little sideways goes past the top speed.
local function accelerate(p, on_foot, ahead, side, up, t, stats)
  local most = math.max(math.abs(ahead), math.abs(side), math.abs(up))
  if most == 0 then return end
  local direction, _, size = normalize(p.forward * ahead + vec(p.forward.z, -p.forward.x) * side, 0)
  local wish = f(size * f(stats.g_speed * most / (127 * f(math.sqrt(ahead * ahead + side * side + up * up)))))
  if on_foot and p.ducked then wish = math.min(wish, f(stats.g_speed * stats.pm_duckScale)) end
  local room = f(wish - dot(p.v, direction))
  local rate = on_foot and stats.pm_accelerate or stats.pm_airaccelerate
  if room > 0 then p.v = p.v + direction * math.min(f(f(rate * t) * wish), room) end
end

--- The speed is kept as the velocity is laid along the floor. So a fall that ends just above it bounces.
local function walk(p, t)
  local speed = speed_of(p.v, p.vy)
  local v, vy = normalize(p.v, clip(p.vy))
  p.v, p.vy = v * speed, f(vy * speed)
  if p.v == vec(0, 0) then return end
  p.at, p.y = p.at + p.v * t, f(p.y + f(p.vy * t))
end

local function fly(p, t, input, stats)
  local before, after = p.y, f(p.vy - f(stats.g_gravity * t))
  p.at, p.y, p.vy = p.at + p.v * t, f(p.y + f(f(p.vy + after) * 0.5 * t)), after
  if not input.floor or p.y >= p.floor then return end
  local step_height = 18 -- the game tries to step up, and so meets the floor twice
  if before - p.floor < step_height and p.floor - p.y > step_height then p.vy = clip(p.vy) end
  p.y, p.vy = p.floor, clip(p.vy)
end

local function one_move(body, p, command, t, input, stats)
  local up = command.up
  if up <= 0 then body.latched = false end
  p.ducked = up < 0
  local on_foot = is_supported(p, input)
  if on_foot and up > 0 then
    if body.latched then up = 0 else body.latched, p.vy, on_foot = true, stats.JUMP_VELOCITY, false end
  end

  apply_friction(p, on_foot, t, stats)
  accelerate(p, on_foot, command.ahead, command.side, up, t, stats)
  if on_foot then walk(p, t) else fly(p, t, input, stats) end

  body.grounded = is_supported(p, input)
  if stats.snapVelocity then p.v, p.vy = vec(round(p.v.x), round(p.v.z)), round(p.vy) end
end

local function state_of(body, ducked)
  return not body.grounded and "fall" or ducked and "crouch" or body.velocity == vec(0, 0) and "idle" or "walk"
end

function start(body)
  body.facing, body.state = 0, state_of(body, false)
end

function step(body, input, stats)
  -- At the character's very height, every such landing would bounce.
  if input.floor and not body.had_floor then body.floor_y = f(body.pos_y - 1 / UNITS) end
  body.had_floor = input.floor

  body.owed = f(body.owed + f(input.dt * 1000))
  local ms = math.floor(f(body.owed + 0.5))
  body.owed = body.owed - ms
  if ms == 0 then return end

  body.facing = read_view(input.camera_yaw)
  local radians = f(math.rad(body.facing))
  local p = { -- the player, in the game's units
    v = body.velocity * UNITS, vy = body.vel_y * UNITS, at = body.position * UNITS, y = body.pos_y * UNITS,
    floor = body.floor_y * UNITS, forward = normalize(vec(math.sin(radians), math.cos(radians)), 0), ducked = false,
  }
  local command = read_command(input, stats)
  for left = math.min(ms, 1000), 1, -66 do
    one_move(body, p, command, f(math.min(left, 66) * 0.001), input, stats)
    if body.latched then command.up = 20 end
  end

  body.velocity, body.vel_y, body.position, body.pos_y = p.v / UNITS, p.vy / UNITS, p.at / UNITS, p.y / UNITS
  body.state = state_of(body, p.ducked)
end
