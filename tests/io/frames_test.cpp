
#include <bit>

#include "base/numbers.hpp"
#include "features/regression/diff.hpp"
#include "io/frames/run_writer.hpp"
#include "io/json/document.hpp"
#include "locosim/error.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using namespace regression;

FrameRows runIn(const std::string& text) { return openSavedRun(Source::inMemory("run", text)); }

std::vector<Frame> framesIn(const std::string& text) {
  FrameRows run = runIn(text);
  std::vector<Frame> frames;
  for (Frame frame; run.next(); frames.push_back(frame)) run.read(frame);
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
    const StepTrace script = randomTrace(random);
    const StepSource trace(script);
    locosim::Run run(stats, trace);
    const RunStyle style{columnsNamed({"all"}), round % 3 == 0 ? std::optional(3) : std::nullopt};
    Output output(path("run"), Replace::inputs);
    json ? writeRunJson(run, stats, style, output) : writeRunCsv(run, style, output);
    output.commit();

    FrameRows saved = openSavedRun(Source::open(path("run")));
    ASSERT_EQ(saved.columns(), style.columns);
    ASSERT_EQ(saved.file().json && saved.file().json->listsTransitions() && saved.file().json->preset() == stats, json);
    Frame got;
    for (const Frame& want : play(stats, script)) {
      ASSERT_TRUE(saved.next());
      saved.read(got);
      for (const Column* column : style.columns) {
        ASSERT_EQ(column->get(got), valueAsSaved(column->kind, column->get(want), style.decimals)) << column->name;
      }
      ASSERT_TRUE(!json || want.state == want.previousState || got.reason == want.reason);
    }
    EXPECT_FALSE(saved.next());
  }
}

TEST(SavedCells, GiveBackEveryFloat) {
  Random random(1);
  std::vector<float> values{7.038531e-26F, -7.038531e-26F, 1e-45F, 16777216.0F, 0.1F};
  while (values.size() < 50000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
    if (std::abs(value) < 1e30F) values.insert(values.end(), {value, static_cast<float>(random.between(-20, 20))});
  }
  std::string table = "speed\n";
  for (const float value : values) table += floatText(value) + '\n';
  const std::vector<Frame> frames = framesIn(table);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(frames.at(i).speed, values[i]) << floatText(values[i]);
}

TEST(SavedRun, FillsInNumbersAndTransitions) {
  const std::vector<Frame> byState = framesIn("Speed;note;State\r\n1,5;a;walk\r\n\r\n2;b;brake\r\n");
  ASSERT_EQ(byState.size(), 2U);
  EXPECT_EQ(byState[0].speed, 1.5F);
  EXPECT_EQ(byState[1].number, 2U);
  EXPECT_EQ(byState[1].previousState, State::walk);
  EXPECT_EQ(framesIn("frame,transition\n1,idle>walk\n2,\n").at(1).state, State::walk);
  EXPECT_EQ(runIn("speed,note\n").ignored(), std::vector<std::string>{"note"});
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
  EXPECT_TRUE(runIn(text).file().json->preset() == statsWith({{"gravity", 40.0F}}));
  EXPECT_EQ(framesIn(R"([{"speed": 2}])").at(0).speed, 2);
}

TEST(SavedRun, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "run:1: the file is empty"},
      {"a,b\n1,2\n", "run:1: this is not a saved run"},
      {"speed,Speed\n1,1\n", "run:1: columns 1 and 2 are both \"speed\""},
      {"frame,speed\n7,nan\n", "run:2: frame 7: speed must be a number"},
      {"frame,speed\n7,1e39\n", "speed must be a number from -1e+30 to 1e+30"},
      {"frame,speed\n7,\n", "speed must be a number, but is \"\""},
      {"frame\n-1\n", "frame must be a whole number"},
      {"transition\nwalk>walk\n", "two states"},
      {R"({"steps": []})", "no list of \"frames\""},
      {R"({"version": 2, "frames": []})", "upgrade locosim"},
      {R"({"frames": [], "frames": []})", "given twice"},
      {R"({"frames": []} x)", "run:1: not valid JSON"},
      {"{\"frames\": [\n{\"speed\": 1},\n{\"spe", "run:3: not valid JSON"},
      {"[{\"frame\":1,\"speed\":1},\n{\"frame\":2,\"speed\":NaN}]", "NaN and Infinity are not allowed"},
      {R"([{"speed": 1, "dt": 1}, {"speed": 1}])", "lacks dt"},
      {R"([{"speed": 1}, {"speed": 1, "dt": 1}])", "has dt"},
      {R"([{"frame": 1, "state": walk}])", "run:1: not valid JSON"},
      {R"([{"frame": 4, "speed": [1]}])", "run:1: frame 4: speed must be a number"},
      {R"({"frames": [1]})", "must be an object"},
      {R"([{"speed": 1} {"speed": 1}])", "not valid JSON"},
      {R"({"frames": [], "transitions": [{"frame": 1}]})", "a transition needs"},
  };
  for (const auto& [text, message] : cases) EXPECT_TRUE(has(errorIn(text), message)) << text;
}

TEST_F(SavedRuns, TakeAnyWordAsAState) {
  write("a.csv", "dt,state,vel_z\n0.1,walk,1\n0.1,Hover,1\n0.1,Hover,1\n0.1,Swim,1\n0.1,walk,1\n");
  outputOf("sed '4s/Hover/Swim/' a.csv > b.csv");
  EXPECT_TRUE(ended(locosim("diff a.csv a.csv"), 0, "5 frames in 3 columns identical"));
  EXPECT_TRUE(ended(locosim("diff a.csv b.csv"), 1, "Hover>Swim moved from frame 4 to 3"));
  EXPECT_EQ(rowsOf(outputOf("locosim measure --log a.csv --format csv")).at(0).at("transition_count"), "3");
  outputOf("sed 's|Hover|</script><b>|' a.csv > c.csv");
  const std::string page = outputOf("locosim plot c.csv --format html");
  EXPECT_TRUE(has(page, "&lt;/script&gt;&lt;b&gt;"));
  EXPECT_FALSE(has(page, "<b>"));
}

TEST_F(SavedRuns, AreLogsInEitherFormat) {
  outputOf("for f in run.csv run.json; do locosim --preset icy --trace tour --columns all -o $f; done");
  for (const std::string command :
       {"verify --preset icy --log", "measure --format csv --log", "fit --free friction --log", "--trace"}) {
    EXPECT_EQ(outputOf("locosim " + command + " - < run.json"), outputOf("locosim " + command + " - < run.csv"))
        << command;
  }
  EXPECT_TRUE(ended(locosim("verify --log run.json"), 1, "does not match"));
}

TEST(SavedRun, KnowsWhichMetricsItsColumnsGive) {
  EXPECT_EQ(metricsKnownFrom(defaultColumns()), traceMetrics());
  EXPECT_EQ(metricsKnownFrom(columnsNamed({"speed"})), (Metrics{findMetric("peak_speed"), findMetric("final_speed")}));
}

}  // namespace
}  // namespace locosim::test
