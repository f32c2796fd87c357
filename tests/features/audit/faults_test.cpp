// Faults that games are known to ship with, each beside its mended twin; and audits of 2D games.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/random.hpp"
#include "features/audit/audit.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class KnownFaults : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/{faults,games}/*.lua .");
  }

  nlohmann::json reportOn(const std::string& options) {
    const Result result = locosim("audit --format json --traces faults --budget 100 --preset " + options);
    EXPECT_LT(result.status, 2) << result.err;
    return nlohmann::json::parse(result.out);
  }
  nlohmann::json finding(const std::string& id, const std::string& preset) {
    return reportOn(preset + " --only " + id)["findings"].at(0);
  }
  bool passes(const std::string& id, const std::string& preset) {
    return reportOn(preset + " --only " + id)["passed"].size() == 1;
  }

  /// A copy of the script with one part replaced.
  std::string twinOf(const std::string& file, const std::string& part, const std::string& with) {
    std::string text = read(file);
    write("twin.lua", text.replace(text.find(part), part.size(), with));
    return "twin.lua";
  }

  std::vector<double> replayed(const std::string& id, const std::string& preset, const std::string& column) {
    std::vector<double> values;
    for (const CsvRow& row : rowsOf(outputOf(fmt::format("locosim --trace faults/{}.json --preset {}", id, preset))))
      values.push_back(std::stod(row.at(column)));
    return values;
  }
  int jumpsIn(const std::string& id, const std::string& preset) {
    int jumps = 0;
    double before = 0;
    for (const double speed : replayed(id, preset, "vel_y")) jumps += std::exchange(before, speed) <= 0 && speed > 0;
    return jumps;
  }
};

std::vector<std::string> idsIn(const nlohmann::json& entries) {
  std::vector<std::string> ids;
  for (const auto& entry : entries) ids.push_back(entry["id"]);
  return ids;
}

TEST_F(KnownFaults, SoundCharactersPassTheChecksOfMemory) {
  outputOf("cp $PROJECT/docs/walkthrough/hero.lua .");
  for (const std::string preset : {"plain.lua", "accumulator.lua", "accumulator.lua --fps 144", "lost-press.lua",
                                   "hero.lua", "pixel.lua", "default", "quake3", "unreal", "starter-assets"}) {
    EXPECT_EQ(reportOn(preset + " --only divergence,history,late-jump")["findings"], nlohmann::json::array()) << preset;
  }
  EXPECT_TRUE(passes("stuck", "plain.lua --set speed=0.008"));
  EXPECT_EQ(idsIn(reportOn("plain.lua")["findings"]), std::vector<std::string>{"frame-rate"});
}

TEST_F(KnownFaults, AFallThatGrowsOnTheGround) {
  EXPECT_TRUE(has(finding("history", "growing-fall.lua")["summary"], "540 m/s after 30 s of standing"));
  EXPECT_LT(std::ranges::min(replayed("history", "growing-fall.lua", "vel_y")), -540);
  EXPECT_TRUE(passes("history", twinOf("growing-fall.lua", "move(body)", "move(body) body.vy = body.vel_y")));
}

TEST_F(KnownFaults, NoCoyoteTimeAtTheFirstLedge) {
  EXPECT_TRUE(has(finding("history", "first-ledge.lua")["summary"], "coyote time is 0 s at first"));
  const std::string mended = twinOf("first-ledge.lua", "body.grounded and not was", "body.grounded");
  EXPECT_EQ(jumpsIn("history", "first-ledge.lua") + 1, jumpsIn("history", mended));
  EXPECT_TRUE(passes("history", mended));
}

TEST_F(KnownFaults, NoBufferAfterALedge) {
  EXPECT_TRUE(has(finding("history", "ledge-buffer.lua")["summary"], "0 s after a ledge"));
  const std::string mended = twinOf("ledge-buffer.lua", " and (body.grounded or body.jumped)", "");
  EXPECT_EQ(jumpsIn("history", "ledge-buffer.lua") + 1, jumpsIn("history", mended));
  EXPECT_TRUE(passes("history", mended));
}

TEST_F(KnownFaults, OtherThingsThatAPastChanges) {
  const auto casesWith = [&](const std::string& rule) {
    twinOf("plain.lua", "memory = {}", "memory = {hurt = false}");
    return finding("history", twinOf("twin.lua", "  move(body)", rule + " move(body)"))["details"]["cases"];
  };
  EXPECT_EQ(
      casesWith(
          "body.hurt = body.hurt or body.vel_y < -15 if body.hurt then body.velocity = cap(body.velocity, 4) end"),
      nlohmann::json({"way walked in a second", "at first", "after a long fall"}));
  EXPECT_EQ(casesWith("if body.vel_y > 8 then body.vel_y, body.hurt = body.hurt and 7 or 8, true end"),
            nlohmann::json({"height of a jump", "at first", "after a jump"}));
}

