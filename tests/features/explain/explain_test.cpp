#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "features/explain/explain.hpp"
#include "io/preset_file.hpp"
#include "io/trace_file.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Explain = Sandbox;

TEST_F(Explain, NamesTheTestAndTheStatsOfAFrame) {
  const std::string brake = outputOf("locosim explain --preset run --trace zigzag --frame 253");
  EXPECT_TRUE(has(brake, "brake?      yes  the speed along the stick, -7.34, is below brakeThreshold -0.8"));
  const std::string turn = outputOf("locosim explain --preset run --trace zigzag --at 1.5");
  for (const char* part : {"Frame 90 ", "deadZone 0.125", "runningAcceleration 16", "runningTurningDrag 14"})
    EXPECT_TRUE(has(turn, part));
}

TEST_F(Explain, TheValueThatItOffersTurnsTheTest) {
  const auto stateWith = [&](const std::string& threshold) {
    return nlohmann::json::parse(
        outputOf("locosim explain --preset run --trace zigzag --frame 253 --format json --set "
                 "brakeThreshold=" +
                 threshold))["after"]["state"];
  };
  EXPECT_EQ(stateWith("-7.3"), "brake");
  EXPECT_EQ(stateWith("-7.4"), "walk");
}

TEST(Explanation, GivesTheRunsResultOnEveryFrameOfTheTour) {
  const LoadedTrace tour = loadTrace("tour");
  for (const float revision : {0.0F, 1.0F}) {
    LoadedPreset preset;
    Stats& stats = preset.stats;
    stats[*stats.find("revision")] = revision;
    const std::unique_ptr<InputStream> inputs = tour.inputs->play(std::nullopt);
    Stepper stepper(stats);
    for (Input input; inputs->next(input);) {
      const explaining::ExplainedFrame explained(preset, {stepper.frame().number + 1, input, stepper.body()});
      const Frame& frame = stepper.step(input);
      const auto json = nlohmann::json::parse(explanationJson(explained));
      ASSERT_EQ(explained.after.memory, stepper.body().memory) << frame.number;
      ASSERT_EQ(json["after"]["state"], nameOf(frame.state)) << frame.number;
      for (const auto& [name, value] : {std::pair("vel_x", frame.velX),
                                        {"vel_y", frame.velY},
                                        {"vel_z", frame.velZ},
                                        {"pos_y", frame.posY},
                                        {"facing", frame.facing}})
        ASSERT_EQ(json["after"][name].get<float>(), value) << name << frame.number;
      if (frame.state == frame.previousState) continue;
      const std::string text = explanationText(explained, {});
      ASSERT_TRUE(has(text, fmt::format("it becomes {} ({})", nameOf(frame.state), nameOf(frame.reason))));
      ASSERT_TRUE(has(text, "?")) << "no test is shown for frame " << frame.number;
    }
  }
}

TEST_F(Explain, SetsTheGamesFrameBesideThePrediction) {
  outputOf("locosim --trace start-stop --set acceleration=20 --columns all -o play.csv");
  const auto wrong = nlohmann::json::parse(outputOf("locosim explain --log play.csv --frame 6 --format json"));
  EXPECT_EQ(wrong["game"]["matches"], false);
  EXPECT_NEAR(wrong["game"]["speed"].get<double>() - wrong["after"]["speed"].get<double>(), 7.0 / 60, 1e-4);
  EXPECT_TRUE(has(outputOf("locosim explain --log play.csv --frame 6 --set acceleration=20"), "of the log matches"));
}

TEST_F(Explain, ShowsWhatAScriptReadAndChanged) {
  write("hero.lua", R"(
stats = {speed = 4, leap = 9, unused = 1}
memory = {frames = 0}
function step(body, input, stats)
  body.frames = body.frames + 1
  body.velocity = input.direction * stats.speed
  if input.pressed.jump then body.velocity_y = stats.leap end
  move(body)
end)");
  const auto json =
      nlohmann::json::parse(outputOf("locosim explain --preset hero.lua --trace zigzag --frame 3 --format json"));
  EXPECT_EQ(json["stats_read"], nlohmann::json({{"speed", 4}}));
  EXPECT_EQ(json["after"]["memory"]["frames"], 3);
  write("child.lua",
        "inherits = 'platformer'\nfunction step(body, input) super(body, input, {runningTurningDrag = 9}) end");
  EXPECT_TRUE(
      has(outputOf("locosim explain --preset child.lua --trace zigzag --frame 90"), "runningTurningDrag 9 takes"));
}

TEST_F(Explain, TakesAnEmptyStateColumnAsNone) {
  outputOf(
      "locosim --trace start-stop --columns dt,move_x,move_y,buttons,vel_x,vel_z | "
      "sed '1s/$/,state/; 2,$s/$/,/' > p.csv");
  EXPECT_EQ(locosim("verify --log p.csv").status, 0);
  EXPECT_TRUE(has(outputOf("locosim explain --log p.csv --frame 6"), "of the log matches"));
}

TEST_F(Explain, RefusesAFrameThatIsNotThere) {
  EXPECT_TRUE(refused(locosim("explain --trace jump --frame 99999"), {"the trace ends with frame"}));
  EXPECT_TRUE(refused(locosim("explain --trace jump"), {"--frame N or --at"}));
  EXPECT_TRUE(refused(locosim("explain --frame 3"), {"--trace or --log"}));
  outputOf("locosim --trace jump -o play.csv");
  EXPECT_TRUE(refused(locosim("explain --log play.csv --frame 1"), {"only sets the start"}));
  EXPECT_TRUE(refused(locosim("explain --log play.csv --frame 5 -o play.csv"), {"play.csv"}));
}

}  // namespace
}  // namespace locosim::test
