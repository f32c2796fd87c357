// Characters in prefabs, variants and scenes, and scripts' stats in assets.
#include "base/format.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

// The fileIDs in Walker.prefab. A double cannot hold the script's.
constexpr std::int64_t kWalker = 10;
constexpr std::int64_t kCapsule = 12;
constexpr std::int64_t kWalkScript = 9007199254740993;
constexpr std::int64_t kWalkInputs = 14;

const std::string kYamlHead = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

struct Modification {
  std::int64_t target;
  std::string path;
  std::string value;
};

std::string instanceOf(const std::string& guid, std::int64_t id, const std::vector<Modification>& changes = {},
                       const std::string& rest = "m_RemovedComponents: []", std::int64_t parent = 0) {
  std::string list = changes.empty() ? " []" : "";
  for (const Modification& change : changes) {
    list += fmt::format(
        "\n    - target: {{fileID: {}, guid: {}, type: 3}}\n      propertyPath: {}\n      value: {}\n"
        "      objectReference: {{fileID: 0}}",
        change.target, guid, change.path, change.value);
  }
  return fmt::format(
      "--- !u!1001 &{}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {}}}\n"
      "    m_Modifications:{}\n    {}\n  m_SourcePrefab: {{fileID: 100100000,\n    guid: {}, type: 3}}\n",
      id, parent, list, rest, guid);
}

std::string behaviour(int id, const std::string& fields) {
  return fmt::format("--- !u!114 &{}\nMonoBehaviour:\n{}", id, fields);
}

class Prefabs : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    prefab("walker", walker.substr(kYamlHead.size()));
  }

  /// Its name is its GUID.
  void prefab(const std::string& name, const std::string& objects) {
    write("Assets/Kit/" + name + ".prefab", kYamlHead + objects);
    write("Assets/Kit/" + name + ".prefab.meta", "fileFormatVersion: 2\r\nguid: " + name + "\r\n");
  }

  void scene(const std::string& objects) { write("Assets/a.unity", kYamlHead + objects); }

  /// The preset as JSON.
  Result loaded(const std::string& reference = "Assets/a.unity") {
    write("p.json", fmt::format(R"({{"extends": "{}"}})", reference));
    return locosim("convert p.json");
  }

  const std::string walker = contentsOf(projectPath("tests/data/unity/Walker.prefab"));
};

TEST_F(Prefabs, TheStockValuesPlayAsTheControllerDoes) {
  prefab("variant", instanceOf("walker", 32));
  const std::string want = outputOf("locosim --preset starter-assets --trace tour");
  EXPECT_TRUE(outputOf("locosim --preset Assets/Kit/walker.prefab --trace tour") == want);
  EXPECT_TRUE(outputOf("cd Assets/Kit; locosim --preset variant.prefab --trace tour") == want);
  EXPECT_FALSE(has(locosim("convert Assets/Kit/walker.prefab").err, "not "));
}

TEST_F(Prefabs, APrefabIsFoundInPackagesAndAboveAnInnerAssetsFolder) {
  write("Assets/Tool/Assets/a.unity", kYamlHead + instanceOf("walker", 32));
  EXPECT_EQ(loaded("Assets/Tool/Assets/a.unity").status, 0);
  outputOf("mv Assets/Kit Packages");
  EXPECT_TRUE(has(loaded("Assets/Tool/Assets/a.unity").err, "inherited from Packages/walker.prefab"));
}

TEST_F(Prefabs, TheOutermostOverrideWinsOnItsOwnTarget) {
  prefab("variant",
         instanceOf("walker", 32,
                    {{kWalkScript, "MoveSpeed", "3"}, {kWalkScript, "JumpHeight", "2"}, {kCapsule, "Gravity", "-1"}}));
  scene(instanceOf("scenery", 5) + instanceOf("variant", 64,
                                              {{kWalkScript ^ 32, "MoveSpeed", "4"},
                                               {kWalkScript, "SprintSpeed", "9"},
                                               {kWalkInputs ^ 32, "analogMovement", "1"},
                                               {kCapsule ^ 32, "m_Center.y", "0.8"},
                                               {kWalker ^ 32, "m_Name", "Ann"}}));
  const Result result = locosim("convert Assets/a.unity");
  for (const char* part :
       {R"("name": "Ann")", R"("controller": "starter-assets")", "\"MoveSpeed\": 4,", "\"JumpHeight\": 2,",
        "\"Gravity\": -15,", "\"SprintSpeed\": 5.335,", "\"analogMovement\": true", "\"restHeight\": 0.12"})
    EXPECT_TRUE(has(result.out, part));
  EXPECT_TRUE(has(result.err, "from Assets/Kit/walker.prefab; overridden: JumpHeight, MoveSpeed, analogMovement;"));
}

