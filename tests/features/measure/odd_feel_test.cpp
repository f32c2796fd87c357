// Metrics of characters that do not behave as the platformer does, and of logs whose columns disagree.
#include "base/format.hpp"
#include "base/words.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class OddFeel : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/faults/*.* $PROJECT/docs/walkthrough/hero.lua .");
  }

  /// The values alone, between commas, with three decimals.
  std::string figures(const std::string& metrics, const std::string& flags) {
    const CsvRow row =
        rowsOf(outputOf(fmt::format("locosim measure --format csv --precision 3 --metrics {} {}", metrics, flags)))
            .at(0);
    std::vector<std::string> values;
    for (const std::string& name : split(metrics, ',')) values.push_back(row.at(name));
    return join(values, ",");
  }

  testing::AssertionResult says(const std::string& metric, const std::string& flags, const std::string& words) {
    return has(outputOf(fmt::format("locosim measure --metrics {} {}", metric, flags)), metric + "  " + words)
           << metric;
  }

  /// plain.lua, with these lines in the place of its last, `move(body)`.
  void writeVariant(const std::string& ending) {
    write("variant.lua", fmt::format(R"(memory = {{t = 0, way = vec(0, 0)}}
function step(body, input)
  local dt = input.dt
  body.velocity = move_toward(body.velocity, input.direction * 6, 40 * dt)
  body.vel_y = body.vel_y - 24 * dt
  if input.pressed.jump and body.grounded then body.vel_y = 9 end
  {}
end)",
                                     ending));
  }
};

TEST_F(OddFeel, MetricsGoByTheMotion) {
  EXPECT_EQ(figures("top_speed,start_time,stop_distance,jump_distance", "--preset posonly.lua"),
            "6.000,0.017,0.000,4.600");
  const CsvRow summary = rowsOf(outputOf("locosim --preset posonly.lua --trace zigzag --summary --precision 3")).at(0);
  EXPECT_EQ(summary.at("peak_speed"), "6.000");
  EXPECT_GT(std::stod(summary.at("distance")), 20);
  EXPECT_EQ(figures("distance", "--preset posonly.lua --trace zigzag"), summary.at("distance"));
  outputOf("locosim --preset posonly.lua --trace zigzag -o log.csv");
  EXPECT_EQ(rowsOf(read("log.csv")).at(30).at("speed"), "0") << "a run shows the script's own velocity";
  EXPECT_EQ(figures("distance", "--log log.csv"), summary.at("distance"));
  EXPECT_EQ(figures("top_speed", "--preset twice.lua"), "12.000");
  EXPECT_EQ(figures("top_speed", "--preset accumulator.lua --fps 144"), "6.000");
}

TEST_F(OddFeel, APositionMayMoveOnATickOrFallByItself) {
  write("ticked.lua", R"(memory = {due = 0, fall = 0}
function step(body, input)
  body.due = body.due + input.dt
  while body.due >= 0.02 do
    body.due = body.due - 0.02
    body.position = body.position + input.direction * 0.1
    body.fall = input.floor and 0 or math.min(body.fall + 0.01, 0.2)
    body.pos_y, body.grounded = body.pos_y - body.fall, input.floor
  end
end)");
  EXPECT_EQ(figures("top_speed,fall_speed", "--preset ticked.lua"), "5.000,10.000");
  write("stays.lua", "function step(body, input) body.velocity = input.direction end");
  EXPECT_TRUE(refused(locosim("measure --preset stays.lua"), {"move(body)"}));
}

TEST_F(OddFeel, ATopSpeedIsWaitedFor) {
  EXPECT_EQ(figures("top_speed", "--preset gear.lua"), "10.000");
  EXPECT_EQ(figures("top_speed", "--preset gear.lua --set after=4.5"), "10.000");
  EXPECT_EQ(figures("top_speed", "--preset car.lua"), "60.000");
  EXPECT_EQ(figures("top_speed,stop_time,jump_distance,jump_height", "--preset car.lua --set speed=500"), ",,,1.763");
}

TEST_F(OddFeel, AJumpCountsFromItsTakeOff) {
  const std::string metrics = "jump_time,jump_distance,jump_height,apex_time,hop_height";
  const std::string plain = figures(metrics, "--preset plain.lua");
  EXPECT_EQ(plain, "0.767,4.600,1.763,0.383,1.763");
  for (const std::string preset : {"--preset windup.lua", "--preset windup.lua --set squat=0.61"}) {
    EXPECT_EQ(figures(metrics, preset), plain);
    outputOf("locosim --trace drill -o log.csv " + preset);
    EXPECT_EQ(figures(metrics + ",jump_delay", "--log log.csv"), figures(metrics + ",jump_delay", preset));
  }
  EXPECT_EQ(figures("jump_delay,multi_jump_distance,jump_buffer", "--preset windup.lua"), "0.167,4.600,0.000");
  EXPECT_EQ(figures("jump_delay", ""), "0.000");
}

