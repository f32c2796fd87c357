// Each refusal must exit 2, name the place and the fix, and leave what was there.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

struct Refusal {
  std::string input;
  std::vector<std::string> parts;
};

class BadInput : public Sandbox {
 protected:
  void expectRefused(const std::string& arguments, const std::vector<std::string>& parts) {
    write("out.csv", "old");
    const std::vector<std::string> before = files();
    EXPECT_TRUE(refused(locosim(arguments + " -o out.csv"), parts)) << arguments;
    EXPECT_EQ(read("out.csv"), "old");
    EXPECT_EQ(files(), before);
  }
};

TEST_F(BadInput, Presets) {
  for (const Refusal& bad : std::vector<Refusal>{
           {"{\n\n\n\"topSped\": 1}", {R"(p.json:4: unknown stat "topSped"; did you mean "topSpeed"?)"}},
           {"{\"topSpeed\": 1,\n\"top_speed\": 2}", {"p.json:2", "topSpeed", "twice"}},
           {R"({"gravity": NaN})", {"p.json:1", "NaN"}},
           {R"({"gravity": "inf"})", {"p.json:1", "gravity", "inf"}},
           {R"({"gravity": 1e999})", {"p.json:1", "1e999"}},
           {R"({"gravity": -1})", {"p.json:1", "from 0", "-1"}},
           {R"({"gravity": 1000001})", {"p.json:1", "1000000"}},
           {R"({"gravity": null})", {"p.json:1", "null"}},
           {R"({"gravity": "9,8"})", {"p.json:1", "9,8"}},
           {R"({"deadZone": 0.99999999999})", {"p.json:1", "deadZone"}},
           {R"({"multiJumps": 1.5})", {"p.json:1", "whole"}},
           {R"({"canSpin": 2})", {"p.json:1", "true or false"}},
           {R"({"overspeed": "clamp"})", {"p.json:1", "clampOnRelease"}},
           {R"({"version": 2, "newStat": 1})", {"p.json:1", "version 2", "upgrade"}},
           {R"({"extends": "p.json"})", {"p.json:1", "circle"}},
           {R"({"extends": "run.json"})", {"p.json:1", "run.json", "built-in"}},
           {R"({"steps": []})", {"p.json:1", "--trace"}},
           {"{\"gravity\": 1\n\"friction\": 2}", {"p.json:2"}},
           {"{\"gravity\": ", {"p.json:1"}},
           {"[]", {"p.json:1", "object"}},
           {"", {"p.json", "empty"}},
       }) {
    write("p.json", bad.input);
    SCOPED_TRACE(bad.input);
    expectRefused("--preset p.json --trace zigzag", bad.parts);
  }
}

