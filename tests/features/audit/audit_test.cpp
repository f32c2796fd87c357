// Each finding on a preset that has it and one that does not, with its trace replayed and its remedy applied.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "features/audit/audit.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

double numberAfter(const std::string& json, const std::string& key) {
  const std::size_t place = json.find('"' + key + "\": ");
  return place == std::string::npos ? NAN : std::stod(json.substr(place + key.size() + 4));
}

double cell(const CsvRow& row, const std::string& column) { return std::stod(row.at(column)); }

long countOf(const std::vector<CsvRow>& rows, const std::string& transition) {
  return std::count_if(rows.begin(), rows.end(), [&](const CsvRow& row) { return row.at("transition") == transition; });
}

class Audit : public Sandbox {
 protected:
  /// The JSON of an audit that must find `id`. Leaves its trace in faults/, and any remedy as the preset remedy.json.
  std::string find(const std::string& id, const std::string& flags = "") {
    const Result result = locosim("audit --format json --traces faults --only " + id + " " + flags);
    EXPECT_EQ(result.status, 1) << result.out << result.err;
    if (const std::size_t set = result.out.find("\"set\": "); set != std::string::npos) {
      write("remedy.json", result.out.substr(set + 7, result.out.find('}', set) - set - 6));
    }
    return result.out;
  }

  nlohmann::json findingOf(const std::string& id, const std::string& flags = "") {
    return nlohmann::json::parse(find(id, flags))["findings"][0];
  }

  bool passes(const std::string& id, const std::string& flags) {
    return locosim("audit --only " + id + " " + flags).status == 0;
  }

  std::vector<CsvRow> replay(const std::string& id, const std::string& flags = "") {
    return rowsOf(outputOf("locosim --trace faults/" + id + ".json " + flags));
  }
};

TEST_F(Audit, StickSkew) {
  const std::string json = find("stick-skew");
  EXPECT_NEAR(numberAfter(json, "keyboard_skew"), 10, 0.1);
  EXPECT_NEAR(numberAfter(json, "raw_dead_zone"), 0.225, 1e-3);
  const auto skewIn = [](const std::vector<CsvRow>& rows) {
    const auto heading = [&](std::size_t i) { return std::atan2(cell(rows[i], "dir_x"), cell(rows[i], "dir_z")); };
    return std::abs(heading(0) + heading(90)) * 180 / std::acos(-1);
  };
  EXPECT_NEAR(skewIn(replay("stick-skew")), numberAfter(json, "size"), 0.01);
  EXPECT_EQ(skewIn(replay("stick-skew", "--preset remedy.json")), 0);
  EXPECT_TRUE(passes("stick-skew", "--preset repaired"));
}

TEST_F(Audit, Overspeed) {
  EXPECT_EQ(numberAfter(find("overspeed"), "size"), 1.5);
  const CsvRow last = replay("overspeed").back();
  EXPECT_EQ(last.at("buttons"), "");
  EXPECT_EQ(cell(last, "speed"), 7.5);
  EXPECT_EQ(cell(replay("overspeed", "--preset remedy.json").back(), "speed"), 6);
  EXPECT_TRUE(passes("overspeed", "--preset repaired"));
  EXPECT_TRUE(has(outputOf("locosim audit --only overspeed --set overspeed=clampOnRelease"), "escapes the clamp"));
}

TEST_F(Audit, FrameRate) {
  const std::string json = find("frame-rate", "--set canGroundDash=false");
  EXPECT_TRUE(has(json, R"("metric": "stop_distance", "spread": 15.)"));
  EXPECT_TRUE(has(json, R"("metric": "jump_height", "spread": 6.59)"));
  EXPECT_LT(numberAfter(json, "hitch"), -15);
  EXPECT_NE(numberAfter(json, "uneven"), 0);
  EXPECT_TRUE(has(json, "\"remedy\": null"));
  EXPECT_TRUE(has(json, "fixedFps"));
  const double slow = cell(replay("frame-rate", "--fps 30").back(), "pos_z");
  const double fast = cell(replay("frame-rate", "--fps 240").back(), "pos_z");
  EXPECT_NEAR(100 * (fast / slow - 1), numberAfter(json, "size"), 0.01);
  EXPECT_TRUE(passes("frame-rate", "--preset icy --set maxJumpHeight=30 --set dashDuration=0.7"));
}

