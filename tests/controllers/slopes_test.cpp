// The two Unity controllers on a slope. The known answers are from their rules, retyped and run on PhysX 5.6.1.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "io/preset_file.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

struct Known {
  float speed;
  float z;
  int framesInAir = 0;
};

Stats withFactor(float on) { return statsWith({{"applySlopeFactor", on}, {"slopeFriction", 18}}); }
Stats laterRevision() { return statsWith({{"revision", 1}}); }
Stats starter() { return loadPreset("starter-assets").stats; }

void expectOnSlopes(const Stats& stats, const std::vector<Step>& steps, const std::array<Known, 4>& known) {
  constexpr std::array<float, 4> kSlopes{-30, -15, 15, 30};
  for (std::size_t i = 0; i < kSlopes.size(); ++i) {
    SCOPED_TRACE(kSlopes.at(i));
    const std::vector<Frame> frames = play(stats.onSlope(kSlopes.at(i)), steps);
    EXPECT_NEAR(frames.back().speed, known.at(i).speed, 0.01);
    EXPECT_NEAR(frames.back().posZ, known.at(i).z, 0.01);
    EXPECT_EQ(std::ranges::count(frames, false, &Frame::grounded), known.at(i).framesInAir);
  }
}

TEST(Slopes, PushThePlatformerDownhill) {
  const Stats on = withFactor(1);
  expectOnSlopes(on, {Step::hold(5, 0, 1)}, {{{30.355F, 133.99F, 219}, {6, 28.565F}, {6, 28.565F}, {0, -1.632F}}});
  expectOnSlopes(on, {Step::hold(5, 0, 1, button::run)},
                 {{{29.493F, 131.751F, 221}, {7.5F, 35.679F}, {7.5F, 35.679F}, {0.411F, -1.689F}}});
  expectOnSlopes(on, {Step::hold(3, 0, 0)}, {{{18.703F, 28.146F}, {0, 0}, {0, 0}, {18.703F, -28.146F}}});
  expectOnSlopes(on, {Step::hold(1, 0, 1, button::run), Step::hold(1.5, 0, 1, button::run | button::jump)},
                 {{{28.964F, 55.649F, 84}, {7.5F, 16.918F, 52}, {7.5F, 16.918F, 43}, {2.601F, 7.603F, 42}}});
}

TEST(Slopes, LeaveAWalkAloneWithoutTheFactor) {
  constexpr Known kLevel{6, 28.565F};
  for (const Stats& stats : {withFactor(0), laterRevision()})
    expectOnSlopes(stats, {Step::hold(5, 0, 1)}, {kLevel, kLevel, kLevel, kLevel});
  for (const Stats& stats : {withFactor(0), laterRevision(), starter()})
    expectOnSlopes(stats, {Step::hold(3, 0, 0)}, {});
}

TEST(Slopes, DropAwayUnderADashAndASprint) {
  const std::vector<Step> dash{Step::hold(0.5, 0, 1), Step::hold(1, 0, 1, button::dash)};
  expectOnSlopes(withFactor(0), dash, {{{6, 13.575F, 45}, {6, 13.569F, 36}, {6, 13.582F}, {6, 13.582F}}});
  expectOnSlopes(laterRevision(), dash, {{{6, 13.569F, 45}, {6, 13.569F, 36}, {6, 13.049F}, {6, 11.585F}}});
  constexpr Known kSprint{5.335F, 26.239F};
  expectOnSlopes(starter(), {Step::hold(5, 0, 1, button::run)}, {{{5.335F, 26.239F, 294}, kSprint, kSprint, kSprint}});
}

using SlopeCommands = Sandbox;

TEST_F(SlopeCommands, FindTheSteepestThatIsWalkedUp) {
  const std::string measure = "locosim measure --metrics max_slope,max_step --format csv --no-header ";
  EXPECT_EQ(outputOf(measure + "--set slopeFriction=18"), "default,60,20,\n");
  EXPECT_EQ(outputOf(measure + "--set applySlopeFactor=false"), "default,60,45,\n");
  EXPECT_EQ(outputOf(measure + "--set revision=later"), "default,60,45,\n");
  EXPECT_EQ(outputOf(measure + "--preset starter-assets --preset unreal"), "starter-assets,60,45,\nunreal,60,,\n");
  EXPECT_TRUE(ended(locosim("tune --target 'max_slope>=30' --free acceleration"), 0, "acceleration"));
}

TEST_F(SlopeCommands, ASlopeThatStopsItCountsThoughSteeperOnesDoNot) {
  // The push is 25 times the cosine: 23.49 just past 20 degrees, and 23.34 at 21.
  const std::string measure = "locosim measure --metrics max_slope --format csv --no-header --set acceleration=";
  EXPECT_EQ(outputOf(measure + "22"), "default,60,20\n");
  EXPECT_EQ(outputOf(measure + "23.45"), "default,60,20\n");
  EXPECT_EQ(outputOf(measure + "24"), "default,60,45\n");
}

TEST_F(SlopeCommands, AStopDownhillBeginsOnTheGround) {
  const auto rows =
      rowsOf(outputOf("locosim sweep --set revision=later --vary surface.slope=0,-20,-40 --metrics stop_distance"));
  for (const CsvRow& row : rows)
    EXPECT_NEAR(std::stod(row.at("stop_distance")), std::stod(rows[0].at("stop_distance")), 1e-3);
}

