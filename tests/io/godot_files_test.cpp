// Reading and patching a Godot project's files, which needs no engine.
#include "io/godot/preset.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class GodotFiles : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp -r $PROJECT/tests/data/godot4/{caves,meadow} .; git init -q; git add -A");
  }

  /// As "name=value@file", between spaces.
  [[nodiscard]] std::string statsOf(const std::string& reference) const {
    const godot::Referenced source(path(reference));
    std::ostringstream all;
    for (const godot::GameStat& stat : source.only().stats)
      all << stat.name << '=' << stat.value << '@' << stat.file.substr(stat.file.rfind('/') + 1) << ' ';
    return all.str();
  }

  void writeScript(const std::string& stats, const std::string& extends) const {
    write("hero.lua",
          "stats = {" + stats + "}\nfunction step(body, input) body.velocity = input.direction; move(body) end");
    write("hero.json", R"({"controller": "hero.lua", "extends": ")" + extends + "\"}");
  }

  [[nodiscard]] std::string changes() const {
    return outputOf("git diff -U0 | grep '^[-+][^-+]' | tr -d '\\r' || true");
  }
};

TEST_F(GodotFiles, EachStatComesFromWhereItTakesEffect) {
  const std::string stats = statsOf("caves/level.tscn");
  for (const char* stat : {"speed=128@level.tscn", "DASH_TIME=0.155@player.gd", "wall_kick.y=-230@player.gd",
                           "jump.height=48@jump.tres", "jump.cut=0.5@jump_stats.gd"})
    EXPECT_TRUE(has(stats, stat));
  for (const char* state : {" buffer=", " facing=", "gravity="}) EXPECT_FALSE(has(stats, state));
  EXPECT_TRUE(has(statsOf("caves/player.tscn"), "speed=112@player.tscn"));
  EXPECT_TRUE(has(statsOf("meadow/project.godot"), "States/Ground.speed=5@fox.tscn"));
  EXPECT_TRUE(has(statsOf("meadow/world.tscn"), "project.gravity=22@project.godot"));
}

TEST_F(GodotFiles, DeclarationsAreReadAsPeopleWriteThem) {
  write("caves/player.gd", R"(class_name Hero extends CharacterBody2D
@export_group("Feel")
var loose = 1_000 # var hidden = 2
@export_range(0, 10,
	0.5)
var ranged: float = 2.5:
	set(value): ranged = value
var text = """
var quoted = 3
"""
@export var unset: int
@onready var late := -1e2
var counter = 0
var mask = 0
var shifted = 1
var last = 0
var compared = 4
static var shared = 5
const SUM = 1 + 2
func f():
	var local = 6
	counter += 1
	mask |= 2
	shifted <<= my_var
	last = 1
	if compared == 4 or compared <= 2: pass
)");
  EXPECT_EQ(statsOf("caves/player.tscn"),
            "loose=1000@player.gd ranged=2.5@player.gd unset=0@ late=-100@player.gd compared=4@player.gd ");
}

TEST_F(GodotFiles, AScriptTakesItsStatsAndPatchesThemBack) {
  writeScript("speed = 1, jump_height = 1, cut = 1, wall_kick_x = 1, own = 1", "caves/level.tscn");
  outputOf("unix=$(git ls-files caves); sed -i 's/$/\\r/' $unix; git add -A");
  const Result read = shell("unset GODOT; locosim convert hero.json");
  EXPECT_TRUE(ended(read, 0, R"("jump_height": 48)"));
  EXPECT_TRUE(has(read.err, "has no own"));
  outputOf(
      "unset GODOT; locosim convert hero.json --set speed=140 --set jump_height=52.5 --set cut=1 --set wall_kick_x=160 "
      "--patch caves");
  EXPECT_EQ(changes(),
            "-height = 48.0\n+height = 52.5\n-@export var cut := 0.5\n+@export var cut := 1.0\n-speed = 128.0\n+speed "
            "= 140.0\n"
            "-@export var wall_kick := Vector2(150, -230)\n+@export var wall_kick := Vector2(160, -230)\n");
  EXPECT_EQ(outputOf("grep -cv $'\\r$' caves/level.tscn || true"), "0\n");
}

