-- Unreal Engine 5's CharacterMovementComponent, walking and falling; never run against the engine
--
-- It is drawn from Epic's documentation and from other people's ports. Stats are in centimetres.
local CM = 100
local STILL = vec(0, 0)

stats = {
  MaxWalkSpeed = {600, unit = "cm/s", meaning = "Top speed"},
  MaxWalkSpeedCrouched = {300, unit = "cm/s", meaning = "Top speed when crouching"},
  MinAnalogWalkSpeed = {0, unit = "cm/s", meaning = "Top speed at the slightest tilt"},
  RunSpeed = {0, unit = "cm/s", meaning = "If above 0, the top speed with run held; not one of the engine's"},
  MaxAcceleration = {2048, unit = "cm/s^2", meaning = "Acceleration at full tilt"},
  GroundFriction = {8, unit = "1/s", meaning = "How fast the velocity turns toward the stick, and drag when braking"},
  RotationRate = {360, unit = "deg/s", min = -1e6, meaning = "How fast the body turns; negative is at once"},
  BrakingDecelerationWalking = {2048, unit = "cm/s^2", meaning = "Loss of speed with the stick let go"},
  BrakingFrictionFactor = {2, meaning = "Multiplies the drag when braking"},
  BrakingFriction = {0, unit = "1/s", meaning = "That drag, with bUseSeparateBrakingFriction"},
  BrakingSubStepTime = {1 / 33, unit = "s", rule = true, meaning = "Longest slice of time in which braking is summed"},
  AirControl = {0.05, meaning = "Share of the acceleration that is left in the air"},
  AirControlBoostMultiplier = {2, meaning = "Multiplies that share at low speed"},
  AirControlBoostVelocityThreshold = {25, unit = "cm/s", meaning = "The speed below which it does"},
  FallingLateralFriction = {0, unit = "1/s", meaning = "GroundFriction, in the air"},
  BrakingDecelerationFalling = {0, unit = "cm/s^2", meaning = "BrakingDecelerationWalking, in the air"},
  GravityScale = {1, meaning = "Multiplies the world's gravity"},
  DefaultGravityZ = {-980, unit = "cm/s^2", max = 1e6, rule = true, meaning = "The world's gravity"},
  DefaultTerminalVelocity = {4000, unit = "cm/s", rule = true, meaning = "Fastest fall"},
  JumpZVelocity = {420, unit = "cm/s", meaning = "Launch speed of a jump"},
  JumpMaxHoldTime = {0, unit = "s", meaning = "Time for which holding jump keeps that speed"},
  JumpMaxCount = {1, whole = true, meaning = "Jumps between landings, the first included"},
  bUseSeparateBrakingFriction = {false, rule = true, meaning = "Braking uses BrakingFriction"},
  bOrientRotationToMovement = {false, rule = true, meaning = "The body faces the stick; if false, the camera"},
  bCanCrouch = {false, rule = true, meaning = "Allows crouching"},
  LowerThreshold = {0.2, rule = true, meaning = "Tilt of a raw stick that is ignored"},
  UpperThreshold = {1, rule = true, meaning = "Tilt at which a raw stick reads as full; above LowerThreshold"},
}

memory = {
  jumps = 0, -- since the last landing
  lift = 0, -- seconds for which holding jump still helps
  crouched = false,
}

states = {"idle", "walk", "fall", "crouch"}

--- The next slice of the time that is left: all of it, or else at most `most` and at most half.
local function piece(left, most) return left <= most and left or math.min(most, left * 0.5) end

local function brake(v, friction, deceleration, t, stats)
  local drag = (stats.bUseSeparateBrakingFriction and stats.BrakingFriction or friction) * stats.BrakingFrictionFactor
  if v == STILL or (drag == 0 and deceleration == 0) then return v end
  local before, longest = v, float32(clamp(stats.BrakingSubStepTime, 1 / 75, 1 / 20))
  while t >= 1e-6 do
    local slice = drag == 0 and t or piece(t, longest)
    t = t - slice
    v = v - (v * drag + unit(before) * deceleration) * slice
    if dot(v, before) <= 0 then return STILL end
  end
  return dot(v, v) <= (deceleration == 0 and 1e-4 or 100) and STILL or v
end

local function is_over(v, top) return dot(v, v) > top * top * 1.01 end

local function drive(v, push, top, friction, deceleration, t, stats)
  local before, over = v, is_over(v, top)
  if push == STILL or over then
    v = brake(v, friction, deceleration, t, stats)
    if over and dot(v, v) < top * top and dot(push, before) > 0 then v = unit(before) * top end
  else
    v = v - (v - unit(push) * length(v)) * math.min(friction * t, 1) -- friction only turns it
  end
  if push == STILL then return v end
  return cap(v + push * t, is_over(v, top) and length(v) or top)
end

