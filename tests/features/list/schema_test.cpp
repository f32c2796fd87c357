#include "base/format.hpp"
#include "features/list/catalogue.hpp"
#include "support/sandbox.hpp"
#include "text/escaping.hpp"

namespace locosim::test {
namespace {

class Schema : public Sandbox {
 protected:
  /// Those of the files that do not fit, a line each.
  std::string misfits(const std::string& schema, const std::string& paths) {
    write("validate.py", R"(
import json, sys, jsonschema
schema = json.load(open("schema.json"))
jsonschema.Draft7Validator.check_schema(schema)
for path in sys.argv[1:]:
    if not jsonschema.Draft7Validator(schema).is_valid(json.load(open(path))):
        print(path)
)");
    return outputOf("locosim list --schema " + schema + " -o schema.json; PATH=/usr/bin:$PATH python3 validate.py " +
                    paths);
  }

  void expectBothRefuse(const std::string& schema, const std::string& command, const std::vector<std::string>& files) {
    std::string names;
    for (std::size_t i = 0; i < files.size(); ++i) {
      const std::string name = "bad" + std::to_string(i) + ".json";
      write(name, files[i]);
      EXPECT_TRUE(refused(locosim(command + name), {name})) << files[i];
      names += name + '\n';
    }
    EXPECT_EQ(misfits(schema, "$(ls -v bad*.json)"), names);
  }
};

TEST_F(Schema, EveryShippedFileFits) {
  const std::string presets = "$(find $PROJECT/{tests,docs} -name '*preset.json')";
  EXPECT_EQ(
      misfits("preset", "$PROJECT/presets/*.json $(grep -LE 'quake3|starter-assets|unreal|[.]lua' " + presets + ")"),
      "");
  for (const std::string controller : {"quake3", "starter-assets", "unreal"}) {
    EXPECT_EQ(misfits("preset --preset " + controller, "$(grep -l '\"" + controller + "\"' " + presets + ")"), "");
  }
  EXPECT_EQ(misfits("trace",
                    "$PROJECT/presets/traces/*.json $PROJECT/tests/data/minute.json $(find $PROJECT/{tests,docs} -name "
                    "'*trace.json')"),
            "");
  EXPECT_EQ(misfits("suite", "$PROJECT/tests/regression/*.json $(find $PROJECT/{tests,docs} -name '*suite.json')"), "");
}

TEST_F(Schema, RefusesWhatTheProgramRefuses) {
  expectBothRefuse(
      "preset", "measure --preset ",
      {R"({"topSped": 1})", R"({"gravity": -1})", R"({"deadZone": 1})", R"({"overspeed": "no"})", R"({"version": 2})"});
  expectBothRefuse(
      "trace", "--trace ",
      {R"({"steps": []})", R"({"steps": [{"run": true}]})", R"({"steps": [{"frames": 1, "move": [1]}]})",
       R"({"steps": [{"steps": [{"seconds": 0}]}]})", R"({"steps": [{"frames": 1, "surface": {"ice": 1}}]})"});
  expectBothRefuse("suite", "check ",
                   {R"({"cases": [{"name": "a"}]})", R"({"cases": [{"name": "a", "expect": {"jump_height": {}}}]})",
                    R"({"cases": [{"name": "a", "expect": {"jump": 1}}]})",
                    R"({"cases": [{"name": "a", "expect": {"hop_height": {"percent": 1}}}]})",
                    R"({"cases": [{"name": "a", "reach": {"rise": 1}}]})",
                    R"({"cases": [{"name": "a", "reach": {"gap": 1}, "preset": "quake3", "set": {"topSpeed": 1}}]})",
                    R"({"cases": [{"name": "a", "reach": {"gap": 1}, "set": {"gravty": 1}}]})",
                    R"({"defaults": {"name": "a"}, "cases": [{"name": "a", "reach": {"gap": 1}}]})",
                    R"({"cases": [{"name": "a", "fps": [0], "expect": {"hop_height": 1}}]})",
                    R"({"cases": [{"name": "a", "trace": "jump", "golden": "a.csv", "tolerance": {"sped": 1}}]})"});
}

TEST_F(Schema, OfASuiteKnowsTheStatsOfAScript) {
  write("hero.lua", "stats = {pace = 5}\nfunction step(body) move(body) end\n");
  for (const char* stat : {"pace", "pase"}) {
    write(
        fmt::format("{}.json", stat),
        fmt::format(R"({{"cases": [{{"name": "a", "preset": "../hero.lua", "set": {{"{}": 1}}, "golden": "a.csv"}}]}})",
                    stat));
  }
  EXPECT_EQ(misfits("suite --preset hero.lua", "pace.json pase.json"), "pase.json\n");
}

TEST_F(Schema, TakesEveryKindOfCase) {
  outputOf("locosim check first.json --init");
  write("defaults.json",
        R"({"defaults": {"preset": ["run", "a.json"], "expect": {"jump_height": {"value": 4, "percent": 5}}},
                             "cases": [{"name": "a"}, {"name": "b", "reach": {"gap": 6, "moves": "jump", "clears": false}}]})");
  write("script.json",
        R"({"cases": [{"name": "a", "preset": "hero.lua", "set": {"gravity": -9, "rolls": true}, "reach": {"gap": 6}},
                                     {"name": "b", "preset": "quake3", "set": {"g_speed": 400}, "reach": {"gap": 6}}]})");
  EXPECT_EQ(misfits("suite", "first.json defaults.json script.json"), "");
}

