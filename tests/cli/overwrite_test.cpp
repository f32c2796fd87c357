// No command writes over what it read, however the path is spelt.
#include "base/format.hpp"
#include "support/recording.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

struct Writer {
  std::string command;  ///< With @ for the input, and ending in the flag that writes.
  std::vector<std::string> inputs;
};

void PrintTo(const Writer& writer, std::ostream* out) { *out << writer.command; }  // NOLINT(*-identifier-naming)

class Overwriting : public Sandbox, public testing::WithParamInterface<Writer> {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("preset.json", R"({"topSpeed": 5})");
    write("child.json", R"({"extends": "preset.json"})");
    write("script.lua",
          "stats = {speed = 5}\nfunction step(body, input, stats)\n  body.velocity = input.direction * stats.speed\n  "
          "move(body)\nend\n");
    write("trace.json", R"({"steps": [{"frames": 9, "move": [0, 1]}]})");
    write("timeline.csv", "time,move_y\n0,1\n0.2,0\n");
    write("rows.csv", "friction\n10\n");
    write("suite.json",
          R"({"cases": [{"name": "a", "preset": "child.json", "trace": "timeline.csv", "golden": "log.csv"}]})");
    write("keys.txt", Recording().device(1, "Keyboard", "KEYS").state(1, 0, "KEYS", "").event("FRME", 0, 1).bytes());
    outputOf(
        "cp $PROJECT/docs/walkthrough/PlayerStats.asset hero.asset && mkdir folder && ln -s . here && "
        "for f in log.csv run.json; do locosim --preset preset.json --trace timeline.csv -o $f; done");
  }

  /// `reading` is what takes the place of the @.
  void expectKept(const std::string& input, const std::string& reading, const std::string& output) {
    std::string command = GetParam().command;
    if (const std::size_t at = command.find('@'); at != std::string::npos) command.replace(at, 1, reading);
    const std::string before = read(input);
    const Result result = locosim(command + " " + output);
    EXPECT_EQ(result.status, 2) << command << " " << output;
    EXPECT_TRUE(has(result.err, "also an input") || has(result.err, "one of the inputs") ||
                has(result.err, "a Unity asset") || has(result.err, "a preset is JSON"))
        << command << " " << output << ": " << result.err;
    ASSERT_EQ(read(input), before) << command << " " << output;
  }
};

TEST_P(Overwriting, EachInputIsRefusedByEachName) {
  for (const std::string& input : GetParam().inputs) {
    outputOf(fmt::format("ln -sf {0} soft && ln -f {0} hard", input));
    for (const std::string& output : {input, "folder/../here/" + input, std::string("soft"), std::string("hard")}) {
      expectKept(input, input, output);
    }
    if (has(GetParam().command, "@") && !input.ends_with(".lua"))
      expectKept(input, "-", fmt::format("{0} < {0}", input));
    expectKept(input, input, "- >> " + input);
  }
}