TEST_F(Audit, SpeedExploit) {
  const auto gainIn = [](const std::vector<CsvRow>& rows) {
    const CsvRow& last = rows.back();
    return 100 * (std::hypot(cell(last, "pos_x"), cell(last, "pos_z")) / cell(last, "time") / 7.5 - 1);
  };
  const std::string json = find("speed-exploit", "--budget 600");
  EXPECT_GT(numberAfter(json, "size"), 100);
  EXPECT_NEAR(gainIn(replay("speed-exploit")), numberAfter(json, "size"), 0.01);
  EXPECT_LE(gainIn(replay("speed-exploit", "--preset remedy.json")), 2);
  const std::string clean = outputOf("locosim audit --only speed-exploit --budget 600 --preset remedy.json");
  EXPECT_TRUE(has(clean, "600 patterns"));
  EXPECT_TRUE(has(clean, "exist."));

  EXPECT_GT(numberAfter(find("speed-exploit", "--search-without jump,dash,dive"), "stick"), 2);
  for (const CsvRow& row : replay("speed-exploit")) ASSERT_EQ(row.at("buttons"), "run");
}

TEST_F(Audit, Snapback) {
  EXPECT_NEAR(numberAfter(find("snapback"), "least_overshoot"), 0.225, 1e-3);
  EXPECT_EQ(countOf(replay("snapback"), "walk>brake"), 1);
  EXPECT_EQ(countOf(replay("snapback", "--preset remedy.json"), "walk>brake"), 0);
  EXPECT_TRUE(passes("snapback", "--preset remedy.json"));
  EXPECT_TRUE(passes("snapback", "--overshoot 0.2"));
}

TEST_F(Audit, BrakeCliff) {
  const std::string json = find("brake-cliff");
  EXPECT_NEAR(numberAfter(json, "angle"), 96.1, 0.05);
  std::map<std::string, double> lowest{{"95", 99}, {"193", 99}};
  for (const CsvRow& row : replay("brake-cliff")) {
    double& speed = lowest.at(row.at("camera_yaw"));
    speed = std::min(speed, cell(row, "speed"));
  }
  EXPECT_NEAR(lowest["95"], numberAfter(json, "size"), 1e-4);
  EXPECT_EQ(lowest["193"], 0);
  EXPECT_EQ(countOf(replay("brake-cliff", "--preset remedy.json"), "walk>brake"), 0);
  EXPECT_TRUE(passes("brake-cliff", "--preset remedy.json"));
  EXPECT_GT(numberAfter(find("brake-cliff", "--set revision=later"), "size"), 3);  // it brakes two frames late
}

TEST_F(Audit, StateFlicker) {
  EXPECT_GT(numberAfter(find("state-flicker"), "size"), 10);
  EXPECT_GT(countOf(replay("state-flicker"), "walk>idle"), 10);
  EXPECT_LE(countOf(replay("state-flicker", "--set friction=1.5"), "walk>idle"), 3);
  EXPECT_TRUE(passes("state-flicker", "--set friction=1.5"));
  EXPECT_TRUE(passes("state-flicker", "--noise 0"));
}

TEST_F(Audit, Stuck) {
  EXPECT_TRUE(passes("stuck", ""));
  EXPECT_TRUE(has(find("stuck", "--set acceleration=0"), "\"cases\": [\"walking\"]"));
  EXPECT_EQ(cell(replay("stuck", "--set acceleration=0").back(), "pos_z"), 0);
  EXPECT_TRUE(has(find("stuck", "--set friction=0"), "\"stopping\""));
  EXPECT_EQ(cell(replay("stuck", "--set friction=0").back(), "speed"), 7.5);
  EXPECT_TRUE(has(find("stuck", "--set gravity=0 --set fallGravity=0 --set topSpeed=5"), "\"jumping\""));
  EXPECT_EQ(replay("stuck", "--set gravity=0").back().at("grounded"), "0");
  EXPECT_EQ(read("remedy.json"), R"({"gravity": 38, "fallGravity": 65})");
  for (const std::string stat : {"runningTopSpeed", "deceleration", "crouchFriction", "crawlingFriction",
                                 "backflipGravity", "glidingGravity", "airDiveFriction", "stompDownwardForce"}) {
    EXPECT_FALSE(passes("stuck", "--set " + stat + "=0")) << stat;
  }
}

