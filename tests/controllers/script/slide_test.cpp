// `move` on slopes and courses.
#include "controllers/script/slide.hpp"

#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "support/courses.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// How far the box is inside the course, by the shortest way out of any one solid.
double depthIn(const Course& course, const script::Collider& box, double along, double up) {
  double deepest = 0;
  for (const Solid& solid : course.solids()) {
    const double from = std::max(solid.from, along - box.width / 2);
    const double to = std::min(solid.to, along + box.width / 2);
    if (from > to) continue;
    const auto [low, high] = std::minmax({solid.heightAt(from), solid.heightAt(to)});
    const double vertical = (solid.hangs ? up + box.height - low : high - up) / std::hypot(1, solid.gradient);
    const double sideways = std::min(along + box.width / 2 - solid.from, solid.to - along + box.width / 2);
    deepest = std::max(deepest, std::min(vertical, sideways));
  }
  return deepest;
}

script::Collider randomCollider(Random& random) {
  if (random.chance(0.2)) return {};
  return {random.between(0.1, 1.5),
          random.between(0.1, 2),
          random.between(20, 60),
          random.chance(0.5) ? random.between(0, 1) : 0,
          random.chance(0.3) ? random.between(0, 0.6) : 0,
          random.chance(0.3)};
}

/// It is sealed at both ends, and by one wall or ceiling no thicker than a hair, which nothing may get past.
TEST(Slide, NeverEndsInsideACourseOrPassesThroughIt) {
  constexpr double kSkin = 1e-3;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const script::Collider box = randomCollider(random);
    std::vector<Piece> pieces = randomCourse(random, box.height).course->pieces();
    std::erase_if(pieces, [](const Piece& piece) { return piece.kind == Piece::Kind::gap; });
    const double end = Course(pieces).solids().back().from;
    pieces.insert(pieces.end(), {Piece::riseOf(4000), Piece::floorOf(1e-3), Piece::riseOf(-4000)});
    const Course course(pieces);
    Body body;
    for (int frame = 0; frame < 200; ++frame) {
      Input input;
      input.dt = static_cast<float>(std::pow(10, random.between(-3, 0)));
      const double speed = std::pow(10, random.between(-1, 4));
      body.velocity.z = static_cast<float>(speed * random.between(body.position.z < 0 ? 0 : -0.3, 1));
      body.verticalVelocity = static_cast<float>(std::min(speed * random.between(-1, 0.5), (100 - body.height) / 1.0));
      if (body.position.z + body.velocity.z * input.dt < -50) body.velocity.z = 0;
      script::moveAndSlide(body, input, box, {0, &course, 1});
      ASSERT_LE(depthIn(course, box, body.position.z, body.height), kSkin) << frame;
      ASSERT_TRUE(body.position.z + box.width / 2 <= end + kSkin || body.height > 3000) << frame;
    }
  }
}