TEST_F(Prefabs, AFirstPersonScriptIsToldByItsFields) {
  outputOf("sed -i s/RotationSmoothTime/RotationSpeed/ Assets/Kit/walker.prefab");
  EXPECT_TRUE(has(outputOf("locosim convert Assets/Kit/walker.prefab"), R"("view": "first")"));
}

TEST_F(Prefabs, AnOverrideMaySetAFieldThatThePrefabLacks) {
  outputOf("sed -i /JumpHeight/d Assets/Kit/walker.prefab");
  scene(instanceOf("walker", 32, {{kWalkScript, "JumpHeight", "3"}}));
  EXPECT_TRUE(has(loaded().out, "\"JumpHeight\": 3"));
}

TEST_F(Prefabs, TheCodeBesideThemIsRefusedWithTheWayOn) {
  for (const std::string name : {"Player.cs", "player.gd", "Player.cpp"}) {
    write(name, "class Player");
    for (const std::string command : {"measure --preset ", "convert "})
      EXPECT_TRUE(refused(locosim(command + name), {"a game's code", "Lua script"}));
  }
}

TEST_F(Prefabs, GodotsFilesThatHoldNoCharacterAreRefusedWithTheWayOn) {
  write("project.godot", "config_version=5\n");
  write("hero.tscn", "[gd_scene load_steps=2 format=3]\n\n[node name=\"Hero\"]\nspeed = 5.0\n");
  write("hero.tres", "[gd_resource type=\"Resource\" format=3]\n\n[resource]\nspeed = 5.0\n");
  for (const std::string name : {"hero.tscn", "hero.tres"}) {
    for (const std::string command : {"measure --preset ", "convert ", "diff hero.tres "})
      EXPECT_TRUE(refused(locosim(command + name), {"scene", "Lua script"})) << command;
    EXPECT_TRUE(refused(locosim("--trace " + name), {"Godot", "--preset"}));
  }
}