TEST_F(Audit, Jerk) {
  const auto finding = findingOf("jerk", "--preset repaired");
  EXPECT_EQ(finding["size"], 2.5);
  const std::vector<CsvRow> rows = replay("jerk", "--preset repaired");
  const auto frame = finding["details"]["frame"].get<std::size_t>();
  EXPECT_EQ(cell(rows.at(frame - 2), "speed"), 8.5);
  EXPECT_EQ(cell(rows.at(frame - 1), "speed"), 6);
  EXPECT_EQ(rows.at(frame - 1).at("grounded"), "0");
  EXPECT_TRUE(passes("jerk", "--preset run"));
  // A landing spends a frame in idle, whose friction takes more than the next frame's acceleration gives.
  const auto landing = findingOf("jerk", "--set friction=120 --set runningTopSpeed=6");
  EXPECT_NEAR(landing["size"], (120 - 13) / 60.0, 1e-3);
  EXPECT_EQ(landing["details"]["cases"][1], "on landing");
}

TEST_F(Audit, DeadZone) {
  const auto finding = findingOf("dead-zone", "--preset repaired");
  EXPECT_NEAR(finding["size"], 42.7, 0.05);
  EXPECT_NEAR(finding["details"]["raw_dead_zone"], 0.225, 1e-3);
  const CsvRow last = replay("dead-zone", "--preset repaired").back();
  const double off =
      std::atan2(cell(last, "move_x"), cell(last, "move_y")) - std::atan2(cell(last, "vel_x"), cell(last, "vel_z"));
  EXPECT_NEAR(std::abs(off) * 180 / std::acos(-1), 42.7, 0.05);
  EXPECT_TRUE(passes("dead-zone", "--preset repaired --set deadZone=0"));
}

TEST_F(Audit, SpinFlip) {
  const auto finding = findingOf("spin-flip", "--preset repaired");
  EXPECT_EQ(finding["size"], 6);
  EXPECT_EQ(finding["details"]["frames"], 120);
  const std::vector<CsvRow> rows = replay("spin-flip", "--preset repaired");
  int against = 0;
  for (std::size_t i = 1; i < rows.size(); ++i)
    against += std::remainder(cell(rows[i], "facing") - cell(rows[i - 1], "facing"), 360) < -0.01 ? 1 : 0;
  EXPECT_EQ(against, 6);
  EXPECT_TRUE(passes("spin-flip", "--preset repaired --set deceleration=60"));
}

TEST_F(Audit, EveryCheckRunsUnlessOnlyLeavesItOut) {
  const std::string waived =
      "audit --preset repaired --budget 100 --allow speed-exploit,frame-rate,snapback,brake-cliff,state-flicker";
  const Result usual = locosim(waived);
  EXPECT_TRUE(ended(usual, 1, "5 findings"));
  EXPECT_EQ(locosim(waived + " --all").out, usual.out);
  const auto notRun = nlohmann::json::parse(outputOf("locosim audit --only stuck,history --format json"))["not_run"];
  EXPECT_EQ(notRun.size(), auditing::faultChecks().size() - 2);
  EXPECT_EQ(notRun[0], "divergence");
  EXPECT_TRUE(refused(locosim("audit --all --only jerk"), {"--all", "--only"}));
}

