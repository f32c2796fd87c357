// Unity's .inputtrace recordings as traces.
#include <cmath>

#include "base/format.hpp"
#include "support/recording.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

constexpr int kSpace = 1, kA = 15, kD = 18, kE = 19, kW = 37, kLeftShift = 51, kUpArrow = 63;

std::string keys(std::initializer_list<int> held) {
  std::string state(16, '\0');
  for (const int key : held) state[key / 8] = static_cast<char>(state[key / 8] | 1 << key % 8);
  return state;
}

std::string raw(std::initializer_list<unsigned char> bytes) { return {bytes.begin(), bytes.end()}; }
std::string gamepad(float x, float y, unsigned buttons = 0) { return bytesOf(buttons, x, y, 0.F, 0.F, 0.F, 0.F); }
Recording keyboard() { return Recording().device(1, "Keyboard", "KEYS"); }

class Recordings : public Sandbox {
 protected:
  Result tried(const std::string& bytes, const std::string& flags = "") {
    write("r.txt", bytes);
    return locosim("--trace r.txt --fps 1 --columns move_x,move_y,buttons,raw_stick " + flags);
  }

  /// A frame for each second, with a space between them.
  std::string played(const Recording& recording, const std::string& flags = "") {
    const Result result = tried(recording.bytes() + "TATS left over from an older file", flags);
    const std::vector<std::string> lines = linesOf(result.out);
    return lines.empty() ? result.err : join(std::vector(lines.begin() + 1, lines.end()), " ");
  }
};

TEST_F(Recordings, KeysCombineAsUnitysCompositeDoes) {
  Recording recording = keyboard().device(2, "Mouse", "MOUS");
  recording.state(2, 500, "MOUS", "odd").state(1, 501, "KEYS", keys({kW, kLeftShift})).event("TEXT", 1, 501, "w   ");
  recording.state(1, 502, "KEYS", keys({kW, kA, kSpace})).state(1, 503, "KEYS", keys({kA, kD})).event("FRME", 0, 504);
  EXPECT_EQ(played(recording), "0,0,,0 0,1,run,0 -0.707107,0.707107,jump,0 0,0,,0");
}

TEST_F(Recordings, EachGamepadFormatIsDecoded) {
  struct Case {
    std::string format, state, want;
  };
  const std::string padding(55, '\xFF');
  // Each holds south, the right trigger and d-pad left.
  for (const Case& pad : std::vector<Case>{
           {"GPAD", bytesOf(1 << 6 | 1 << 2, 0.25F, -0.5F, 1.F, 1.F, 0.4F, 0.5F), "0.25,-0.5"},
           {"XINP", raw({0x04, 0x10, 127, 128, 0, 0, 0xFF, 0x7F, 1, 1, 1, 1}), "1.5258789e-05,1"},
           {"D4VS", raw({127, 128, 0, 0, 0x26, 0, 0, 0, 255}) + padding, "-0.0039215684,-0.003921628"},
           {"DSVS", raw({255, 0, 0, 0, 0, 255, 0x26, 0, 0}) + padding, "1,1"},
           {"SPVS", raw({0, 255, 0, 0, 0x48, 0x20, 0}) + padding, "-1.4285715,-1.4285712"},
       }) {
    const Recording recording =
        Recording().device(3, "Pad", pad.format).state(3, 7, pad.format, pad.state).event("FRME", 0, 8);
    EXPECT_EQ(played(recording,
                     "--bind dash=rightTrigger --bind 'spin=<Gamepad>/dpad/left' --bind "
                     "dive=leftTrigger,dpadUp,dpadDown,dpadRight,east,north"),
              pad.want + ",jump+dash+spin,1")
        << pad.format;
  }
}

TEST_F(Recordings, WestIsRunOnEveryGamepad) {
  const std::map<std::string, std::pair<int, unsigned char>> places{
      {"GPAD", {0, 0x80}}, {"XINP", {1, 0x40}}, {"D4VS", {4, 0x18}}, {"DSVS", {6, 0x18}}, {"SPVS", {4, 0x10}}};
  for (const auto& [format, place] : places) {
    const Recording recording =
        Recording().device(3, "Pad", format).delta(3, 0, format, place.first, raw({place.second})).event("FRME", 0, 1);
    write("r.txt", recording.bytes());
    EXPECT_EQ(outputOf("locosim --trace r.txt --bind move=leftStick,dpad --fps 1 --columns buttons,dir_x,dir_z"),
              "buttons,dir_x,dir_z\nrun,0,0\n")
        << format;
  }
}