TEST_F(KnownFaults, AJumpThatIsKeptAfterALedge) {
  EXPECT_EQ(finding("late-jump", "late-jump.lua")["size"], 1);
  EXPECT_EQ(jumpsIn("late-jump", "late-jump.lua"), 1);
  const std::string mended = twinOf("late-jump.lua", "body.left > 0", "body.left > 0 and body.grace > 0");
  EXPECT_EQ(jumpsIn("late-jump", mended), 0);
  EXPECT_TRUE(passes("late-jump", mended));
  EXPECT_EQ(reportOn("late-jump.lua --set jumps=3 --only late-jump")["does_not_apply"].size(), 1U);
}

TEST_F(KnownFaults, AButtonThatSlowsAJump) {
  EXPECT_TRUE(has(finding("jerk", "air-crouch.lua")["summary"], "from 5 m/s to 1 in one frame"));
  EXPECT_EQ(replayed("jerk", "air-crouch.lua", "speed").back(), 1);
  EXPECT_TRUE(passes("jerk", twinOf("air-crouch.lua", "body.velocity = input.direction * s",
                                    "body.velocity = move_toward(body.velocity, input.direction * s, 20 * input.dt)")));
  const std::string halts = "if input.held.stomp then body.velocity = vec(0, 0) ";
  EXPECT_EQ(finding("jerk", twinOf("plain.lua", "  move(body)", halts + "end move(body)"))["size"], 6);
  EXPECT_TRUE(passes("jerk", twinOf("plain.lua", "  move(body)", halts + "body.vel_y = -20 end move(body)")));
}

TEST_F(KnownFaults, AGoalThatIsMultipliedByDt) {
  const std::string summary = finding("frame-rate", "goal-times-dt.lua")["summary"];
  EXPECT_TRUE(has(summary, "8.33 m/s at 30 fps and 1.04 m/s at 240. The goal is multiplied by dt"));
  EXPECT_FALSE(has(summary, "overshoot"));
  EXPECT_NEAR(replayed("frame-rate", "goal-times-dt.lua --fps 240", "speed").back(), 1.04, 0.01);
  EXPECT_FALSE(has(finding("frame-rate", twinOf("goal-times-dt.lua", "speed * input.dt", "speed / 60"))["summary"],
                   "top speed"));
}

TEST_F(KnownFaults, PressesThatAFixedStepMisses) {
  for (const std::string preset : {"lost-press.lua", "lost-press.lua --set tick=0.05"}) {
    const auto found = finding("frame-rate", preset);
    EXPECT_TRUE(has(found["summary"], "Presses are lost"));
    EXPECT_FALSE(has(found["advice"], "fixed"));
    EXPECT_LT(found["details"]["presses_that_jump"], 40);
    EXPECT_EQ(jumpsIn("frame-rate", preset), found["details"]["presses_that_jump"]);
  }
  EXPECT_TRUE(passes("frame-rate", "accumulator.lua"));
}

TEST_F(KnownFaults, AnOrdinarySpreadIsMendedInCode) {
  const auto found = finding("frame-rate", "instant-stop.lua");
  EXPECT_TRUE(found["remedy"].is_null());
  EXPECT_TRUE(found["advice"].get<std::string>().starts_with("Does the game move on a fixed tick"));
  EXPECT_TRUE(has(found["advice"], "the mean of its velocities"));
  EXPECT_TRUE(passes(
      "frame-rate",
      twinOf("instant-stop.lua", "  move(body)",
             "if body.vel_y ~= 0 then body.pos_y = body.pos_y - stats.gravity * input.dt ^ 2 / 2 end move(body)")));
}

TEST_F(KnownFaults, ALerpThatDiverges) {
  const auto report = reportOn("wild-lerp.lua --set acceleration=5318");
  EXPECT_EQ(report["findings"].at(0)["id"], "divergence");
  EXPECT_TRUE(has(report["findings"][0]["summary"], "wild-lerp.lua:9:"));
  EXPECT_EQ(finding("frame-rate", "wild-lerp.lua --set acceleration=5318")["id"], "divergence");
  EXPECT_GT(std::ranges::max(replayed("divergence", "wild-lerp.lua --set acceleration=5318", "speed")), 1000);
  const std::string mended = twinOf("wild-lerp.lua", "k * input.dt", "1 - math.exp(-k * input.dt)");
  EXPECT_TRUE(passes("divergence", mended + " --set acceleration=5318"));
}

TEST_F(KnownFaults, AnErrorOfTheGivenPresetIsNeverPassedOver) {
  for (const std::string only : {"", " --only speed-exploit"})
    EXPECT_TRUE(refused(locosim("audit --preset typo.lua" + only), {"typo.lua:8:", "air_sped"}));
  twinOf("plain.lua", "  move(body)", "if input.dt > 0.03 then body.vel_y = stats.slow end move(body)");
  EXPECT_TRUE(refused(locosim("audit --preset twin.lua --only frame-rate"), {"twin.lua:8:", "slow"}));
  write("still.lua", "function step(body) move(body) end");
  EXPECT_TRUE(refused(locosim("audit --preset still.lua"), {"no input moves"}));
}