TEST_F(OddFeel, AChargedJumpIsChargedInFull) {
  const std::string metrics = "jump_height,jump_time,jump_distance,apex_time";
  const std::string full = figures(metrics, "--preset plain.lua --set jump_speed=12");
  EXPECT_EQ(full.substr(0, 5), "3.100");
  EXPECT_EQ(figures(metrics, "--preset charge.lua"), full);
  EXPECT_EQ(figures(metrics, "--preset charge.lua --set charge_time=3.5"), full);
  EXPECT_EQ(figures("jump_delay,multi_jump_height", "--preset charge.lua"), "0.500,3.100");
  outputOf("locosim --trace drill -o log.csv --preset charge.lua");
  EXPECT_EQ(figures(metrics, "--log log.csv"), full);
}

TEST_F(OddFeel, AReboundIsALandingAndNoBufferedJump) {
  writeVariant(R"(local fall = -body.vel_y
  move(body)
  if body.grounded and fall > 4 then body.vel_y, body.grounded = fall / 2, false end)");
  EXPECT_EQ(figures("jump_time,multi_jump_distance,jump_buffer", "--preset variant.lua"), "0.767,4.600,0.000");
}

TEST_F(OddFeel, ADashWithNoStateIsToldByItsSpeed) {
  EXPECT_EQ(figures("dash_distance,dash_interval", "--preset hero.lua"), "3.250,0.217");
  EXPECT_TRUE(says("air_dash_distance", "--preset hero.lua", "unlimited"));
  writeVariant("if input.pressed.dash then body.velocity = input.direction * 15 end move(body)");
  EXPECT_EQ(figures("dash_distance", "--preset variant.lua"), "2.589") << "an impulse lasts until it has faded";
  writeVariant("if input.pressed.dash then body.position = body.position + input.direction * 4 end move(body)");
  EXPECT_EQ(figures("dash_distance", "--preset variant.lua"), "4.200") << "a blink";
  writeVariant(R"(if input.pressed.dash and input.clock > 2 then body.velocity = input.direction * 15 end move(body))");
  EXPECT_EQ(figures("dash_distance", "--preset variant.lua"), "2.589") << "it starts on a cooldown";
}

TEST_F(OddFeel, RestIsRelativeToTheSpeed) {
  EXPECT_EQ(figures("stop_time,air_stop_time,turn_time", "--preset slow.lua"),
            figures("stop_time,air_stop_time,turn_time", "--preset plain.lua --set speed=0.8 --set accel=4"));
  EXPECT_EQ(figures("stop_time", "--preset slow.lua"), "0.200");
}

TEST_F(OddFeel, WindowsAreThoseOfThePlayer) {
  EXPECT_EQ(figures("jump_buffer", "--preset own-sensor.lua"), "0.000");
  EXPECT_EQ(figures("jump_buffer", "--set jumpBuffer=0.14 --set revision=later"), "0.133");
  EXPECT_EQ(figures("coyote_time", "--set coyoteJumpThreshold=3.01"), "3.000");
  EXPECT_TRUE(says("coyote_time", "--preset late-jump.lua --set coyote_time=0", "unlimited"));
  EXPECT_TRUE(says("fall_speed", "--preset plain.lua", "unlimited"));
  EXPECT_EQ(figures("fall_speed", "--set fallGravity=1"), "50.000");
}

TEST_F(OddFeel, WhatIsUnlimitedIsAboveEveryNumber) {
  const std::string sweep = "locosim sweep --vary coyoteJumpThreshold=0.26,99,0 --metrics coyote_time --no-header ";
  EXPECT_EQ(outputOf(sweep + "--where coyote_time=0.1:"), "0.26,0.25\n99,\n");
  EXPECT_EQ(outputOf(sweep + "--where coyote_time=0.1:1"), "0.26,0.25\n");
  EXPECT_EQ(outputOf(sweep + "--sort coyote_time --descending --top 1"), "99,\n");
  EXPECT_EQ(locosim("tune --preset late-jump.lua --target coyote_time=0.1:").status, 0);
  EXPECT_TRUE(
      ended(locosim("tune --preset late-jump.lua --target coyote_time=:0.1 --free coyote_time"), 1, "unlimited"));
  for (const auto& [limit, status] : {std::pair("min", 0), {"max", 1}}) {
    write("suite.json",
          fmt::format(
              R"({{"cases": [{{"name": "fall", "preset": "plain.lua", "expect": {{"fall_speed": {{"{}": 50}}}}}}]}})",
              limit));
    EXPECT_EQ(locosim("check suite.json").status, status) << limit;
  }
}

TEST_F(OddFeel, AMoveThatIsSwitchedOffDoesNotApply) {
  for (const auto& [metrics, flags] :
       {std::pair("backflip_height", "--preset no-backflip.json"),
        {"backflip_height", "--set canBackflip=false"},
        {"jump_time,hop_height,apex_time,multi_jump_height,coyote_time,jump_delay", "--set canJump=false"},
        {"dash_distance,dash_interval", "--set canGroundDash=false"},
        {"air_dash_distance", "--set canAirDash=false"},
        {"glide_ratio", "--set canGlide=false"},
        {"spin_jump_height", "--set canAirSpin=false"},
        {"crawl_speed,crawl_stop_time", "--set revision=later --set canCrawl=false"},
        {"crawl_speed,crouch_slide_distance", "--set revision=later --set canCrouch=false"}}) {
    for (const std::string& metric : split(metrics, ',')) EXPECT_TRUE(says(metric, flags, "does not apply"));
  }
  EXPECT_EQ(figures("jump_height,multi_jump_height", "--set maxJumpHeight=0"), "0.000,0.000");
}