TEST_F(Recordings, EventsAreAppliedAsUnityAppliesThem) {
  Recording recording = Recording().device(1, "Gamepad", "GPAD");
  recording.state(1, 0, "GPAD", gamepad(0.5F, 0.5F)).delta(1, 1, "GPAD", 8, bytesOf(-1.F));
  recording.state(1, 0.5, "GPAD", gamepad(1, 1))
      .state(1, 1.5, "XINP", gamepad(1, 1))
      .delta(1, 1.6, "GPAD", 5000, "beyond");
  recording.state(1, 3, "GPAD", bytesOf(1 << 6)).event("DRST", 1, 4).event("FRME", 0, 5);
  EXPECT_EQ(played(recording), "0.5,0.5,,1 0.5,-1,,1 0.5,-1,,1 0.5,-1,jump,1 0,0,,0");
  EXPECT_TRUE(has(tried(recording.bytes()).err, "byte 116: a device's time runs backwards; 1 such event dropped"));
}

TEST_F(Recordings, TheStrongerDeviceDrivesWhateverTheOrderInTheFile) {
  Recording recording = keyboard().device(2, "Gamepad", "GPAD");
  recording.state(1, 1, "KEYS", keys({kD}))
      .state(1, 2, "KEYS", keys({kSpace}))
      .state(2, 0, "GPAD", gamepad(0, 0.5F, 1 << 7))
      .event("FRME", 0, 3);
  EXPECT_EQ(played(recording), "0,0.5,run,1 1,0,run,0 0,0.5,run+jump,1");
  EXPECT_EQ(played(recording, "--device keyboard"), "0,0,,0 1,0,,0 0,0,jump,0");
  EXPECT_TRUE(refused(tried(recording.bytes(), "--device 9"), {"\"Gamepad\" (id 2"}));
}

TEST_F(Recordings, UnboundControlsAreNamedAndCanBeBound) {
  const Recording recording = keyboard().state(1, 0, "KEYS", keys({kUpArrow, kE})).event("FRME", 0, 1);
  EXPECT_TRUE(has(tried(recording.bytes()).err, "bound to nothing: e, upArrow; bind any as in --bind move=arrows"));
  EXPECT_EQ(played(recording, "--bind move=arrows --bind crouch=E"), "0,1,crouch,0");
  EXPECT_EQ(played(recording, "--bind left=e"), "-1,0,,0");
  EXPECT_TRUE(refused(tried(recording.bytes(), "--bind jump=spcae"), {"did you mean \"space\""}));
  for (const std::string key : {";", "-"}) {
    EXPECT_TRUE(
        refused(tried(recording.bytes(), "--bind 'jump=" + key + "'"), {"unknown control", "name a key such as"}));
  }
  EXPECT_TRUE(refused(tried(recording.bytes(), "--bind fly=e"), {"unknown action", "stomp"}));
  EXPECT_TRUE(refused(locosim("--trace jump --bind jump=e"), {".inputtrace"}));
}

TEST_F(Recordings, ClicksAreListedAndCanBeBound) {
  Recording recording = keyboard().device(4, "Mouse", "MOUS").state(1, 0, "KEYS", keys({kW}));
  recording.state(4, 1, "MOUS", std::string(24, '\x7F') + raw({1, 0, 1, 0, 0, 0}))
      .delta(4, 2, "MOUS", 24, raw({6}))
      .event("FRME", 0, 3);
  EXPECT_TRUE(has(tried(recording.bytes()).err, "bound to nothing: leftButton, rightButton, middleButton"));
  EXPECT_EQ(played(recording, "--bind 'spin=<Mouse>/leftButton' --bind glide=rightButton"),
            "0,1,,0 0,1,spin,0 0,1,glide,0");
}

TEST_F(Recordings, ATriggerReleasesLowerThanItPresses) {
  Recording recording = Recording().device(2, "Pad", "GPAD");
  double time = 0;
  for (const float travel : {0.45F, 0.5F, 0.38F, 0.55F, 0.375F, 0.45F, 0.F})
    recording.delta(2, time++, "GPAD", 24, bytesOf(travel));
  EXPECT_EQ(played(recording, "--bind jump=rightTrigger"), "0,0,,0 0,0,jump,0 0,0,jump,0 0,0,jump,0 0,0,,0 0,0,,0");
}

TEST_F(Recordings, TheDeviceInAPathCounts) {
  Recording recording = keyboard()
                            .device(2, "Pad", "GPAD")
                            .state(2, 0, "GPAD", gamepad(0, 0, 1 << 6))
                            .state(2, 1, "GPAD", gamepad(0, 0, 1 << 5));
  recording.state(2, 2, "GPAD", gamepad(0, 0))
      .state(1, 2, "KEYS", keys({kA}))
      .state(1, 3, "KEYS", keys({kLeftShift + 1}))
      .event("FRME", 0, 4);
  EXPECT_EQ(
      played(recording,
             "--bind move= --bind 'jump=<Gamepad>/a' --bind dash=circle --bind spin=a --bind 'run=<Keyboard>/shift'"),
      "0,0,jump,0 0,0,dash,0 0,0,spin,0 0,0,run,0");
  EXPECT_TRUE(refused(tried(recording.bytes(), "--bind 'jump=<Gamepad>/space'"), {"<Keyboard>/space"}));
}

