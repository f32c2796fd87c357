// What must never happen, whatever a game does.
#include "base/format.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class UnrulyGame : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp -r $PROJECT/tests/data/godot4/unruly game");
    write("long.json", R"({"steps": [{"seconds": 8, "move": [1, 0]}]})");
    for (const char* vice : {"remembers", "hides", "gambles", "sleeps", "respawns", "clamps", "lacks_hud", "chatters",
                             "hangs", "quits", "crashes", "reloads", "errs"}) {
      write(fmt::format("game/{}.tscn", vice), fmt::format(R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://plain.tscn" id="1"]
[node name="Runner" instance=ExtResource("1")]
vice = "{}"
)",
                                                           vice));
    }
  }

  [[nodiscard]] Result runOf(const std::string& vice) const {
    return locosim(fmt::format("--preset game/{}.tscn --trace long.json --columns speed", vice));
  }
  [[nodiscard]] std::string speedsOf(const std::string& vice) const {
    return outputOf(
        fmt::format("locosim sweep --preset game/{}.tscn --vary leap=-300,-301,-302 --metrics top_speed --threads 1 "
                    "--no-header | cut -d, -f2 | uniq",
                    vice));
  }
};

TEST_F(UnrulyGame, NoResultDependsOnWhatWasPlayedBefore) {
  EXPECT_EQ(speedsOf("remembers"), "1.97\n");
  const std::string gambled = speedsOf("gambles");
  EXPECT_EQ(linesOf(gambled).size(), 1U);
  EXPECT_EQ(speedsOf("gambles"), gambled);
  EXPECT_TRUE(refused(runOf("hides"), {"hides.tscn", "another run the second time", "autoload"}));
  // A constant that is worked out from a stat follows it, and one that `match` needs is no stat.
  EXPECT_TRUE(has(outputOf("locosim measure --preset game/plain.tscn --set PACE=150 --metrics top_speed"), "3 m/s"));
  EXPECT_TRUE(refused(locosim("measure --preset game/plain.tscn --set UP=2"), {"unknown stat"}));
  const std::string woken = outputOf("locosim measure --preset game/sleeps.tscn --metrics top_speed,start_time");
  for (const char* figure : {"2 m/s", "(1 frame)"}) EXPECT_TRUE(has(woken, figure));
  // At 2 m/s, a jump of 3 m/s is 20 m down after 2.35 s.
  const auto fall = rowsOf(outputOf("locosim reach --preset game/respawns.tscn --moves jump --rise -20 --format csv"));
  EXPECT_NEAR(std::stod(fall.at(0).at("reach")), 2 * 2.35 + 0.1, 0.1);
}

TEST_F(UnrulyGame, TheProjectAndItsSavesStayAsTheyAreUnderTwoCommandsAtOnce) {
  const std::string listing = "find game home -printf '%p %s %T@\\n' | sort";
  const std::string before = outputOf("mkdir home; " + listing);
  const std::string measure = "locosim measure --preset game/remembers.tscn --metrics top_speed";
  outputOf(fmt::format("export HOME=$PWD/home XDG_DATA_HOME=$PWD/home; {0} >a & {0} >b; wait $!; cmp a b", measure));
  EXPECT_TRUE(has(read("a"), "1.97 m/s"));
  EXPECT_EQ(outputOf(listing), before);
  outputOf("sed -i 's/PACE = 100.0/PACE = 110.0/' game/runner.gd");
  const Result again = shell(measure);
  EXPECT_TRUE(ended(again, 0, "2.17 m/s"));
  EXPECT_EQ(again.err, "");
}

TEST_F(UnrulyGame, ErrorsAreReportedAndNothingSpoilsTheOutput) {
  const std::string plain = runOf("plain").out;
  EXPECT_EQ(linesOf(plain).size(), 481U);
  EXPECT_EQ(runOf("chatters").out, plain);
  const Result noHud = runOf("lacks_hud");
  EXPECT_EQ(noHud.out, plain);
  EXPECT_EQ(linesOf(noHud.err).size(), 1U);
  EXPECT_TRUE(has(noHud.err, "runner.gd:44"));
  EXPECT_TRUE(refused(runOf("errs"), {"runner.gd:79", "force"}));
  EXPECT_TRUE(refused(runOf("quits"), {"quit or crashed"}));
  EXPECT_TRUE(refused(runOf("crashes"), {"quit or crashed"}));
  EXPECT_TRUE(refused(runOf("reloads"), {"taken out of the game"}));
  EXPECT_TRUE(refused(runOf("clamps"), {"holds the character in place"}));
}

TEST_F(UnrulyGame, AGameThatHangsIsStoppedAndNoEngineOutlivesAKill) {
  const std::string run = "HUNG=$PWD/hung locosim --preset game/hangs.tscn --trace long.json";
  // A zombie is only waiting to be counted.
  const std::string ends =
      "for i in $(seq 100); do grep -qs 'State:.[^Z]' /proc/$(cat hung)/status || exit 0; sleep 0.1; done; exit 1";
  EXPECT_TRUE(refused(shell(run), {"hung", "endless loop"}));
  EXPECT_EQ(shell(ends).status, 0);
  outputOf(fmt::format("rm hung; {} & for i in $(seq 600); do [ -s hung ] && break; sleep 0.1; done; kill -9 $!", run));
  EXPECT_EQ(shell("[ -s hung ] || exit 3; " + ends).status, 0);
}

TEST_F(UnrulyGame, ASuiteRunsNothingUntilTheUserNamesTheEngine) {
  write("suite.json", R"({"cases": [{"name": "fast", "preset": "game/plain.tscn", "expect": {"top_speed": 2}}]})");
  write("bin/godot", "#!/bin/sh\ntouch \"$(dirname \"$0\")/../ran\"\n");
  const std::string unnamed = "chmod +x bin/godot; export PATH=$PWD/bin:$PATH; unset GODOT GODOT_BIN; ";
  for (const char* command : {"locosim check suite.json", "GODOT=godot locosim check suite.json"}) {
    const Result result = shell(unnamed + command);
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(has(result.out + result.err, "path of Godot 4"));
  }
  EXPECT_EQ(shell("test -e ran").status, 1);
  EXPECT_EQ(shell(unnamed + "locosim check suite.json --godot bin/godot").status, 2);
  EXPECT_EQ(shell("test -e ran").status, 0);
}

}  // namespace
}  // namespace locosim::test
