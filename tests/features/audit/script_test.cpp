// Audits of controllers written in Lua.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class AuditOfScript : public Sandbox {
 protected:
  /// Writes hero.lua, which jumps and falls, and whose `rules` move it toward `goal`.
  void script(const std::string& rules) {
    write("hero.lua",
          "stats = {speed = 5, rate = 6, gravity = 20, jump_speed = 8}\n"
          "memory = {landed = false, tired = false}\n"
          "function step(body, input, stats)\n"
          "  local goal = input.direction * stats.speed\n" +
              rules +
              "\n  body.vel_y = body.vel_y - stats.gravity * input.dt\n"
              "  if body.grounded and input.pressed.jump then body.vel_y = stats.jump_speed end\n"
              "  local was = body.grounded\n"
              "  move(body)\n"
              "  body.landed = body.grounded and not was\n"
              "end\n");
  }

  nlohmann::json audited(const std::string& options, const std::string& preset = "hero.lua") {
    const Result result = locosim("audit --format json --traces faults --preset " + preset + " " + options);
    EXPECT_LT(result.status, 2) << result.err;
    auto report = nlohmann::json::parse(result.out);
    EXPECT_EQ(result.status, report["findings"].empty() ? 0 : 1);
    return report;
  }

  nlohmann::json checked(const std::string& id, const std::string& list) {
    const nlohmann::json report = audited("--only " + id);
    EXPECT_EQ(report[list].size(), 1U) << report;
    return report[list].at(0);
  }

  /// A column of the trace of a finding.
  std::vector<double> replayed(const std::string& id, const std::string& column,
                               const std::string& options = "--preset hero.lua") {
    std::vector<double> values;
    for (const CsvRow& row : rowsOf(outputOf("locosim --trace faults/" + id + ".json " + options)))
      values.push_back(std::stod(row.at(column)));
    return values;
  }

  const std::string steady = "body.velocity = move_toward(body.velocity, goal, stats.rate * input.dt)\n";
  const std::string eased = "body.velocity = lerp(body.velocity, goal, stats.rate * input.dt)\n";
};

TEST_F(AuditOfScript, ChecksWithoutAMeaningDoNotApply) {
  script(steady);
  const auto report = audited("--all --budget 100 --threshold frame-rate=30");
  std::vector<std::string> ids;
  for (const auto& check : report["does_not_apply"]) ids.push_back(check["id"]);
  EXPECT_EQ(ids, (std::vector<std::string>{"overspeed", "snapback", "brake-cliff", "spin-flip"}));
  for (const auto& finding : report["findings"]) EXPECT_EQ(finding["id"], "state-flicker");
  EXPECT_TRUE(ended(locosim("audit --preset hero.lua --only brake-cliff"), 0, "[does not apply] brake-cliff"));
}

TEST_F(AuditOfScript, FindsAMissingDt) {
  script("body.velocity = move_toward(body.velocity, goal, 0.1)");
  const auto finding = checked("frame-rate", "findings");
  EXPECT_GT(finding["size"], 200);
  EXPECT_TRUE(has(finding["advice"], "by dt"));
  for (const std::string& rules : {steady, eased}) {
    script(rules);
    const auto passed = audited("--only frame-rate --threshold frame-rate=30")["passed"];
    ASSERT_EQ(passed.size(), 1U) << rules;
    EXPECT_EQ(passed[0]["details"]["overshoot_in_hitch"], 0);
  }
}

TEST_F(AuditOfScript, TakesNoRoundingForTheEffectOfAHitch) {
  // Its turns are instant, so it slides by nanometres.
  const Result result = locosim("audit --preset starter-assets --only frame-rate");
  EXPECT_TRUE(ended(result, 1, "hitch changes"));
  EXPECT_FALSE(has(result.out, "turn_slide"));
}

TEST_F(AuditOfScript, TakesNoLongFrameForASlowMove) {
  const auto report =
      nlohmann::json::parse(locosim("audit --preset starter-assets --only frame-rate --format json").out);
  std::map<std::string, nlohmann::json> effects;
  for (const auto& effect : report["findings"].at(0)["details"]["metrics"])
    effects[effect["metric"].get<std::string>()] = effect;
  // It reverses within one frame, however long that is.
  EXPECT_EQ(effects.at("reverse_time")["hitch"], 0);
  EXPECT_EQ(effects.at("reverse_time")["uneven"], 0);
  // Its easing has a weight of 1 in a frame of 100 ms, so a start of 0.3 s is over in that frame.
  EXPECT_NEAR(effects.at("start_time")["hitch"], -66.7, 0.1);
}