TEST_F(Audit, SaysWhichFindingsRestOnAssumedRules) {
  write("Hero.asset",
        "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Hero\n  acceleration: 13\n  topSpeed: 6\n"
        "  turningDrag: 28\n  runningTopSpeed: 7.5\n  runningTurningDrag: 14\n  gravity: 38\n  multiJumps: 1\n");
  write("linked.json", R"({"extends": "Hero.asset"})");
  write("stated.json", R"({"extends": "Hero.asset", "overspeed": "keep"})");
  const auto skew = findingOf("stick-skew", "--preset Hero.asset");
  EXPECT_EQ(skew["assumed"], true);
  EXPECT_EQ(skew["rests_on"].size(), 1U);
  EXPECT_EQ(skew["rests_on"][0]["rule"], "deadZoneRemap");
  EXPECT_TRUE(ended(locosim("audit --only overspeed --preset Hero.asset"), 1, "ClampMagnitude"));
  for (const std::string flags : {"--preset Hero.asset", "--preset linked.json"})
    EXPECT_EQ(findingOf("overspeed", flags)["assumed"], true) << flags;
  for (const std::string flags : {"", "--preset stated.json", "--preset Hero.asset --set overspeed=keep"})
    EXPECT_EQ(findingOf("overspeed", flags)["assumed"], false) << flags;
  EXPECT_EQ(findingOf("brake-cliff", "--preset Hero.asset")["assumed"], false);
}

TEST_F(Audit, RemedyMovesTheFeelLeastAndSaysWhatItMoves) {
  const auto remedy = findingOf("overspeed")["remedy"];
  EXPECT_EQ(remedy["set"], nlohmann::json({{"overspeed", "clampOnRelease"}}));
  ASSERT_EQ(remedy["moves"].size(), 1U);
  EXPECT_EQ(remedy["moves"][0]["metric"], "run_release_time");
  // Only a friction that makes a stop 12 m long would do.
  EXPECT_TRUE(findingOf("state-flicker")["remedy"].is_null());

  const auto moves = findingOf("brake-cliff")["remedy"]["moves"];
  const auto before = nlohmann::json::parse(outputOf("locosim measure --format json"))[0];
  const auto after = nlohmann::json::parse(outputOf("locosim measure --format json --preset remedy.json"))[0];
  for (const auto& metric : before.items()) {
    const std::string& name = metric.key();
    EXPECT_EQ(bool(has(moves.dump(), '"' + name + '"')), name != "preset" && after[name] != before[name]) << name;
  }
}

TEST_F(Audit, NamesWhatARemedyBrings) {
  EXPECT_EQ(findingOf("overspeed", "--only jerk,stuck")["remedy"]["brings"], nlohmann::json({"jerk"}));
  EXPECT_TRUE(ended(locosim("audit --only overspeed,jerk"), 1, "but brings jerk"));
  EXPECT_FALSE(passes("jerk", "--preset remedy.json"));
  EXPECT_TRUE(findingOf("overspeed", "--only stuck")["remedy"]["brings"].empty());
}

TEST(AuditProgress, CountsEveryStepAndMovesWithinALongCheck) {
  using namespace auditing;
  AuditRequest request{.stats = {}, .items = {{&faultCheckNamed("speed-exploit"), 1000}}, .settings = {.budget = 100}};
  std::uint64_t steps = 0;
  int advances = 0;
  request.onSteps = [&](std::uint64_t more) {
    steps += more;
    advances += more > 0 ? 1 : 0;
  };
  EXPECT_EQ(audit(request).front().standing, Standing::passed);
  EXPECT_EQ(steps, kStepsPerCheck);
  EXPECT_GT(advances, 50);
}

TEST_F(Audit, AllowAndThresholdsDecideTheExitStatus) {
  const std::string two = "audit --only overspeed,brake-cliff ";
  EXPECT_EQ(locosim(two + "--allow overspeed").status, 1);
  EXPECT_EQ(locosim(two + "--allow overspeed --threshold brake-cliff=5").status, 1);
  const Result waived = locosim(two + "--allow overspeed --threshold brake-cliff=6 --format json");
  EXPECT_EQ(waived.status, 0);
  EXPECT_TRUE(has(waived.out, "\"findings\": []"));
  EXPECT_TRUE(refused(locosim("audit --allow overspeeed"), {"--allow", "did you mean \"overspeed\""}));
  EXPECT_TRUE(refused(locosim("audit --threshold stuck=-1"), {"--threshold", "-1"}));
  EXPECT_TRUE(refused(locosim("audit --search-without run"), {"unknown button"}));
}

TEST_F(Audit, ThreadsChangeNothing) {
  const Result one = locosim("audit --budget 100 --threads 1");
  EXPECT_TRUE(has(one.out, "10 findings"));
  EXPECT_EQ(locosim("audit --budget 100 --threads 3").out, one.out);
}

}  // namespace
}  // namespace locosim::test