TEST_F(SlopeCommands, TheTopSpeedDownhillIsThatOfTheBoundsAndNotOfTheFirstTakeOff) {
  write("minute.json", R"({"steps": [{"seconds": 60, "move": [0, 1]}]})");
  const auto rows = rowsOf(
      outputOf("locosim sweep --trace minute.json --vary surface.slope=-44:-24:5 --metrics top_speed,peak_speed"));
  ASSERT_EQ(rows.size(), 5U);
  for (const CsvRow& row : rows) EXPECT_NEAR(std::stod(row.at("top_speed")) / std::stod(row.at("peak_speed")), 1, 0.01);
}

TEST_F(SlopeCommands, APresetFileTakesASlopeAsAFlagDoes) {
  write("ramp.json", R"({"controller": "starter-assets", "surface.slope": 30})");
  const std::string run = "locosim --trace jump --preset ";
  EXPECT_EQ(outputOf(run + "ramp.json"), outputOf(run + "starter-assets --set surface.slope=30"));
  write("ramp.json", R"({"controller": "quake3", "surface.slope": 30})");
  EXPECT_TRUE(refused(locosim("--trace jump --preset ramp.json"), {"ramp.json", "slope"}));
  EXPECT_TRUE(refused(locosim("measure --set slope=30"), {"surface.slope"}));
}

TEST_F(SlopeCommands, ASweepHasEachManoeuvreOnItsSlope) {
  const auto rows = rowsOf(outputOf(
      "locosim sweep --vary surface.slope=-15,0,15,30 --metrics top_speed,stop_distance,jump_height,jump_distance"));
  const auto of = [&](std::size_t row, const char* metric) { return std::stod(rows.at(row).at(metric)); };
  for (const std::size_t row : {0U, 2U}) {
    EXPECT_EQ(of(row, "top_speed"), 6);
    EXPECT_NEAR(of(row, "stop_distance"), of(1, "stop_distance"), 1e-4);
    EXPECT_NEAR(of(row, "jump_height"), of(1, "jump_height"), 1e-3);
  }
  EXPECT_GT(of(0, "jump_distance"), of(1, "jump_distance"));
  EXPECT_LT(of(2, "jump_distance"), of(1, "jump_distance"));
  EXPECT_EQ(of(3, "top_speed"), 0);
  EXPECT_EQ(rows.at(3).at("stop_distance"), "");
}

TEST_F(SlopeCommands, AuditFindsHopsAndCreepsAndTheirTracesShowThem) {
  const auto finding = [&](const std::string& arguments) {
    return nlohmann::json::parse(locosim("audit --format json --traces found " + arguments).out)["findings"].at(0);
  };
  EXPECT_NEAR(finding("--preset starter-assets --only slope-hop")["details"]["from_slope"], 22.9, 0.15);
  EXPECT_EQ(rowsOf(outputOf("locosim --preset starter-assets --trace found/slope-hop.json")).back().at("grounded"),
            "0");
  const nlohmann::json creep = finding("--set slopeFriction=18 --only slope-creep");
  EXPECT_NEAR(creep["details"]["from_slope"], 20, 0.15);
  EXPECT_FALSE(creep["remedy"].is_null());
  EXPECT_TRUE(ended(locosim("explain --set slopeFriction=18 --trace found/slope-creep.json --frame 9"), 0,
                    "slopeDownwardForce"));
  EXPECT_EQ(locosim("audit --set applySlopeFactor=false --set snapForce=5 --only slope-hop,slope-creep").status, 0);
}

TEST_F(SlopeCommands, ALogOfASlopeVerifiesOnIt) {
  outputOf("locosim --trace tour --set surface.slope=25 --columns all -o log.csv");
  EXPECT_EQ(locosim("verify --log log.csv --set surface.slope=25").status, 0);
  EXPECT_EQ(locosim("verify --log log.csv").status, 1);
}

TEST_F(SlopeCommands, AnAssetsSlopeFieldsAreTunedAndLeaveLevelRunsAlone) {
  const std::string asset = contentsOf(projectPath("docs/walkthrough/PlayerStats.asset"));
  write("plain.asset", asset);
  write("ramp.asset", asset + "  applySlopeFactor: 1\n  slopeUpwardForce: 24\n  slopeDownwardForce: 28\n");
  const std::string run = "locosim --trace tour --format json --preset ";
  EXPECT_EQ(outputOf(run + "ramp.asset"), outputOf(run + "plain.asset"));
  outputOf("locosim tune --preset ramp.asset --target 'max_slope>=40' --free slopeUpwardForce --patch ramp.asset");
  EXPECT_FALSE(has(read("ramp.asset"), "slopeUpwardForce: 24\n"));
}

TEST_F(SlopeCommands, RefuseWhatIsNotModelled) {
  for (const char* command : {"--trace jump", "measure", "audit", "reach"}) {
    EXPECT_TRUE(refused(locosim(fmt::format("{} --preset quake3 --set surface.slope=5", command)),
                        {"quake3", "does not model slopes"}));
    for (const char* preset : {"default", "starter-assets"}) {
      EXPECT_TRUE(refused(locosim(fmt::format("{} --preset {} --set surface.slope=-45", command, preset)),
                          {"45 degrees or more"}));
    }
  }
  EXPECT_TRUE(refused(locosim("sweep --preset unreal --vary surface.slope=0:20:10"), {"does not model slopes"}));
  EXPECT_TRUE(refused(locosim("sweep --vary surface.slope=0:50:10"), {"45 degrees or more"}));
  write("course.json", R"({"course": [{"floor": 1}], "steps": [{"seconds": 1}]})");
  for (const char* command : {"run", "sweep --vary gravity=1,2,3,4", "explain --frame 1", "plot -o p.svg"})
    EXPECT_TRUE(refused(locosim(fmt::format("{} --trace course.json", command)), {"platformer", "walls"}));
}

}  // namespace
}  // namespace locosim::test
