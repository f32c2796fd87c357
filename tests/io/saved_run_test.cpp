#include "io/saved_run.hpp"

#include <bit>

#include "base/numbers.hpp"
#include "io/run_writer.hpp"
#include "io/saved/cells.hpp"
#include "locosim/error.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

SavedRun runIn(const std::string& text) { return SavedRun(Source::inMemory("run", text)); }

std::vector<Frame> framesIn(const std::string& text) {
  SavedRun run = runIn(text);
  std::vector<Frame> frames;
  while (const Frame* frame = run.next()) frames.push_back(*frame);
  return frames;
}

std::string errorIn(const std::string& text) {
  try {
    framesIn(text);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

using SavedRuns = Sandbox;

TEST_F(SavedRuns, ReadBackWhatWasWritten) {
  Random random(4);
  for (int round = 0; round < 12; ++round) {
    const bool json = round % 2 == 0;
    const Stats stats = randomStats(random);
    const Script script = randomScript(random);
    const ScriptSource trace(script);
    locosim::Run run(stats, trace);
    const RunStyle style{columnsNamed({"all"}), round % 3 == 0 ? std::optional(3) : std::nullopt};
    Output output(path("run"), Replace::inputs);
    json ? writeRunJson(run, stats, style, output) : writeRunCsv(run, style, output);
    output.commit();

    SavedRun saved(Source::open(path("run")));
    ASSERT_EQ(saved.columns(), style.columns);
    ASSERT_EQ(saved.hasReasons(), json);
    ASSERT_EQ(saved.preset() == stats, json);
    for (const Frame& want : play(stats, script)) {
      const Frame* got = saved.next();
      ASSERT_NE(got, nullptr);
      for (const Column* column : style.columns) {
        ASSERT_EQ(column->get(*got), valueAsSaved(column->kind, column->get(want), style.decimals)) << column->name;
      }
      ASSERT_TRUE(!json || want.state == want.previousState || got->reason == want.reason);
    }
    EXPECT_EQ(saved.next(), nullptr);
  }
}

TEST(SavedCells, GiveBackEveryFloat) {
  Random random(1);
  std::vector<float> values{7.038531e-26F, -7.038531e-26F, 1e-45F, 16777216.0F, 0.1F};
  while (values.size() < 50000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
    if (std::abs(value) < 1e30F) values.insert(values.end(), {value, static_cast<float>(random.between(-20, 20))});
  }
  for (const float value : values) {
    double read = 0;
    ASSERT_TRUE(parseCell(ColumnKind::number, floatText(value), read));
    ASSERT_EQ(read, value) << floatText(value);
  }
}

TEST(SavedRun, FillsInNumbersAndTransitions) {
  const std::vector<Frame> byState = framesIn("Speed;note;State\r\n1,5;a;walk\r\n\r\n2;b;brake\r\n");
  ASSERT_EQ(byState.size(), 2U);
  EXPECT_EQ(byState[0].speed, 1.5F);
  EXPECT_EQ(byState[1].number, 2U);
  EXPECT_EQ(byState[1].previousState, State::walk);
  EXPECT_EQ(framesIn("frame,transition\n1,idle>walk\n2,\n").at(1).state, State::walk);
  EXPECT_EQ(runIn("speed,note\n").unknownColumns(), std::vector<std::string>{"note"});
}

TEST(SavedRun, ReadsJsonHoweverItWasSavedAgain) {
  const std::string text = "\xEF\xBB\xBF// ] \"\r\n" + std::string(R"({
    "transitions": [{"to": "walk", "reason": "stick-pushed", "from": "idle", "frame": 1},],
    "frames": [ {"transition" : "idle\u003ewalk", "speed" : "0.5", "note": ["\"]"]}, /* ] */
                {"speed": 1E0, "transition": null,}, ],
    "preset": {"gravity": 40 /* } */}, "version": 1})");
  const std::vector<Frame> frames = framesIn(text);
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_EQ(frames[0].reason, Reason::stickPushed);
  EXPECT_EQ(frames[1].state, State::walk);
  EXPECT_EQ(frames[1].speed, 1);
  EXPECT_TRUE(runIn(text).preset() == statsWith({{StatId("gravity"), 40.0F}}));
  EXPECT_EQ(framesIn(R"([{"speed": 2}])").at(0).speed, 2);
}

TEST(SavedRun, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "run:1: the file is empty"},
      {"a,b\n1,2\n", "run:1: this is not a saved run"},
      {"speed,Speed\n1,1\n", "run:1: speed is there twice"},
      {"frame,speed\n7,nan\n", "run:2: frame 7: speed must be a number"},
      {"frame,speed\n7,1e39\n", "speed must be a number up to"},
      {"frame,speed\n7,\n", "but is empty"},
      {"frame\n-1\n", "frame must be a whole number"},
      {"state\nswim\n", "state must be one of idle"},
      {"transition\nwalk>walk\n", "two states"},
      {R"({"steps": []})", "no list of \"frames\""},
      {R"({"version": 2, "frames": []})", "upgrade locosim"},
      {R"({"frames": [], "frames": []})", "given twice"},
      {R"({"frames": []} x)", "the end of the file"},
      {"{\"frames\": [\n{\"speed\": 1},\n{\"spe", "run:3: the file ends too soon"},
      {"[{\"frame\":1,\"speed\":1},\n{\"frame\":2,\"speed\":NaN}]", "run:2: frame 2: speed must be a number"},
      {R"([{"speed": 1, "dt": 1}, {"speed": 1}])", "lacks dt"},
      {R"([{"speed": 1}, {"speed": 1, "dt": 1}])", "has dt"},
      {R"([{"state": "\u000\\"}])", "state must be one of"},
      {R"([{"speed": 1} {"speed": 1}])", "not valid JSON"},
      {R"({"frames": [], "transitions": [{"frame": 1}]})", "a transition needs"},
  };
  for (const auto& [text, message] : cases) EXPECT_TRUE(has(errorIn(text), message)) << text;
}

TEST(SavedRun, KnowsWhichMetricsItsColumnsGive) {
  EXPECT_EQ(metricsKnownFrom(defaultColumns()), traceMetrics());
  EXPECT_EQ(metricsKnownFrom(columnsNamed({"speed"})), (Metrics{findMetric("peak_speed"), findMetric("final_speed")}));
}

}  // namespace
}  // namespace locosim::test