local function try_jump(body, input, p, stats)
  if input.pressed.jump or not input.held.jump then body.lift = 0 end
  if input.pressed.jump and not body.grounded and body.jumps == 0 then body.jumps = 1 end
  local begins = input.pressed.jump and body.jumps < stats.JumpMaxCount and not body.crouched
  if begins then body.jumps, body.lift = body.jumps + 1, stats.JumpMaxHoldTime end
  if begins or (body.lift > 0 and not body.crouched) then
    p.vy, body.grounded = math.max(p.vy, stats.JumpZVelocity), false
  end
end

--- Of length 1 at most. So tilt scales both the acceleration and the top speed.
local function read_wish(input, stats)
  local stick = input.stick
  if input.raw_stick then
    assert(stats.UpperThreshold > stats.LowerThreshold, "a raw stick needs UpperThreshold above LowerThreshold")
    local travel = (length(stick) - stats.LowerThreshold) / (stats.UpperThreshold - stats.LowerThreshold)
    stick = unit(stick) * clamp(travel, 0, 1)
  end
  return cap(turn(stick, input.camera_yaw), 1)
end

local function air_push(v, push, stats)
  local control, slow = stats.AirControl, stats.AirControlBoostVelocityThreshold
  if stats.AirControlBoostMultiplier > 0 and dot(v, v) < slow * slow then
    control = math.min(control * stats.AirControlBoostMultiplier, 1)
  end
  return cap(push * control, stats.MaxAcceleration)
end

local function top_speed(body, input, p, stats)
  local limit = input.held.run and stats.RunSpeed > 0 and stats.RunSpeed or stats.MaxWalkSpeed
  if body.grounded and body.crouched then limit = stats.MaxWalkSpeedCrouched end
  return math.max(limit * math.min(length(p.wish), 1), stats.MinAnalogWalkSpeed)
end

local function walk(body, input, p, t, stats)
  local top = top_speed(body, input, p, stats)
  p.v = drive(p.v, p.push, top, stats.GroundFriction, stats.BrakingDecelerationWalking, t, stats)
  body.position = body.position + p.v * (t / CM)
  body.grounded = input.floor
end

--- Returns the time that it gives back, and whether it stopped at the apex.
local function fall(body, input, p, t, stats)
  local v, vy, top, whole = p.v, p.vy, top_speed(body, input, p, stats), t
  p.v = drive(v, p.air, top, stats.FallingLateralFriction, stats.BrakingDecelerationFalling, t, stats)
  body.lift = math.max(float32(body.lift - t), 0)
  p.vy = math.max(vy + stats.DefaultGravityZ * stats.GravityScale * t, -stats.DefaultTerminalVelocity)

  local at_apex = vy > 0 and p.vy < 0 and t * vy / (vy - p.vy) >= 1e-4
  if at_apex then
    local share = vy / (vy - p.vy)
    p.v, p.vy, t = lerp(v, p.v, share), 0, t * share
  end

  local rise, share = (vy + p.vy) * 0.5 * t / CM, 1
  body.grounded = input.floor and rise < 0 and body.pos_y + rise <= body.floor_y
  if body.grounded then share = clamp((body.floor_y - body.pos_y) / rise, 0, 1) end
  body.position = body.position + (v + p.v) * (0.5 * t * share / CM)
  body.pos_y = body.grounded and body.floor_y or body.pos_y + rise
  if body.grounded then p.vy, body.lift, body.jumps = 0, 0, 0 end
  return whole - t * share, at_apex
end

local function rotate(body, input, push, stats)
  if not stats.bOrientRotationToMovement then
    body.facing = input.camera_yaw
  elseif dot(push, push) >= 1e-4 then
    local gap = (heading(push) - body.facing + 179.99) % 360 - 179.99 -- a half turn goes clockwise
    local most = stats.RotationRate < 0 and 360 or stats.RotationRate * input.dt
    body.facing = body.facing + clamp(gap, -most, most)
  end
end

local function state_of(body)
  return not body.grounded and "fall" or body.crouched and "crouch" or body.velocity == STILL and "idle" or "walk"
end

function start(body)
  body.state = state_of(body)
end

function step(body, input, stats)
  local wish = read_wish(input, stats)
  local p = {v = body.velocity * CM, vy = body.vel_y * CM, wish = wish, push = wish * stats.MaxAcceleration}
  try_jump(body, input, p, stats)
  body.crouched = stats.bCanCrouch and input.held.crouch
  p.air = air_push(p.v, p.push, stats)

  local left, steps = input.dt, 0
  while left >= 1e-6 and steps < 8 do
    steps = steps + 1
    local t = steps == 8 and left or piece(left, float32(0.05))
    left = left - t
    if body.grounded then
      walk(body, input, p, t, stats)
    else
      local unspent, at_apex = fall(body, input, p, t, stats)
      left = left + unspent
      if at_apex then steps = steps - 1 end
    end
  end

  rotate(body, input, p.push, stats)
  body.velocity, body.vel_y = p.v / CM, p.vy / CM
  body.state = state_of(body)
end