std::vector<Writer> writers() {
  const std::vector<std::string> presets{"preset.json", "hero.asset", "script.lua"};
  const std::vector<std::string> traces{"trace.json", "timeline.csv", "log.csv", "run.json", "keys.txt"};
  const std::vector<std::string> logs{"log.csv", "run.json"};
  return {
      {"run --trace jump --preset @ -o", presets},
      {"run --trace jump --preset child.json -o", {"child.json", "preset.json"}},
      {"run --trace @ -o", traces},
      {"measure --preset @ -o", presets},
      {"measure --trace @ -o", traces},
      {"measure --log @ -o", logs},
      {"sweep --vary fps=30,60 --metrics stop_time --preset @ -o", presets},
      {"sweep --vary friction=1,2 --trace @ -o", traces},
      {"sweep --metrics stop_time --table @ -o", {"rows.csv"}},
      {"plot --format svg --trace jump --preset @ -o", presets},
      {"plot --format svg --trace @ -o", traces},
      {"plot --format svg @ -o", logs},
      {"audit --only state-flicker --preset @ -o", presets},
      {"convert @ -o", {"preset.json", "hero.asset", "trace.json", "timeline.csv", "keys.txt"}},
      {"convert trace.json --preset @ -o", presets},
      {"diff log.csv @ -o", {"run.json"}},
      {"diff @ run.json -o", {"log.csv"}},
      {"verify --log @ -o", logs},
      {"verify --log log.csv --preset @ -o", presets},
      {"fit --free friction --log @ -o", logs},
      {"fit --free friction --log log.csv --preset child.json -o", {"preset.json"}},
      {"tune --target stop_time=0.4 --preset child.json -o", {"preset.json"}},
      {"tune --target top_speed=4 --preset @ -o", {"hero.asset", "script.lua"}},
      {"tune --target peak_speed=1 --trace @ -o", traces},
      {"explain --frame 1 --trace jump --preset @ -o", presets},
      {"explain --frame 1 --trace @ -o", traces},
      {"explain --frame 2 --log @ -o", logs},
      {"check @ --junit", {"suite.json"}},
      {"check suite.json --junit", {"child.json", "preset.json", "timeline.csv"}},
      {"check suite.json --markdown", {"suite.json", "preset.json", "timeline.csv"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Commands, Overwriting, testing::ValuesIn(writers()));

using Rewriting = Sandbox;

TEST_F(Rewriting, UnitysMetaFileIsRefused) {
  write("a.asset.meta", "guid: 1\n");
  write("gone.meta", "fileFormatVersion: 2\nguid: 1\n");
  outputOf("ln -s a.asset.meta link");
  for (const std::string name : {"a.asset.meta", "gone.meta", "link"}) {
    EXPECT_TRUE(refused(locosim("--trace jump -o " + name), {".meta"}));
  }
  EXPECT_EQ(read("a.asset.meta"), "guid: 1\n");
}

TEST_F(Rewriting, APresetKeepsAllButTheValuesThatChanged) {
  for (const auto& [before, after] : std::map<std::string, std::string>{
           {"{\n  // Agreed: \"friction\": 1,\n  \"$schema\": \"s.json\",\n  \"name\": \"a \\\"}\",\n  \"Friction\" /* "
            "! */ : \"3\",\n  \"gravity\": 4.0e1 // heavy\n}\n",
            "{\n  // Agreed: \"friction\": 1,\n  \"$schema\": \"s.json\",\n  \"name\": \"a \\\"}\",\n  \"Friction\" /* "
            "! */ : 28,\n  \"gravity\": 4.0e1, // heavy\n  \"topSpeed\": 7\n}\n"},
           {"\xEF\xBB\xBF{\r\n\t\"extends\": \"default\",\r\n}",
            "\xEF\xBB\xBF{\r\n\t\"extends\": \"default\",\r\n\t\"topSpeed\": 7,\r\n}"},
           {R"({"top_speed":5,"description":null})", R"({"top_speed":7,"description":null})"},
           {R"({"gravity": 40})", R"({"gravity": 40, "topSpeed": 7})"},
           {"{}", R"({"topSpeed": 7})"},
       }) {
    write("hero.json", before);
    outputOf(
        "locosim tune --preset hero.json --set friction=28 --set topSpeed=7 --target stop_time=0:1 -o ./hero.json");
    EXPECT_EQ(read("hero.json"), after);
  }
}

TEST_F(Rewriting, FitKeepsThePresetsWordsAndTuneRefusesOtherEncodings) {
  write("hero.json", "{\n  // Agreed.\n  \"name\": \"hero\",\n  \"topSpeed\": 6\n}\n");
  outputOf(
      "locosim --set topSpeed=4.5 --trace start-stop -o log.csv && locosim fit --log log.csv --free topSpeed --preset "
      "hero.json -o hero.json");
  EXPECT_EQ(read("hero.json"), "{\n  // Agreed.\n  \"name\": \"hero\",\n  \"topSpeed\": 4.5\n}\n");
  for (const std::string& bytes : {std::string("{} // \xE9"), std::string("\xFF\xFE{\0}\0", 6)}) {
    write("hero.json", bytes);
    EXPECT_TRUE(refused(locosim("tune --preset hero.json --target stop_time=0.4 -o hero.json"), {"save it as UTF-8"}));
    EXPECT_EQ(read("hero.json"), bytes);
  }
}

}  // namespace
}  // namespace locosim::test