TEST_F(KnownFaults, AFasterDiagonal) {
  write("above.lua",
        "function step(body, input) body.velocity = move_toward(body.velocity, input.stick * 5, 8 * input.dt) "
        "move(body) end");
  const auto found = finding("speed-exploit", "above.lua");
  EXPECT_NEAR(found["size"], 41.42, 0.05);
  EXPECT_TRUE(has(found["summary"], "diagonal"));
  EXPECT_NEAR(replayed("speed-exploit", "above.lua", "speed").back(), 5 * std::sqrt(2), 1e-3);
  EXPECT_TRUE(passes("speed-exploit", twinOf("above.lua", "input.stick", "cap(input.stick, 1)")));
}

TEST_F(KnownFaults, ASideOnCharacterGetsTheFindingsOfItsTwinAlongZ) {
  Random random(23);
  for (int round = 0; round < 3; ++round) {
    const std::string rules = fmt::format(R"(
        function step(body, input)
          local push = input.stick.AXIS
          local speed = move_toward(body.velocity.AXIS, push * (input.held.run and {} or 4), {} * input.dt)
          if input.pressed.dash then speed = push * {} end
          if push ~= 0 then body.facing = push > 0 and 0 or 180 end
          body.velocity, body.vel_y = AHEAD * speed, body.vel_y - 24 * input.dt
          if input.pressed.jump and body.grounded then body.vel_y = 8 end
          move(body)
        end)",
                                          random.between(4, 9), random.between(5, 90), random.between(15, 25));
    write("rules", rules);
    outputOf("sed 's/AXIS/x/; s/AHEAD/vec(1, 0)/' rules > x.lua; sed 's/AXIS/z/; s/AHEAD/vec(0, 1)/' rules > z.lua");
    const auto along = reportOn("z.lua");
    const auto across = reportOn("x.lua");
    EXPECT_EQ(across["findings"], along["findings"]) << rules;
    EXPECT_EQ(idsIn(across["does_not_apply"]),
              (std::vector<std::string>{"stick-skew", "dead-zone", "brake-cliff", "spin-flip"}));
    EXPECT_GT(replayed("speed-exploit", "x.lua", "pos_x").back(), 20);
  }
}

TEST_F(KnownFaults, AFixedTickIsTheOnlyRateThatIsPlayed) {
  twinOf("pixel.lua", "  move(body)",
         "assert(input.dt == float32(0.02)) if input.held.crouch then body.velocity = vec(0, 0) end move(body)");
  const Result result = locosim("audit --budget 100 --preset twin.lua");
  EXPECT_TRUE(ended(result, 1, "[does not apply] frame-rate: the game moves on a fixed tick"));
  EXPECT_TRUE(has(result.out, "jerk: 8 tiles/s (128 px/s;"));
  EXPECT_FALSE(has(result.out, "m/s"));
  outputOf("cp $PROJECT/presets/controllers/starter-assets.lua .");
  twinOf("starter-assets.lua", "function step(body, input, stats)",
         "fixed_fps = 30 function step(body, input, stats) assert(input.dt == float32(0.02))");
  EXPECT_TRUE(ended(locosim("audit --budget 100 --preset twin.lua --fps 50"), 1, "at 50 fps"));
}

/// A script, but for what it says of the stick.
class PlayedWithKeys final : public Controller {
 public:
  explicit PlayedWithKeys(const Controller& script) : script_(script), description_(script.description()) {
    description_.readsTilt = false;
  }
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& /*stats*/, const Start& start,
                                                 double fps) const override {
    return script_.begin(Stats(script_), start, fps);
  }

 private:
  const Controller& script_;
  Description description_;
};

TEST(AuditOfKeys, ChecksOfATiltDoNotApply) {
  using namespace auditing;
  static const PlayedWithKeys game(loadScript("keys.lua", R"(
      local function key(x) return x > 0.5 and 1 or x < -0.5 and -1 or 0 end
      function step(body, input) body.velocity = vec(key(input.stick.x), key(input.stick.z)) * 5 move(body) end)"));
  AuditRequest request{.stats = Stats(game), .items = {}, .settings = {.budget = 100}};
  for (const char* id : {"speed-exploit", "stick-skew", "snapback", "dead-zone", "state-flicker"})
    request.items.push_back({&faultCheckNamed(id), 2});
  const std::vector<AuditResult> results = audit(request);
  EXPECT_NEAR(results[0].reading.size, 41.42, 0.05);
  EXPECT_TRUE(has(summaryOf(results[0], request.stats), "diagonal"));
  EXPECT_EQ(std::ranges::count(results, Standing::doesNotApply, &AuditResult::standing), 4);
}

}  // namespace
}  // namespace locosim::test
