// Nothing about a file's encoding is guessed. Each hash is of what version 1 wrote for the file as it is.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Encodings = Sandbox;

TEST_F(Encodings, OddBytesDoNoHarmWhereNothingReadsThem) {
  write("hero.json", "// r\xE9glage\n{\"name\": \"H\xE9ros\", \"topSpeed\": 5}");
  write("play.csv",
        "Essai n\xB0 1\ndt,move_y,dur\xE9"
        "e\n0.5,1,\xE9t\xE9\n");
  write("suite.json",
        "{\"cases\": [{\"name\": \"caf\xE9\", \"preset\": \"hero.json\", \"trace\": \"play.csv\", \"expect\": "
        "{\"final_speed\": 0}}]}");
  write("clean.csv", "dt,move_y\n0.5,1\n");
  EXPECT_EQ(outputOf("locosim --preset hero.json --trace play.csv"),
            outputOf("locosim --set topSpeed=5 --trace clean.csv"));
  EXPECT_TRUE(ended(locosim("check suite.json"), 0, "1 passed"));
}

TEST_F(Encodings, GarbledTextIsNotedWhereItShowsAndNeverSaved) {
  const std::string preset = "{\"name\": \"\xD3\xA2\xD0\xDB\", \"topSpeed\": 7}";
  write("gbk.json", preset);
  EXPECT_EQ(locosim("--preset gbk.json --trace jump").err, "");
  EXPECT_TRUE(has(locosim("measure --preset gbk.json").err, "gbk.json: its text is garbled"));
  for (const char* command :
       {"tune --preset gbk.json --target stop_time=0.4 -o out.json", "convert gbk.json -o out.json",
        "tune --preset gbk.json --target stop_time=0.4 -o gbk.json"}) {
    EXPECT_TRUE(refused(locosim(command), {"gbk.json", "save it as UTF-8", "iconv"})) << command;
  }
  EXPECT_EQ(files(), std::vector<std::string>{"gbk.json"});
  EXPECT_EQ(read("gbk.json"), preset);
}

TEST_F(Encodings, AFullWidthCharacterIsNamed) {
  for (const auto& [json, code] : std::map<std::string, std::string>{{R"({"topSpeed"：7})", "U+FF1A"},
                                                                     {R"({"name": "（a）"，"topSpeed": 7})", "U+FF0C"},
                                                                     {R"({"topSpeed": 7．5})", "U+FF0E"},
                                                                     {"{“topSpeed”: 7}", "U+201C"}}) {
    write("p.json", json);
    EXPECT_TRUE(refused(locosim("--preset p.json --trace jump"), {"p.json:1", code}));
  }
  EXPECT_TRUE(refused(locosim("--set topSpeed＝7 --trace jump"), {"U+FF1D", "plain ="}));
  EXPECT_TRUE(refused(locosim("measure --metrics stop_time，start_time"), {"U+FF0C"}));
  write("p.json", "{\u3000\"topSpeed\":\u20037\u00A0}");
  EXPECT_TRUE(has(outputOf("locosim convert p.json"), "\"topSpeed\": 7"));
}

TEST_F(Encodings, CharactersSurviveTheEdgesOfBlocks) {
  for (int padding = 0; padding < 4; ++padding) {
    std::string name(static_cast<std::size_t>(padding), 'a');
    while (name.size() < 20000) name += "\xF0\x9F\x8E\xAE\xE6\x99\xBA";
    write("a.json", R"({"name": ")" + name + R"(",})");
    EXPECT_TRUE(has(outputOf("locosim convert a.json"), name));
    EXPECT_TRUE(has(outputOf("iconv -f UTF-8 -t UTF-16 a.json | locosim convert -"), name));
  }
}

TEST_F(Encodings, Utf16WithoutAMarkNeedsOneStep) {
  write("plain.json", R"({"topSpeed": 5})");
  for (const std::string encoding : {"UTF-16LE", "UTF-16BE"}) {
    outputOf("iconv -f UTF-8 -t " + encoding + " plain.json > hero.json");
    EXPECT_TRUE(
        refused(locosim("--preset hero.json --trace jump"), {"hero.json", "without a byte-order mark", "iconv"}));
    EXPECT_TRUE(
        has(outputOf("iconv -f " + encoding + " -t UTF-8 hero.json | locosim --preset - --trace jump | sha256sum"),
            "e9f93d0231fd18c1"));
  }
}

TEST_F(Encodings, APathOrANeededHeaderNeedsOneStep) {
  write("h\xC3\xA9ros.json", R"({"topSpeed": 5})");
  write("child.json", "{\"extends\": \"h\xE9ros.json\"}");
  EXPECT_TRUE(refused(locosim("--preset child.json --trace jump"), {"child.json:1", "save it as UTF-8"}));
  EXPECT_TRUE(has(
      outputOf(
          "iconv -f WINDOWS-1252 -t UTF-8 child.json > new.json; locosim --preset new.json --trace jump | sha256sum"),
      "e9f93d0231fd18c1"));

  write("play.csv",
        "dur\xE9"
        "e,move_y\n0.5,1\n0.5,1\n");
  const std::string map =
      " --map dt=dur\xC3\xA9"
      "e";
  EXPECT_TRUE(refused(locosim("--trace play.csv" + map), {"play.csv:1", "save it as UTF-8"}));
  EXPECT_TRUE(has(outputOf("iconv -f WINDOWS-1252 -t UTF-8 play.csv | locosim --trace -" + map + " | sha256sum"),
                  "8bb885efd2429ab8"));

  write("suite.json", "{\"cases\": [{\"name\": \"a\", \"trace\": \"jump\", \"golden\": \"\xE9.csv\"}]}");
  EXPECT_TRUE(refused(locosim("check suite.json --update"), {"suite.json:1", "save it as UTF-8"}));
}

}  // namespace
}  // namespace locosim::test