TEST_F(AuditOfScript, FindsALerpWhoseWeightPassesOne) {
  script(eased);
  const auto details = [&](const std::string& rate) {
    const auto finding = audited("--only frame-rate --set rate=" + rate)["findings"].at(0);
    EXPECT_TRUE(has(finding["summary"], "lerp")) << rate;
    return finding["details"];
  };
  const auto inHitchOnly = details("15");
  EXPECT_NEAR(inHitchOnly["overshoot_in_hitch"], 50, 1);
  EXPECT_EQ(inHitchOnly["overshoot_at_30_fps"], 0);
  EXPECT_NEAR(details("45")["overshoot_at_30_fps"], 50, 1);
  EXPECT_GE(details("90")["overshoot_at_30_fps"], 100);  // it diverges there, which does not end the audit

  script(steady + "body.facing = lerp(body.facing, heading(input.direction), 45 * input.dt)");
  EXPECT_NEAR(checked("frame-rate", "findings")["size"], 50, 1);
  EXPECT_NEAR(replayed("frame-rate", "facing").front(), 135, 0.01);
}

TEST_F(AuditOfScript, FindsSpeedLostOnLanding) {
  script(steady);
  checked("jerk", "passed");
  script(steady + "if body.landed then body.velocity = body.velocity * 0.5 end");
  const auto finding = checked("jerk", "findings");
  const auto frame = finding["details"]["frame"].get<std::size_t>();
  const std::vector<double> speeds = replayed("jerk", "speed");
  EXPECT_NEAR(speeds.at(frame - 2) - speeds.at(frame - 1), 2.5, 1e-3);
}

TEST_F(AuditOfScript, FindsASecondJumpThatIsShorter) {
  script("body.tired = body.tired or body.landed\nif body.tired then goal = goal * 0.6 end\n" + steady);
  const auto details = checked("jerk", "findings")["details"];
  EXPECT_EQ(details["cases"][0], "a second jump");
  EXPECT_LT(details["second_jump"], 0.8 * details["first_jump"].get<double>());
}

TEST_F(AuditOfScript, FindsDeadZonesThatStack) {
  const std::string once = "local stick = dead_zone(input.stick, 0.125, 0.925)\n";
  script(once + "goal = stick * stats.speed\n" + steady);
  checked("dead-zone", "passed");
  script(once + "goal = dead_zone(stick, 0.125, 0.925) * stats.speed\n" + steady);
  EXPECT_NEAR(checked("dead-zone", "findings")["details"]["raw_dead_zone"], 0.225, 1e-3);
  const std::vector<double> speeds = replayed("dead-zone", "speed");
  EXPECT_EQ(speeds.at(59), 0);
  EXPECT_GT(replayed("dead-zone", "move_y").at(59), 0.2);
  EXPECT_GT(speeds.back(), 4);
}

TEST_F(AuditOfScript, ABodyThatFacesTheStickNeverFlips) {
  script(steady + "if input.tilt > 0 then body.facing = heading(input.direction) end");
  checked("spin-flip", "passed");
}

TEST_F(AuditOfScript, TakingRunAwayIsNoRemedy) {
  script("body.velocity = input.held.run and input.direction * stats.rate or goal");
  const auto finding = checked("jerk", "findings");
  EXPECT_NEAR(finding["size"], 1, 1e-4);
  EXPECT_TRUE(finding["remedy"].is_null()) << finding["remedy"];
}

TEST_F(AuditOfScript, PassesOverRemediesThatFail) {
  script("if stats.rate ~= 6 then error('only 6 will do') end\n" + eased);
  EXPECT_TRUE(checked("frame-rate", "findings")["remedy"].is_null());
  EXPECT_TRUE(refused(locosim("audit --preset hero.lua --set rate=7"), {"only 6 will do"}));
}

TEST_F(AuditOfScript, FindsQuakesDependenceOnFrameRate) {
  const auto metrics =
      audited("--only frame-rate --threshold frame-rate=99", "quake3")["passed"].at(0)["details"]["metrics"];
  const auto jump =
      std::find_if(metrics.begin(), metrics.end(), [](const auto& of) { return of["metric"] == "jump_height"; });
  ASSERT_NE(jump, metrics.end());
  EXPECT_GT((*jump)["spread"], 5);
}

TEST_F(AuditOfScript, FindsQuakesStrafeJump) {
  const auto finding =
      audited("--only speed-exploit --budget 120 --threshold speed-exploit=15", "quake3")["findings"].at(0);
  EXPECT_GT(finding["details"]["camera"], 20);
  const auto leadIn = static_cast<std::size_t>(60 * finding["details"]["lead_in"].get<double>());
  const auto inRace = [&](const char* column) {
    const auto values = replayed("speed-exploit", column, "--preset quake3");
    return values.back() - values.at(leadIn - 1);
  };
  EXPECT_NEAR(100 * (std::hypot(inRace("pos_x"), inRace("pos_z")) / inRace("time") / 10 - 1), finding["size"], 0.5);
}

}  // namespace
}  // namespace locosim::test