TEST_F(OddFeel, AScriptThatOnlyCallsSuperIsThePlatformer) {
  write("heir.lua",
        "inherits = 'platformer'\ncollider = {width = 0}\nfunction step(body, input) super(body, input) end");
  for (const std::string flags :
       {"", "--fps 30", "--set revision=later", "--set canJump=false --set canGroundDash=false --set friction=0.4"}) {
    const auto rows =
        rowsOf(outputOf("locosim measure --preset default heir.lua --metrics every --format csv " + flags));
    for (const auto& [name, value] : rows.at(0)) {
      EXPECT_TRUE(name == "preset" || rows.at(1).at(name) == value)
          << name << " is " << rows.at(1).at(name) << ", not " << value << ", with " << flags;
    }
  }
  write("eased.lua", R"(inherits = "platformer"
function step(body, input)
  local before = body.velocity
  super(body, input)
  if input.tilt == 0 then body.velocity = before * 0.9 end
end)");
  EXPECT_EQ(figures("stop_time", "--preset eased.lua"), "1.017");
}

TEST_F(OddFeel, ALogWhoseTimeAndDtDisagreeIsRefusedUnlessDtIsOnlyRounded) {
  EXPECT_TRUE(refused(locosim("measure --log every-other-frame.csv --metrics jump_time"), {"--map dt="}));
  outputOf("locosim --preset plain.lua --trace drill -o log.csv");
  outputOf("awk 'NR % 9 != 0' log.csv > dropped.csv");
  EXPECT_TRUE(refused(locosim("measure --log dropped.csv"), {"rows are missing"}));
  outputOf("awk -F, -v OFS=, 'NR > 900 {$2 += 60} 1' log.csv > paused.csv");
  outputOf("locosim --preset plain.lua --trace drill --precision 3 -o rounded.csv");
  for (const std::string log : {"paused.csv", "rounded.csv"}) EXPECT_EQ(figures("jump_time", "--log " + log), "0.767");
}

TEST_F(OddFeel, ASpeedThatIsNotOverTheGroundIsIgnored) {
  EXPECT_EQ(figures("distance,peak_speed", "--log speed3d.csv"), "0.000,0.000");
  write("both.csv", "dt,vel_x,vel_y,vel_z,speed\n0.5,0,0,3,3\n0.5,0,4,3,5\n");
  EXPECT_EQ(figures("distance", "--log both.csv"), "3.000");
  outputOf("locosim --preset twice.lua --trace drill -o twice.csv");
  EXPECT_TRUE(refused(locosim("measure --log twice.csv"), {"the velocity is 0.5 times", "--map vel_x="}));
  EXPECT_TRUE(says("peak_height", "--log air-start.csv", "3 m "));
  EXPECT_TRUE(has(locosim("measure --log air-start.csv").out, "counted from the height at the start"));
}

TEST_F(OddFeel, AGameMayTickAtOneRateAndLogAtAnother) {
  const std::string metrics =
      "top_speed,start_time,stop_time,stop_distance,reverse_time,turn_slide,jump_time,jump_height,hop_height";
  const std::vector<std::string> want = split(figures(metrics, "--preset accumulator.lua --fps 200"), ',');
  for (const auto& [fps, motion] : {std::pair(60, "vel_x,vel_z,pos_x,pos_z"),
                                    {30, "vel_x,vel_z,pos_x,pos_z"},
                                    {240, "vel_x,vel_z,pos_x,pos_z"},
                                    {60, "pos_x,pos_z"},
                                    {144, "pos_x,pos_z"}}) {
    outputOf(
        fmt::format("locosim --preset accumulator.lua --trace drill --fps {} -o log.csv --columns "
                    "dt,move_x,move_y,buttons,pos_y,grounded,{}",
                    fps, motion));
    const std::vector<std::string> got = split(figures(metrics, "--log log.csv"), ',');
    for (std::size_t i = 0; i < want.size(); ++i) {
      ASSERT_NE(got.at(i), "") << split(metrics, ',')[i] << " at " << fps << " from " << motion;
      EXPECT_NEAR(std::stod(got[i]), std::stod(want[i]), 0.04) << i << " at " << fps << " from " << motion;
    }
  }
}

TEST_F(OddFeel, ALogGivesTheHigherOfTwoSpeedsThatAPushKept) {
  outputOf("locosim --preset stamina.lua --trace drill -o tiring.csv");
  EXPECT_EQ(figures("top_speed,run_top_speed", "--log tiring.csv"), "6.000,10.000");
}

}  // namespace
}  // namespace locosim::test
