#include "sim/trace/packed_steps.hpp"

#include <random>

#include "io/trace_json.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

std::vector<Step> nestedSteps(std::mt19937& random, int depth) {
  std::vector<Step> steps(1 + random() % 3);
  for (Step& step : steps) {
    if (depth > 0 && random() % 2 == 0) {
      step.steps = nestedSteps(random, depth - 1);
      step.repeat = 1 + random() % 3;
    } else {
      step =
          Step::hold(static_cast<double>(1 + random() % 50) / 60, static_cast<double>(random() % 2), 0, random() % 4);
      if (random() % 2 == 0) step.cameraYaw = random() % 2;
    }
  }
  return steps;
}

void expectSameSteps(StepStream& got, const std::vector<Step>& steps) {
  StepWalk wanted(steps);
  while (const Step* want = wanted.next()) {
    const Step* step = got.next();
    ASSERT_NE(step, nullptr);
    ASSERT_EQ(std::tie(step->seconds, step->moveX, step->held, step->cameraYaw),
              std::tie(want->seconds, want->moveX, want->held, want->cameraYaw));
  }
  EXPECT_EQ(got.next(), nullptr);
}

TEST(PackedTraces, AnyNestingReadsWalksAndUnpacksToTheSameSteps) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same traces each time
  for (int i = 0; i < 200; ++i) {
    StepTrace trace;
    trace.steps = nestedSteps(random, 4);
    const PackedSteps packed = readPackedTrace(Source::inMemory("t", traceJson(trace))).steps;
    expectSameSteps(*packed.walk(trace.fps, false), trace.steps);
    const std::vector<Step> unpacked = packed.unpacked(trace.fps);
    StepWalk walk(unpacked);
    expectSameSteps(walk, trace.steps);
    EXPECT_EQ(packed.extent(trace.fps).steps, extentOf(trace.steps).steps);
    EXPECT_NEAR(packed.extent(trace.fps).seconds, extentOf(trace.steps).seconds, 1e-6);
  }
}

TEST(PackedTraces, BlocksThatPlayOnceCostNothingAndAStepCostsLessThanTwiceItsText) {
  const auto bytesOf = [](const std::string& step) {
    return 8 * readPackedTrace(Source::inMemory("t", R"({"steps":[)" + step + "]}")).steps.mark().words;
  };
  EXPECT_EQ(bytesOf(R"({"repeat":1,"steps":[{"steps":[{"frames":1}]}]})"), bytesOf(R"({"frames":1})"));
  for (const std::string step :
       {R"({"frames":1},)", R"({"frames":1,"move":[1,1]},)", R"({"frames":1,"surface":{}},)"}) {
    EXPECT_LT(bytesOf(step), 2 * step.size());
  }
}

using StreamedTraces = Sandbox;

TEST_F(StreamedTraces, KeysMayFollowTheStepsAndErrorsKeepTheirPath) {
  write("t.json", R"({"steps": [{"steps": [{"frames": 2}], "repeat": 3}], "fps": 2})");
  EXPECT_EQ(outputOf("locosim --trace t.json --columns time | tail -1"), "3\n");
  write("t.json", R"({"steps": [{"frames": 1}, {"steps": [{"frames": 1}, {"frames": 1}, {"jmp": 1}]}]})");
  EXPECT_TRUE(refused(locosim("--trace t.json"), {"t.json:1: steps[1].steps[2]", "jump"}));
  write("t.json", R"({"steps": [{"novel": 1}], "version": 2})");
  EXPECT_TRUE(refused(locosim("--trace t.json"), {"upgrade"}));
}

}  // namespace
}  // namespace locosim::test