class Courses : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/games/* .");
  }

  [[nodiscard]] std::vector<CsvRow> run(const std::string& script, const std::string& course, const std::string& steps,
                                        const std::string& more = "") const {
    write("trace.json", fmt::format(R"({{"course": [{}], "steps": [{}]}})", course, steps));
    return rowsOf(outputOf(fmt::format("locosim --preset {} --trace trace.json {}", script, more)));
  }

  /// A walker in 3D. `keys` go into its collider, and `rules` before its move.
  void writeWalker(const std::string& keys, const std::string& rules = "", const std::string& memory = "") const {
    write("walker.lua", fmt::format(R"(collider = {{width = 0.6, height = 1.8, {}}}
memory = {{{}}}
function step(body, input)
  body.velocity = move_toward(body.velocity, input.direction * 6, 20 * input.dt)
  if not body.grounded then body.vel_y = body.vel_y - 20 * input.dt end
  if body.grounded and input.pressed.jump then body.vel_y = 8 end
  {}
  move(body)
end)",
                                    keys, memory, rules));
  }

  [[nodiscard]] double metric(const std::string& name, const std::string& more = "") const {
    return std::stod(
        rowsOf(outputOf(fmt::format("locosim measure --preset walker.lua --format csv --metrics {} {}", name, more)))
            .at(0)
            .at(name));
  }

  /// The frames of the finding's own trace.
  [[nodiscard]] std::vector<CsvRow> replayOf(const std::string& check) const {
    EXPECT_TRUE(ended(locosim("audit --preset walker.lua --traces found --only " + check), 1, check));
    return rowsOf(outputOf("locosim --preset walker.lua --columns all,on_ceiling --trace found/" + check + ".json"));
  }
};

TEST_F(Courses, TheCollidersKeysDoWhatTheySay) {
  writeWalker("snap = 0.3");
  EXPECT_EQ(metric("max_slope"), 45);
  EXPECT_EQ(metric("max_step"), 0);
  EXPECT_NEAR(metric("top_speed", "--set surface.slope=30"), 6 * 0.75, 0.01);
  writeWalker("max_slope = 60, step = 0.35, keeps_speed = true");
  EXPECT_EQ(metric("max_slope"), 60);
  EXPECT_NEAR(metric("max_step"), 0.35, 0.006);
  EXPECT_NEAR(metric("top_speed", "--set surface.slope=30"), 6, 0.01);
}

TEST_F(Courses, ContactsAreFieldsAndColumns) {
  writeWalker("snap = 0.3", "body.saw = body.on_wall and body.wall_normal.z or body.slope", "saw = 0");
  const auto frames = run("walker.lua", R"({"floor": 4, "slope": 20}, {"floor": 2}, {"rise": 9})",
                          R"({"seconds": 3, "move": [0, 1]})", "--columns pos_y,pos_z,on_wall,wall_normal,slope,saw");
  EXPECT_NEAR(std::stod(frames.at(30).at("slope")), 20, 1e-3);
  EXPECT_NEAR(std::stod(frames.at(30).at("saw")), 20, 1e-3);
  EXPECT_NEAR(std::stod(frames.back().at("pos_y")), 1.456, 1e-3);
  EXPECT_NEAR(std::stod(frames.back().at("pos_z")), 5.7, 1e-3);
  for (const auto& [name, value] :
       {std::pair{"on_wall", "1"}, {"wall_normal_z", "-1"}, {"wall_normal_x", "0"}, {"saw", "-1"}})
    EXPECT_EQ(frames.back().at(name), value) << name;
}

TEST_F(Courses, AScriptKeepsItsOwnNames) {
  write("own.lua", R"(collider = {radius = 2}
memory = {slope = 7, on_wall = 3}
function step(body, input) body.velocity = input.direction * collider.radius; move(body) end)");
  const CsvRow last =
      run("own.lua", R"({"floor": 1}, {"rise": 9})", R"({"seconds": 2, "move": [0, 1]})", "--columns slope,on_wall")
          .back();
  EXPECT_EQ(last, (CsvRow{{"slope", "7"}, {"on_wall", "3"}}));
  EXPECT_TRUE(ended(locosim("audit --preset own.lua --only slope-hop"), 0, "declares no collider"));
}

TEST_F(Courses, SlopeHopIsMendedByASnap) {
  writeWalker("");
  const auto frames = replayOf("slope-hop");
  EXPECT_GT(std::ranges::count(frames, "0", [](const CsvRow& row) { return row.at("grounded"); }), 90);
  writeWalker("snap = 0.3");
  EXPECT_TRUE(ended(locosim("audit --preset walker.lua --only slope-hop,slope-creep,ceiling-stick,wall-charge"), 0,
                    "4 passed"));
}

TEST_F(Courses, SlopeCreepIsFoundInASlideThatNeedsNoSteepness) {
  const std::string slide =
      "if body.grounded and math.abs(body.slope) > {} then body.velocity = body.velocity - vec(0, body.slope / 50) end";
  writeWalker("snap = 0.3", fmt::format(fmt::runtime(slide), 0));
  EXPECT_GT(std::stod(replayOf("slope-creep").back().at("pos_z")), 1);
  writeWalker("snap = 0.3", fmt::format(fmt::runtime(slide), 35));
  EXPECT_EQ(locosim("audit --preset walker.lua --only slope-creep").status, 0);
}

TEST_F(Courses, CeilingStickIsFoundInAJumpThatKeepsPushing) {
  const std::string push = R"(body.push = input.pressed.jump and body.grounded and 0.3 or body.push - input.dt
  {}
  if body.push > 0 then body.vel_y = 6 end)";
  writeWalker("", fmt::format(fmt::runtime(push), ""), "push = 0");
  EXPECT_GT(std::ranges::count(replayOf("ceiling-stick"), "1", [](const CsvRow& row) { return row.at("on_ceiling"); }),
            5);
  writeWalker("", fmt::format(fmt::runtime(push), "if body.on_ceiling then body.push = 0 end"), "push = 0");
  EXPECT_EQ(locosim("audit --preset walker.lua --only ceiling-stick").status, 0);
}

TEST_F(Courses, WallChargeIsFoundInASpeedThatIsKeptApart) {
  const std::string kept = R"({}
  body.own = move_toward(body.own, input.direction * 6, 8 * input.dt)
  body.velocity = body.own)";
  writeWalker("", fmt::format(fmt::runtime(kept), ""), "own = vec(0, 0)");
  const auto frames = replayOf("wall-charge");
  const auto moving =
      std::find_if(frames.begin() + 240, frames.end(), [](const CsvRow& row) { return row.at("speed") != "0"; });
  ASSERT_NE(moving, frames.end());
  EXPECT_GT(std::stod(std::next(moving)->at("speed")), 5.9);
  writeWalker("", fmt::format(fmt::runtime(kept), "if body.on_wall then body.own = vec(body.own.x, 0) end"),
              "own = vec(0, 0)");
  EXPECT_EQ(locosim("audit --preset walker.lua --only wall-charge").status, 0);
}

TEST_F(Courses, WallChargeIsFoundAlongAWall) {
  writeWalker("", R"(body.velocity = body.last + input.direction * clamp(6 - dot(body.last, input.direction), 0, 1)
  body.velocity = body.velocity * 0.99
  move(body)
  body.last = body.velocity
  do return end)",
              "last = vec(0, 0)");
  EXPECT_GT(std::stod(replayOf("wall-charge").back().at("speed")), 9);
}

TEST_F(Courses, AWallJumpBreaksAGateAndItsTraceEndsOnTheLedge) {
  write("suite.json",
        R"({"cases": [{"name": "gate", "preset": "caves.lua", "reach": {"gap": 2, "rise": 8, "clears": false}}]})");
  EXPECT_TRUE(ended(locosim("check suite.json"), 1, "wall jumps"));
  EXPECT_TRUE(ended(locosim("reach --preset caves.lua --gap 2 --rise 8 --traces found -o reach.txt; cat reach.txt"), 0,
                    "wall jumps"));
  const CsvRow last = rowsOf(outputOf("locosim --preset caves.lua --trace found/*free-play*clears.json")).back();
  EXPECT_EQ(last.at("grounded"), "1");
  EXPECT_NEAR(std::stod(last.at("pos_y")), 8, 1e-3);
  EXPECT_EQ(locosim("reach --preset caves.lua --set wall_kick_y=-60 --gap 2 --rise 8").status, 1);
  EXPECT_TRUE(ended(locosim("reach --preset caves.lua --moves jump"), 0, "can jump from a wall"));
}

TEST_F(Courses, AWallIsClimbedFromBelowItsEdgeWhereverTheLastFrameEnds) {
  outputOf("cp $PROJECT/docs/walkthrough/*.lua $PROJECT/docs/walkthrough/course.json .");
  for (const std::string gap : {"5.2", "5.25", "6", "9"})
    EXPECT_TRUE(ended(locosim("reach --preset climber.lua --gap " + gap), 0, "on the far face")) << gap;
  const auto rows = rowsOf(outputOf("locosim reach --preset climber.lua --gap 3 --rise 1,5 --format csv"));
  EXPECT_EQ(rows.back().at("reach"), "3");
  EXPECT_TRUE(ended(locosim("reach --preset climber.lua --gap 2 --rise 8 --moves jump"), 1, "Leave out --moves"));
  EXPECT_TRUE(has(locosim("--preset hero.lua --trace course.json").err, "the course runs forward"));
  EXPECT_EQ(locosim("--preset climber.lua --trace course.json").err, "");
}

TEST_F(Courses, ABodyWithASizeCrossesMoreAndSlidesUpAFace) {
  writeWalker("");
  outputOf("tail -n +2 walker.lua > point.lua");
  const auto rows = rowsOf(
      outputOf("locosim reach --preset walker.lua --preset point.lua --moves jump --gap 1 --rise 1.4 --format csv"));
  EXPECT_NEAR(std::stod(rows.at(0).at("reach")) - std::stod(rows.at(1).at("reach")), 0.6, 1e-4);
  // Each first press of that window gets onto the real ledge.
  const int window = std::stoi(rows.at(0).at("window_frames"));
  int real = 0;
  for (int press = 20; press < 75; ++press) {
    const CsvRow last =
        run("walker.lua", R"({"floor": 5.86}, {"gap": 1}, {"rise": 1.4})",
            fmt::format(R"({{"frames": {}, "move": [0, 1]}}, {{"seconds": 2, "move": [0, 1], "jump": true}})", press))
            .back();
    real += std::stod(last.at("pos_y")) > 1.39 ? 1 : 0;
  }
  EXPECT_NEAR(window, real, 1);
  EXPECT_GT(window, std::stoi(rows.at(1).at("window_frames")) + 5);
}

TEST_F(Courses, AreDrawnAndConverted) {
  const std::string frames = outputOf("locosim --preset caves.lua --trace ramp.json");
  outputOf("locosim convert ramp.json -o again.json; locosim plot --preset caves.lua --trace ramp.json -o ramp.svg");
  EXPECT_EQ(outputOf("locosim --preset caves.lua --trace again.json"), frames);
  EXPECT_TRUE(has(read("ramp.svg"), "class=\"solid\""));
  EXPECT_TRUE(refused(locosim("convert ramp.json --from 1 -o cut.json"), {"course", "--from"}));
}

TEST_F(Courses, ThatAreMalformedAreRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"([{"flor": 1}])", "floor"},
      {R"([{"floor": 1, "gap": 2}])", "just one"},
      {R"([{"slope": 10}])", "just one"},
      {R"([{"floor": -1}])", "above 0"},
      {R"([{"gap": 1, "slope": 3}])", "goes with"},
      {R"([{"rise": 1, "ceiling": 3}])", "goes with"},
      {R"([{"floor": 1, "slope": 90}])", "89"},
      {R"([{"floor": 1, "ceiling": 1}])", "does not fit"},
      {R"({"floor": 1})", "list"},
      {R"([{"floor": 6000}])", "up to 5000"},
      {R"([{"floor": 1000, "slope": 85}, {"rise": -11430}])", "up to 5000"},
      {"[" + join(std::vector<std::string>(1001, R"({"floor": 1})")) + "]", "up to 1000 pieces"},
      {R"([{"floor": 1}], "slope": 5)", "slopes of its own"}};
  for (const auto& [course, words] : cases) {
    write("bad.json", R"({"steps": [{"seconds": 1}], "course": )" + course + "}");
    EXPECT_TRUE(refused(locosim("--preset caves.lua --trace bad.json"), {words})) << course.substr(0, 80);
  }
  write("bad.json", R"({"course": [], "steps": [{"seconds": 1, "floor": false}]})");
  EXPECT_TRUE(refused(locosim("--preset caves.lua --trace bad.json"), {"bad.json:1", "\"gap\""}));
  EXPECT_TRUE(refused(locosim("--preset caves.lua --trace ramp.json --set surface.slope=3"), {"leave one out"}));
  writeWalker("snapp = 1");
  EXPECT_TRUE(refused(locosim("measure --preset walker.lua"), {"walker.lua:1", "snap"}));
  write("own.lua", "function step(body, input) body.position = body.position + input.direction end");
  EXPECT_TRUE(refused(locosim("--preset own.lua --trace ramp.json"), {"move(body)"}));
}

}  // namespace
}  // namespace locosim::test
