-- States of its own, a timer that counts up, a moment on the clock and a count of frames. It moves itself, and it
-- divides by a stat, so that 0 fails.
stats = {
  speed = 5, time_to_speed = 0.3, gravity = 20, jump_speed = 8,
  roll_speed = 11, roll_time = 0.4, roll_every = 1.5, landing_frames = {5, whole = true},
}
states = {"stand", "jog", "air", "roll"}
memory = {age = 0, rolled_at = -100, stunned = 0}

function step(body, input, stats)
  body.age = body.age + input.dt
  if body.state == "roll" then
    if body.age >= stats.roll_time then body.state = "jog" end
  elseif input.pressed.dash and body.grounded and input.tilt > 0 and input.clock - body.rolled_at >= stats.roll_every then
    body.state, body.age, body.rolled_at = "roll", 0, input.clock
    body.velocity = input.direction * stats.roll_speed
  elseif body.stunned > 0 then
    body.stunned = body.stunned - 1
    body.velocity = body.velocity * 0.8
  else
    body.velocity = body.velocity + (input.direction * stats.speed - body.velocity) * (input.dt / stats.time_to_speed)
    if body.grounded and input.pressed.jump then body.vel_y = stats.jump_speed end
  end

  body.vel_y = body.vel_y - stats.gravity * input.dt
  body.position = body.position + body.velocity * input.dt
  body.pos_y = body.pos_y + body.vel_y * input.dt
  local landed = input.floor and body.pos_y <= body.floor_y and body.vel_y <= 0
  if landed and not body.grounded then body.stunned = stats.landing_frames end
  if landed then body.pos_y, body.vel_y = body.floor_y, 0 end
  body.grounded = landed
  if body.state ~= "roll" then body.state = not landed and "air" or input.tilt > 0 and "jog" or "stand" end
end