TEST_F(BadInput, Traces) {
  for (const Refusal& bad : std::vector<Refusal>{
           {R"("steps": [])", {"steps", "empty"}},
           {R"("fps": 60)", {"steps"}},
           {R"("steps": [{"seconds": 1}, {"secnds": 1}])", {"steps[1]", R"(did you mean "seconds")"}},
           {R"("steps": [{"move": [0, 1]}])", {"steps[0]", "seconds", "frames"}},
           {R"("steps": [{"seconds": 1, "frames": 2}])", {"steps[0]", "seconds", "frames"}},
           {R"("steps": [{"seconds": 0}])", {"steps[0]", "above 0"}},
           {R"("steps": [{"seconds": 1e-7}])", {"too short"}},
           {R"("steps": [{"seconds": 1, "seconds": 2}])", {"steps[0]", "twice"}},
           {R"("steps": [{"seconds": 1, "move": [1]}])", {"steps[0]", "move"}},
           {R"("steps": [{"seconds": 1, "move": [0, 1], "stickAngle": 3}])", {"steps[0]", "stickAngle"}},
           {R"("steps": [{"seconds": 1, "stickAngleTo": 3}])", {"steps[0]", "needs", "stickAngle"}},
           {R"("steps": [{"seconds": 1, "lock": -1}])", {"steps[0]", "lock"}},
           {R"("steps": [{"seconds": 1, "surface": {"gravity": -1}}])", {"steps[0].surface", "gravity"}},
           {R"("steps": [{"repeat": 2, "steps": []}])", {"steps[0]", "empty"}},
           {R"("steps": [{"repeat": 0, "steps": [{"frames": 1}]}])", {"steps[0]", "repeat"}},
           {R"("fps": 0.5, "steps": [{"seconds": 1}])", {"fps", "from 1 to 10000"}},
           {R"("steps": [{"frames": 100000001}])", {"100 million frames"}},
           {R"("steps": [{"repeat": 1e9, "steps": [{"repeat": 1e9, "steps": [{"seconds": 1e-20}]}]}])",
            {"100 million steps"}},
           {"\"steps\": " + std::string(100'000, '['), {"64"}},
       }) {
    write("t.json", "{" + bad.input + "}");
    SCOPED_TRACE(bad.input.substr(0, 100));
    std::vector<std::string> parts = bad.parts;
    parts.emplace_back("t.json");
    expectRefused("--trace t.json", parts);
  }
}

TEST_F(BadInput, FileBeyondTheLimitIsRefusedUnread) {
  outputOf("echo '{' > big.json; truncate -s 257M big.json");
  expectRefused("--trace zigzag --preset big.json", {"big.json", "256 MiB"});
  expectRefused("--trace big.json", {"big.json", "256 MiB"});
}

TEST_F(BadInput, ControlCharactersInANameDoNotReachTheTerminal) {
  write("p.json", R"({"name": "a\u001b[2J\u009b2J\u00a9"})");
  EXPECT_TRUE(has(outputOf("locosim measure --preset p.json --metrics stop_time"), R"(a\x1B[2J\x9B2J©)"));
}

TEST_F(BadInput, Flags) {
  write("raw.json", R"({"rawStick": true, "steps": [{"frames": 1}]})");
  for (const Refusal& bad : std::vector<Refusal>{
           {"--preset run", {"--trace"}},
           {"--trace zigzg", {R"(did you mean the built-in trace "zigzag")"}},
           {"--trace .", {"folder"}},
           {"--trace zigzag --prset run", {"--prset", "--preset"}},
           {"--trace zigzag --preset run --preset icy", {"--preset"}},
           {"--trace zigzag --set gravity", {"--set", "="}},
           {"--trace zigzag --set gravity=nan", {"--set", "gravity", "nan"}},
           {"--trace zigzag --set gravity=1e39", {"--set", "1000000"}},
           {"--trace zigzag --set gravty=1", {"--set", R"(did you mean "gravity")"}},
           {"--trace zigzag --fps nan", {"--fps", "from 1 to 10000"}},
           {"--trace zigzag --fps 10001", {"--fps", "from 1 to 10000"}},
           {"--trace zigzag --fps 30,60", {"--fps", "one rate"}},
           {"--trace zigzag --precision -1", {"--precision"}},
           {"--trace zigzag --columns sped", {"--columns", R"(did you mean "speed")"}},
           {"--trace zigzag --format xml", {"--format", "csv, json"}},
           {"--trace raw.json --set deadZoneMax=0.1", {"deadZoneMax", "deadZone"}},
           {"mesure", {R"(did you mean "measure")"}},
           {"measure --metrics distance", {"distance", "trace"}},
       }) {
    expectRefused(bad.input, bad.parts);
  }
}

TEST_F(BadInput, SweepsAreRefusedBeforeAnyWork) {
  write("rows.csv", "gravity,friction\n1,2\n3,-4\n");
  write("raw.json", R"({"rawStick": true, "steps": [{"frames": 1}]})");
  for (const Refusal& bad : std::vector<Refusal>{
           {"", {"--vary"}},
           {"--vary gravity=1:9:0", {"--vary", "step"}},
           {"--vary gravity=9:1:1", {"--vary", "reversed"}},
           {"--vary gravty=1,2", {R"(did you mean "gravity")"}},
           {"--vary gravity=-1:5:1", {"gravity", "-1"}},
           {"--vary deadZone=0:1:0.1", {"deadZone"}},
           {"--vary multiJumps=1:3:0.5", {"multiJumps", "whole"}},
           {"--vary gravity=1:9", {"gravity", "--samples"}},
           {"--vary gravity=1 --vary gravity=2", {"gravity", "twice"}},
           {"--vary gravity=0:1000:1 --vary friction=1:1000:1 --vary topSpeed=1:1000:1", {"1000000000"}},
           {"--vary gravity=1:9 --samples 1000000001", {"--samples", "1000000000"}},
           {"--vary gravity=1,2 --metrics jump_hight", {R"(did you mean "jump_height")"}},
           {"--vary gravity=1,2 --where jump_height", {"--where", "NAME=low:high"}},
           {"--vary gravity=1,2 --sort jump_height", {"--sort", "--top"}},
           {"--vary gravity=1,2 --top 1 --shard 1/2", {"--top", "--shard"}},
           {"--vary gravity=1,2 --shard 3/2", {"--shard", "from 1 to 2"}},
           {"--vary gravity=1,2 --isa mmx", {"--isa", "scalar"}},
           {"--vary deadZone=0:0.95:0.05 --trace raw.json", {"deadZoneMax"}},
           {"--table rows.csv", {"rows.csv:3", "friction", "-4"}},
       }) {
    expectRefused("sweep " + bad.input, bad.parts);
  }
}

using OutputFile = Sandbox;

TEST_F(OutputFile, FollowsLinksAndLeavesDevicesInPlace) {
  const std::string run = outputOf("locosim --trace jump");
  EXPECT_EQ(outputOf("echo old > real.csv; ln -s real.csv link.csv; locosim --trace jump -o link.csv; test -L "
                     "link.csv; cat real.csv"),
            run);
  EXPECT_EQ(outputOf("mkfifo pipe; locosim --trace jump -o pipe & cat pipe; wait; test -p pipe"), run);
  EXPECT_EQ(outputOf("locosim --trace jump -o /dev/null; test -c /dev/null"), "");
}

TEST_F(OutputFile, FullDiskIsAnErrorAndKeepsTheOldFile) {
  write("out.csv", "old");
  EXPECT_TRUE(refused(shell("ulimit -f 8; locosim --trace tour -o out.csv"), {"out.csv"}));
  EXPECT_EQ(read("out.csv"), "old");
  EXPECT_EQ(files(), std::vector<std::string>{"out.csv"});
  EXPECT_TRUE(refused(shell("locosim --trace tour > /dev/full"), {"no space"}));
  EXPECT_TRUE(refused(shell("locosim measure -o /dev/full"), {"no space"}));
}

TEST_F(OutputFile, InterruptionKeepsTheOldFile) {
  write("out.csv", "old");
  for (const std::string command : {"--trace tour --fps 10000 --precision 17 --columns all --format json",
                                    "sweep --samples 1e9 --vary gravity=1:9"}) {
    // Job control keeps Ctrl-C alive in a background job. The draft shows that writing has begun.
    const Result result =
        shell("set -m; locosim " + command +
              " -o out.csv & until (( $(ls -A | wc -l) > 1 )) || ! kill -0 $!; do :; done; kill -INT $!; wait $!");
    EXPECT_EQ(result.status, 130) << command;
    EXPECT_EQ(read("out.csv"), "old");
    EXPECT_EQ(files(), std::vector<std::string>{"out.csv"});
  }
}

TEST_F(OutputFile, ClosedPipeEndsQuietly) {
  const Result result = shell("set -o pipefail; locosim sweep --samples 1e9 --vary gravity=1:9 | head -1");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
}

TEST_F(OutputFile, RefusesAnInputAnAssetAndAMissingFolder) {
  write("p.json", "{}");
  write("Hero.asset", "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
  EXPECT_TRUE(refused(locosim("--preset p.json --trace jump -o ./p.json"), {"p.json", "input"}));
  EXPECT_TRUE(refused(locosim("--trace jump -o Hero.asset"), {"Hero.asset", "--patch"}));
  EXPECT_TRUE(refused(locosim("--trace jump -o nowhere/out.csv"), {"nowhere"}));
  EXPECT_EQ(read("p.json"), "{}");
}

}  // namespace
}  // namespace locosim::test