TEST_F(Recordings, SensorsAreIgnored) {
  for (const std::string format : {"GRV ", "ASS "}) {
    EXPECT_EQ(played(keyboard().device(3, "Tilt", format).state(1, 0, "KEYS", keys({kW})).state(3, 1, format, "x y z")),
              "0,1,,0");
  }
}

TEST_F(Recordings, ALongGapWithKeysHeldIsNoted) {
  Recording recording = keyboard()
                            .state(1, 10, "KEYS", keys({kW}))
                            .event("FRME", 0, 11)
                            .state(1, 41, "KEYS", keys({}))
                            .event("FRME", 0, 99);
  EXPECT_TRUE(has(tried(recording.bytes()).err, "1 long gap in the events, from 1 to 31 s; if the game lost focus"));
}

TEST_F(Recordings, AtEqualTiltTheDrivingControlKeepsIt) {
  Recording recording =
      keyboard().device(2, "Pad", "GPAD").state(2, 0, "GPAD", gamepad(0, 0.95F)).state(1, 1, "KEYS", keys({kD}));
  recording.state(2, 2, "GPAD", gamepad(0, 0.5F))
      .state(2, 3, "GPAD", gamepad(0, 1))
      .state(1, 4, "KEYS", keys({}))
      .event("FRME", 0, 5);
  EXPECT_EQ(played(recording), "0,0.95,,1 0,0.95,,1 1,0,,0 1,0,,0 0,1,,1");
}

TEST_F(Recordings, OnlyAndroidKeepsLateKeys) {
  std::string bytes = keyboard()
                          .state(1, 0, "KEYS", keys({kW}))
                          .state(1, 0.51, "KEYS", keys({kW}))
                          .state(1, 0.5, "KEYS", keys({}))
                          .event("FRME", 0, 2)
                          .bytes();
  EXPECT_EQ(linesOf(tried(bytes).out).back(), "0,1,,0");
  bytes[12] = 11;
  EXPECT_EQ(linesOf(tried(bytes).out).back(), "0,0,,0");
}

TEST_F(Recordings, ConvertsToJsonThatPlaysAlike) {
  Recording recording = keyboard().state(1, 14870.1234567, "KEYS", keys({kW, kD}));
  recording.state(1, 14870.5, "KEYS", keys({kSpace}))
      .state(1, 14870.501, "KEYS", keys({kA}))
      .state(1, 14871, "KEYS", keys({}));
  write("r.txt", recording.bytes());
  EXPECT_EQ(outputOf("locosim convert r.txt | tee r.json | grep -c seconds"), "3\n");
  EXPECT_EQ(outputOf("locosim --trace r.json --columns all"), outputOf("locosim --trace r.txt --columns all"));
}

TEST_F(Recordings, OtherDevicesAreRefusedByName) {
  Recording recording =
      keyboard().device(2, "DualShock3GamepadHID", "HID ").state(1, 0, "KEYS", keys({kW})).event("FRME", 0, 1);
  EXPECT_EQ(played(recording), "0,1,,0");
  recording.state(2, 1, "HID ", "report");
  EXPECT_TRUE(refused(tried(recording.bytes()), {"DualShock3GamepadHID", "\"HID\"", "--device"}));
  EXPECT_EQ(played(recording, "--device 1"), "0,1,,0");
  EXPECT_TRUE(refused(tried(Recording().device(2, "Mouse", "MOUS").state(2, 0, "MOUS", "").bytes()),
                      {"\"Mouse\"", "keyboard or a gamepad"}));
}

TEST_F(Recordings, DamageIsNamedWithItsPlace) {
  const std::string whole = keyboard().state(1, 0, "KEYS", keys({kW})).event("FRME", 0, 1).bytes();
  EXPECT_TRUE(refused(tried(whole.substr(0, 20)), {"r.txt: byte 20", "header"}));
  EXPECT_TRUE(refused(tried(whole.substr(0, 60)), {"r.txt: byte 32", "event 1 of 2", "cut short"}));
  EXPECT_TRUE(refused(tried(whole.substr(0, 80)), {"r.txt: byte 72", "event 2 of 2"}));
  EXPECT_TRUE(refused(tried(whole.substr(0, 100)), {"r.txt: byte 100", "device table"}));
  EXPECT_TRUE(refused(tried(whole.substr(0, whole.size() - 1)), {"device table"}));
  EXPECT_TRUE(refused(tried(std::string(whole).replace(4, 1, "\x02")), {"byte 4", "version 2"}));
  EXPECT_TRUE(refused(tried(std::string(whole).replace(36, 1, "\x04")), {"byte 32", "only 4 bytes"}));
  EXPECT_TRUE(refused(tried(keyboard().event("FRME", 0, NAN).bytes()), {"byte 32", "time"}));
  EXPECT_TRUE(refused(tried(Recording().device(1, "Pad", "GPAD").state(1, 0, "GPAD", gamepad(NAN, 0)).bytes()),
                      {"byte 32", "stick"}));
}

}  // namespace
}  // namespace locosim::test