TEST_F(Prefabs, SeveralCharactersAreListedAndChosen) {
  const auto named = [](std::int64_t id, const char* name, const char* speed, const char* active) {
    return instanceOf("walker", id,
                      {{kWalker, "m_Name", name}, {kWalkScript, "MoveSpeed", speed}, {kWalker, "m_IsActive", active}});
  };
  scene(named(32, "Ann", "3", "1") + named(64, "Twin", "4", "0") + named(128, "Twin", "5", "1"));
  const std::string twin = fmt::format("#{}", kWalkScript ^ 64);
  EXPECT_TRUE(refused(loaded(), {"\"Ann\" at line 3,", "(" + twin + ") (switched off)", "a.unity#Ann"}));
  EXPECT_TRUE(has(loaded("Assets/a.unity#Ann").out, "\"MoveSpeed\": 3"));
  EXPECT_TRUE(has(loaded("Assets/a.unity" + twin).out, "\"MoveSpeed\": 4"));
  EXPECT_TRUE(refused(loaded("Assets/a.unity#Twin"), {"more than one", twin}));
  EXPECT_TRUE(refused(loaded("Assets/a.unity#Bob"), {"no character called \"Bob\"", "\"Ann\""}));
  EXPECT_TRUE(ended(locosim("diff Assets/a.unity#Ann Assets/a.unity" + twin), 1, "MoveSpeed"));

  outputOf("locosim tune --preset Assets/a.unity#Ann --target jump_height=2 --patch Assets/a.unity -o tuned.json");
  EXPECT_TRUE(has(read("tuned.json"), R"("extends": "Assets/a.unity#Ann")"));
  const std::string ann = loaded("Assets/a.unity#Ann").err;
  EXPECT_TRUE(has(ann, "JumpHeight") || has(ann, "Gravity")) << ann;
  EXPECT_TRUE(has(loaded("Assets/a.unity" + twin).err, "overridden: MoveSpeed;"));
  EXPECT_TRUE(ended(locosim("convert 'Assets/a.unity#Ann'"), 0, "\"MoveSpeed\": 3"));
  outputOf("locosim convert --set MoveSpeed=7 --patch Assets/a.unity" + twin);
  EXPECT_TRUE(has(loaded("Assets/a.unity" + twin).out, "\"MoveSpeed\": 7"));
  outputOf("locosim convert starter-assets --set MoveSpeed=6 --patch Assets/a.unity" + twin);
  EXPECT_TRUE(has(loaded("Assets/a.unity" + twin).out, "\"MoveSpeed\": 6"));
}

TEST_F(Prefabs, OnlyANameChoosesACharacterThatIsSwitchedOff) {
  const std::string off = instanceOf("walker", 32, {{kWalker, "m_IsActive", "0"}});
  scene(off + instanceOf("0123abcd", 64, {{1, "m_Name", "Player"}}));
  const std::string before = read("Assets/a.unity");
  for (const std::string command : {"measure --preset", "convert --set MoveSpeed=3 --patch",
                                    "tune --target top_speed=3 --patch", "diff starter-assets"})
    EXPECT_TRUE(refused(locosim(command + " Assets/a.unity"), {"switched off", "0123abcd (\"Player\")"})) << command;
  EXPECT_EQ(read("Assets/a.unity"), before);
  EXPECT_EQ(loaded("Assets/a.unity#Walker").status, 0);

  scene(instanceOf("walker", 32, {{kWalkScript, "m_Enabled", "0"}}));
  EXPECT_TRUE(refused(loaded(), {"no character in it is switched on", "a.unity#Walker"}));
  scene(off + instanceOf("walker", 64, {{kWalkScript, "MoveSpeed", "7"}}));
  EXPECT_TRUE(has(loaded().out, "\"MoveSpeed\": 7"));
}

TEST_F(Prefabs, TheCapsuleIsScaledByEveryTransformAboveIt) {
  constexpr std::int64_t kTransform = 11;
  scene(instanceOf("walker", 32, {{kTransform, "m_LocalScale.y", "3"}}));
  EXPECT_TRUE(has(loaded().out, "\"restHeight\": -0.07"));
  scene(
      "--- !u!1 &1\nGameObject:\n  m_Name: Rig\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n"
      "  m_LocalScale: {x: 2, y: 2, z: 2}\n" +
      instanceOf("walker", 32, {{kTransform, "m_LocalScale.y", "3"}}, "m_RemovedComponents: []", 2));
  EXPECT_TRUE(has(loaded().out, "\"restHeight\": -0.16"));
}

TEST_F(Prefabs, DiffSeesAnOverrideOfTheBodyButNotOfItsPlace) {
  const std::string diff = "diff Assets/Kit/walker.prefab Assets/a.unity";
  scene(instanceOf("walker", 32, {{kCapsule, "m_SlopeLimit", "80"}, {kWalkScript, "FallTimeout", "2"}}));
  EXPECT_TRUE(ended(locosim(diff), 1, "CharacterController.m_SlopeLimit"));
  EXPECT_TRUE(ended(locosim(diff), 1, "2 other fields differ"));
  scene(instanceOf("walker", 32,
                   {{11, "m_LocalPosition.x", "5"},
                    {kWalker, "m_Name", "7"},
                    {kWalkScript, "FallTimeout", "0.150"},
                    {kWalkScript, "FootstepAudioVolume", "1"}}));
  EXPECT_TRUE(ended(locosim(diff), 0, "No stat differs"));
}

TEST_F(Prefabs, WhatIsRemovedIsNoCharacter) {
  prefab("rig", "--- !u!1 &1\nGameObject:\n  m_Name: Rig\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n" +
                    instanceOf("walker", 32, {}, "m_RemovedComponents: []", 2));
  scene(instanceOf(
            "walker", 64, {},
            fmt::format("m_RemovedComponents:\n    - {{fileID: 3}}\n    - {{fileID: {}, guid: walker,\n      type: 3}}",
                        kWalkScript)) +
        instanceOf("rig", 128, {}, "m_RemovedGameObjects:\n    - {fileID: 1, guid: rig, type: 3}") +
        instanceOf("rig", 256, {{kWalkScript ^ 32, "MoveSpeed", "7"}}));
  EXPECT_TRUE(has(loaded().out, "\"MoveSpeed\": 7"));
}

TEST_F(Prefabs, AScriptAddedToAnInstanceFindsItsNeighbours) {
  scene(instanceOf("walker", 32, {{kWalkInputs, "analogMovement", "1"}},
                   fmt::format("m_RemovedComponents: [{{fileID: {}}}]", kWalkScript)) +
        "--- !u!1 &777 stripped\nGameObject:\n  m_CorrespondingSourceObject: {fileID: 10}\n  m_PrefabInstance: "
        "{fileID: 32}\n" +
        behaviour(5, "  m_GameObject: {fileID: 777}\n  SprintSpeed: 8\n  SpeedChangeRate: 3\n  GroundedRadius: 1\n"));
  const std::string json = outputOf("locosim convert Assets/a.unity");
  for (const char* part : {R"("name": "Walker")", "\"SprintSpeed\": 8", "\"analogMovement\": true"})
    EXPECT_TRUE(has(json, part));
}

TEST_F(Prefabs, APatchChangesAnOverrideOrAddsOneAndLeavesThePrefabAlone) {
  const Modification jump{kWalkScript, "JumpHeight", "3"};
  const Modification speed{kWalkScript, "MoveSpeed", "4"};
  const Modification analog{kWalkInputs, "analogMovement", "1"};
  const std::string patch =
      "convert starter-assets --set JumpHeight=3 --set MoveSpeed=4 --set analogMovement=true --set Gravity=-15 --patch "
      "Assets/a.unity";
  scene(instanceOf("walker", 32, {{kWalkScript, "JumpHeight", "0"}}));
  EXPECT_EQ(locosim(patch).err,
            "locosim: Assets/a.unity: 3 fields changed\n  MoveSpeed: 2 -> 4 (line 10, a new override)\n"
            "  analogMovement: 0 -> 1 (line 14, a new override)\n  JumpHeight: 0 -> 3 (line 18)\n");
  EXPECT_EQ(read("Assets/a.unity"), kYamlHead + instanceOf("walker", 32, {speed, analog, jump}));
  EXPECT_TRUE(has(locosim(patch).err, "nothing changed"));
  EXPECT_TRUE(has(locosim("convert Assets/a.unity --set restHeight=0 --patch Assets/a.unity").err,
                  "holds them: restHeight = 0\n"));

  scene(instanceOf("walker", 32));
  write("want", kYamlHead + instanceOf("walker", 32, {jump, speed, analog}));
  outputOf("sed -i 's/$/\\r/' want Assets/a.unity; locosim " + patch);
  EXPECT_EQ(read("Assets/a.unity"), read("want"));
  EXPECT_EQ(read("Assets/Kit/walker.prefab"), walker);
}

TEST_F(Prefabs, APatchThatDoesNotReachThePresetIsUndone) {
  const std::string tune = "tune --preset Assets/a.unity --patch Assets/Kit/walker.prefab --target ";
  scene(instanceOf("walker", 32, {{kWalkScript, "JumpHeight", "3"}}));
  const Result hidden = locosim(tune + "jump_height=2 --free JumpHeight");
  EXPECT_TRUE(ended(hidden, 1, "missed"));
  EXPECT_TRUE(has(hidden.err, "differs from this result in JumpHeight"));
  EXPECT_EQ(read("Assets/Kit/walker.prefab"), walker);
  EXPECT_EQ(locosim(tune + "top_speed=3").status, 0);
  EXPECT_TRUE(has(locosim(tune + "jump_height=2 --free MoveSpeed").err, "nothing was patched"));
}

TEST_F(Prefabs, ThePlatformersGroupedStatsAreOverriddenByPath) {
  prefab(
      "hero",
      behaviour(5, "  ground:\n    acceleration: 10\n    topSpeed: 5\n  turns:\n  - name: a\n  - turningDrag: 20\n"));
  scene(instanceOf("hero", 32, {{5, "ground.topSpeed", "8"}, {5, "water.acceleration", "1"}}));
  outputOf("locosim convert --set turningDrag=9 --patch Assets/a.unity");
  EXPECT_TRUE(has(read("Assets/a.unity"), "propertyPath: turns.Array.data[1].turningDrag\n"));
  const std::string json = outputOf("locosim convert Assets/a.unity");
  for (const char* part : {"\"topSpeed\": 8", "\"acceleration\": 10", "\"turningDrag\": 9"})
    EXPECT_TRUE(has(json, part));
}

TEST_F(Prefabs, BrokenChainsAreRefusedWithTheirPlace) {
  scene(instanceOf("0123abcd", 32));
  EXPECT_TRUE(refused(loaded(), {"not found: 0123abcd", ".prefab.meta"}));
  scene(instanceOf("walker", 32, {{kWalkScript, "Gravity", "5"}}));
  EXPECT_TRUE(refused(loaded(), {"a.unity:10", "Gravity"}));
  write("Assets/Kit/walker.prefab", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n");
  EXPECT_TRUE(refused(loaded(), {"walker.prefab", "git lfs pull"}));
  prefab("hen", instanceOf("egg", 1));
  prefab("egg", instanceOf("hen", 2));
  EXPECT_TRUE(refused(loaded("Assets/Kit/hen.prefab"), {"hen.prefab:3", "egg.prefab", "circle"}));
}

TEST_F(Prefabs, DepthAndBreadthHaveLimits) {
  for (int level = 0; level < 70; ++level) {
    const std::string next = level == 69 ? "walker" : fmt::format("n{}", level + 1);
    prefab(fmt::format("n{}", level), instanceOf(next, std::int64_t{32} << (level % 50)) + instanceOf(next, 0));
  }
  EXPECT_TRUE(refused(loaded("Assets/Kit/n0.prefab"), {"nested deeper than the limit of 64"}));
  EXPECT_TRUE(refused(loaded("Assets/Kit/n30.prefab"), {"more than the limit of 200000"}));
  EXPECT_TRUE(refused(loaded("Assets/Kit/n65.prefab"), {"and 20 more"}));
}

TEST_F(Prefabs, AScriptTakesTheComponentWithMostOfItsStats) {
  write("hero.lua",
        R"(stats = {speed = 1, hop = 2, glides = false, drag = 4, gait = {"walk", choices = {"walk", "trot"}}}
function step(body, input, stats) body.velocity = input.direction * stats.speed; move(body) end)");
  write("hero.json", R"({"controller": "hero.lua", "extends": "Hero.asset"})");
  const auto asset = [](const std::string& speed) {
    return kYamlHead + behaviour(1, "  speed: 90\n") +
           behaviour(2, "  m_Speed: " + speed + "\n  _hop: 3\n  glides: 1\n  gait: 1\n");
  };
  write("Hero.asset", asset("7"));
  const Result result = locosim("convert hero.json");
  for (const char* part : {"\"speed\": 7", "\"hop\": 3", "\"glides\": true", R"("gait": "trot")"})
    EXPECT_TRUE(has(result.out, part));
  EXPECT_EQ(result.err, "locosim: Hero.asset: read 4 stats, defaulted 1 (drag)\n");
  EXPECT_TRUE(has(locosim("convert hero.json --set speed=8 --set drag=1 --patch Hero.asset").err, "no field for drag"));
  EXPECT_EQ(read("Hero.asset"), asset("8"));
  const Result tuned = locosim("tune --preset hero.json --target top_speed=5 --patch Hero.asset");
  EXPECT_TRUE(has(tuned.err, "m_Speed: 8 -> 5"));
  EXPECT_FALSE(has(tuned.err, "differs"));
  EXPECT_TRUE(refused(locosim("convert hero.json --patch hero.lua"), {"not a Unity asset", "-o"}));
  EXPECT_TRUE(refused(locosim("convert hero.json -o out.json --patch Assets/Kit/walker.prefab"), {"Starter Assets"}));
  EXPECT_EQ(shell("test -e out.json").status, 1);
}

}  // namespace
}  // namespace locosim::test