TEST_F(GodotFiles, PatchingOneFileAddsOverridesOrRefuses) {
  writeScript("sprint_speed = 1, grip = 1, steering = 1", "meadow/world.tscn");
  outputOf("locosim convert hero.json --set sprint_speed=9 --set grip=4 --set steering=2 --patch meadow/world.tscn");
  EXPECT_EQ(
      changes(),
      "+[node name=\"Air\" parent=\"Fox/States\"]\n+steering = 2.0\n+[node name=\"Ground\" parent=\"Fox/States\"]\n"
      "+grip = 4.0\n+sprint_speed = 9.0\n+[editable path=\"Fox\"]\n");
  EXPECT_TRUE(has(statsOf("meadow/world.tscn"), "States/Ground.grip=4@world.tscn"));

  writeScript("speed = 1", "caves/level.tscn");
  EXPECT_TRUE(refused(locosim("convert hero.json --set speed=9 --patch caves/player.tscn"),
                      {"set in caves/level.tscn", "--patch caves"}));
  EXPECT_TRUE(refused(locosim("convert hero.json --set speed=9 --patch meadow"), {"not the project"}));
}

TEST_F(GodotFiles, AVectorOfABuiltInScriptIsOverriddenWhole) {
  writeScript("kick_x = 1, kick_y = 1", "caves/inner.tscn");
  for (const auto& [part, line] : {std::pair{"x", "kick = Vector2(9.0, 4)\n"}, {"y", "kick = Vector2(3, 9.0)\n"}}) {
    write("caves/inner.tscn", R"tscn([gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends CharacterBody2D
@export var kick := Vector2(3, 4)
"
[node name="Hero" type="CharacterBody2D"]
script = SubResource("1")
)tscn");
    outputOf(std::string("locosim convert hero.json --patch caves --set kick_") + part + "=9");
    EXPECT_EQ(outputOf("tail -n 1 caves/inner.tscn"), line);
  }
}

TEST_F(GodotFiles, Godot3IsReadButNotRun) {
  write("old/project.godot", "config_version=4\n");
  write("old/hero.gd",
        "extends KinematicBody2D\nexport(float, 0, 9) var speed = 3 setget set_speed\nexport var jump := 7.5\n");
  write("old/hero.tscn",
        "[gd_scene load_steps=2 format=2]\n[ext_resource path=\"res://hero.gd\" type=\"Script\" id=1]\n"
        "[node name=\"Hero\" type=\"KinematicBody2D\"]\nscript = ExtResource( 1 )\njump = 8.0\n");
  EXPECT_EQ(statsOf("old/hero.tscn"), "speed=3@hero.gd jump=8@hero.tscn ");
  EXPECT_TRUE(refused(locosim("measure --preset old/hero.tscn"), {"Godot 3", "Lua script", "extends"}));
}

TEST_F(GodotFiles, BadFilesNameTheirPlace) {
  EXPECT_TRUE(refused(locosim("measure --preset caves/level.tscn#Playr"), {"Playr", "Player"}));
  EXPECT_TRUE(refused(locosim("measure --preset caves/jump.tres"), {"cannot be played"}));
  write("caves/menu.tscn", "[gd_scene format=3]\n[node name=\"Menu\" type=\"Control\"]\n");
  EXPECT_TRUE(refused(locosim("measure --preset caves/menu.tscn"), {"no CharacterBody", "caves/level.tscn"}));
  write("caves/loop.tscn",
        "[ext_resource path=\"res://loop.tscn\" id=\"1\"]\n[node name=\"A\" instance=ExtResource(\"1\")]\n");
  EXPECT_TRUE(refused(locosim("measure --preset caves/loop.tscn"), {"inside itself"}));
  outputOf("sed -i 's/^speed = 128.0/<<<<<<< HEAD/' caves/level.tscn");
  EXPECT_TRUE(refused(locosim("measure --preset caves/level.tscn"), {"level.tscn:24", "merge"}));
}

}  // namespace
}  // namespace locosim::test