using ListCommand = Sandbox;

TEST_F(ListCommand, KeepsAScriptsWordsAsTextInMarkdown) {
  write("hero.lua", R"(stats = {speed = {6, meaning = "<img src=x onerror=alert(1)>"},
                                grip = {3, unit = "<b>", meaning = "dry \\| *wet* [a](b) `c` &lt;"}}
                       function step(body) move(body) end)");
  const std::string html =
      outputOf("locosim list stats --preset hero.lua --format markdown | cmark-gfm --unsafe -e table");
  for (const char* cell : {"<td>&lt;img src=x onerror=alert(1)&gt;</td>", "<td>&lt;b&gt;</td>",
                           "<td>dry \\| *wet* [a](b) `c` &amp;lt;</td>"})
    EXPECT_TRUE(has(html, cell));
}

TEST_F(ListCommand, NoLineClosesAFenceAndNoNameItsBackticks) {
  write("text.md", markdownBlock("```\n<b>\n````\n") + markdownCode("a`<b>`"));
  EXPECT_EQ(outputOf("cmark-gfm --unsafe text.md"),
            "<pre><code class=\"language-text\">```\n&lt;b&gt;\n````\n</code></pre>\n<p>a`&lt;b&gt;`</p>\n");
}

TEST_F(ListCommand, SaysAPresetsTickItsUnitAndWhetherItIsSideOn) {
  const std::string pixel = "locosim list stats metrics --preset $PROJECT/tests/data/games/pixel.lua";
  EXPECT_EQ(outputOf(pixel + " | awk 'NR > 1 && NR < 6 {print $1, $2}'"),
            "fixedFps 50\ntileSize 16\nunit tiles\nsideOn yes\n");
  const std::string json = outputOf(pixel + " --format json");
  for (const char* part : {R"("fixedFps", "value": 50,)", R"("sideOn", "value": true,)", R"("unit": "tiles/s")"})
    EXPECT_TRUE(has(json, part));
  EXPECT_EQ(outputOf("locosim list stats | awk 'NR > 1 && NR < 6 {print $1, $2}'"),
            "fixedFps none\ntileSize none\nunit m\nsideOn no\n");
  write("broken.lua", "stats = {pace = 1}\nfunction step() error('no') end");
  EXPECT_TRUE(has(outputOf("locosim list stats --preset broken.lua"), "unknown"));
}

TEST_F(Schema, AScriptsOwnStatTakesThePlaceOfASetting) {
  write("own.lua", "stats = {tileSize = false}\nfunction step(body) move(body) end\n");
  write("flag.json", R"({"tileSize": true, "fixedFps": 50})");
  write("size.json", R"({"tileSize": 16, "fixedFps": 50})");
  EXPECT_EQ(misfits("preset --preset own.lua", "flag.json size.json"), "size.json\n");
  EXPECT_EQ(outputOf("grep -c tileSize schema.json"), "1\n");
  EXPECT_EQ(outputOf("locosim list stats --preset own.lua | grep -c tileSize"), "1\n");
  EXPECT_EQ(misfits("preset", "flag.json size.json"), "flag.json\n");
}

/// As a game's own project describes itself.
class Project final : public Controller {
 public:
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats&, const Start&, double) const override { return {}; }

 private:
  StatInfo speed_{.name = "speed", .group = "player", .defaultValue = 5, .meaning = "Pace", .setIn = "hero.gd:3"};
  Description description_{
      .name = "game", .stats = {StatId(speed_)}, .states = {}, .axes = Axes::sideOn, .found = {{"body", "<Hero>"}}};
};

TEST(Catalogue, ShowsWhatWasFoundInAProjectAndWhereEachStatIsSet) {
  const Project project;
  const std::vector<listing::CatalogueSection> sections = listing::catalogue({"stats"}, Stats(project));
  const std::string text = listing::catalogueText(sections, {});
  EXPECT_TRUE(text.starts_with("found   text\n  body  <Hero>\n")) << text;
  EXPECT_TRUE(has(text, "hero.gd:3  Pace"));
  for (const char* part : {"| `body` | \\<Hero\\> |", "| set_in | meaning |", "| hero.gd:3 | Pace |"})
    EXPECT_TRUE(has(listing::catalogueMarkdown(sections), part));
  for (const char* part : {R"({"topic": "body", "text": "<Hero>"})", R"("set_in": "hero.gd:3")"})
    EXPECT_TRUE(has(listing::catalogueJson(sections), part));
  EXPECT_FALSE(has(listing::catalogueJson(listing::catalogue({"stats"}, Stats())), "set_in"));
}

TEST_F(ListCommand, ShowsEachListOnceInTheOrderAsked) {
  const std::string both = outputOf("locosim list traces presets");
  EXPECT_LT(both.find("zigzag"), both.find("floaty"));
  EXPECT_EQ(outputOf("locosim list traces presets traces"), both);
}

}  // namespace

}  // namespace locosim::test
