// Each mistake in a script ends in exit status 2, with its line, its cause and its fix.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

struct ScriptMistake {
  std::string name;
  std::string top;    ///< Line 2 of the script.
  std::string frame;  ///< Line 4, inside `step`.
  std::vector<std::string> words;
};

// clang-format off
const std::vector<ScriptMistake> kScriptMistakes{
  {"LoopAtLoad", "while true do end", "", {"s.lua:2:", "does not end", "look for a loop"}},
  {"LoopInAFrame", "", "while true do end", {"s.lua:4:", "does not end", "at frame 1)"}},
  {"LoopInsidePcall", "", "while true do pcall(function() while true do end end) end", {"s.lua:4:", "does not end"}},
  {"LoopInsideAPattern", "", "string.find(('a'):rep(5000), ('a*'):rep(30) .. 'b')", {"s.lua:4:", "pattern", "simpler"}},
  {"LoopInsideAMethod", "", "local s = ('a'):rep(5000):match(('a-'):rep(30) .. 'b')", {"s.lua:4:", "pattern"}},
  {"LoopInsideTheLibrary", "", "table.move({}, 1, 1e15, 2)", {"s.lua:4:", "too long"}},
  {"GrowingTable", "", "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end", {"s.lua:4:", "64 MB", "keeps growing"}},
  {"GrowingStringInsidePcall", "", "pcall(function() local s = 'x' while true do s = s .. s end end)", {"s.lua:4:", "64 MB"}},
  {"GrowingList", "", "local t = {} while true do t[#t + 1] = {} end", {"s.lua:4:", "64 MB", "keeps growing"}},
  {"HugeStringAtLoad", "local s = ('x'):rep(1e9)", "", {"s.lua:2:", "64 MB"}},
  {"Recursion", "local function f() return 1 + f() end", "f()", {"s.lua:2:", "calls itself"}},
  {"RecursionThroughTheLibrary", "local function f() return (('a'):gsub('a', f)) end", "f()", {"calls itself"}},
  {"Files", "", "io.open('made', 'w')", {"s.lua:4:", "\"io\"", "no files"}},
  {"Processes", "os.execute('touch made')", "", {"s.lua:2:", "\"os\"", "no files, processes"}},
  {"Require", "require('other')", "", {"\"require\"", "can only compute"}},
  {"Load", "", "load('return 1')", {"\"load\"", "can only compute"}},
  {"Debug", "", "debug.sethook()", {"\"debug\"", "can only compute"}},
  {"Randomness", "", "math.random()", {"s.lua:4:", "no randomness"}},
  {"Addresses", "", "string.format('%p', {})", {"s.lua:4:", "%p"}},
  {"Finalizer", "setmetatable({}, {__gc = print})", "", {"s.lua:2:", "__gc"}},

  {"MisspeltStat", "", "local s = stats.sped", {"s.lua:4:", "did you mean \"speed\""}},
  {"MisspeltField", "", "body.velocty = vec(0, 0)", {"s.lua:4:", "did you mean \"velocity\""}},
  {"MisspeltFieldRead", "", "local g = body.grunded", {"did you mean \"grounded\""}},
  {"MisspeltInput", "", "local d = input.directon", {"did you mean \"direction\""}},
  {"MisspeltButton", "", "local j = input.pressed.jmup", {"did you mean \"jump\""}},
  {"SprintForRun", "", "local s = input.held.sprint", {"it is called run"}},
  {"InputOfBody", "", "local d = body.dt", {"write input.dt", "step(body, input, stats)"}},
  {"HeightOfAVecAssigned", "", "body.velocity.y = 0", {"body.vel_y"}},
  {"ButtonAsArgument", "", "local d = input.pressed('dash')", {"input.pressed.jump"}},
  {"NotBeforeAnOrEqual", "", "local d = not input.dt <= 0", {"not (a > b)"}},
  {"ValueIfTest", "", "local d = 1 if body.grounded else 2", {"test and a or b"}},
  {"ColonInATable", "memory = {timer: 0}", "", {"name = value"}},
  {"SquareBrackets", "states = ['idle']", "", {"goes in braces"}},
  {"TextPlusNumber", "", "print('v ' + input.dt)", {"join texts with .."}},
  {"MisspeltGlobal", "", "lenght(body.velocity)", {"did you mean \"length\""}},
  {"MisspeltState", "states = {'idle', 'roll'}", "body.state = 'rol'", {"s.lua:4:", "did you mean \"roll\""}},
  {"MisspeltChange", "inherits = 'platformer'", "super(body, input, {fricton = 0})", {"did you mean \"friction\""}},
  {"FieldNotInMemory", "", "body.wall_timer = 1", {"wall_timer", "list it in `memory`"}},
  {"BareStat", "", "local s = speed", {"stats.speed"}},
  {"WritingAStat", "", "stats.speed = 1", {"s.lua:4:", "stats.speed cannot be changed"}},
  {"WritingAStatByName", "", "local key = 'sp' .. 'eed' stats[key] = 1", {"stats.speed cannot be changed"}},
  {"WritingANewStat", "", "stats.other = 1", {"unknown stat \"other\""}},
  {"WritingInput", "", "input.dt = 1", {"input.dt cannot be changed"}},
  {"WritingAButton", "", "input.held.run = true", {"input.held.run cannot be changed"}},
  {"WritingAPart", "", "body.velocity.x = 1", {"s.lua:4:", "make a new one"}},
  {"HeightOfAVec", "", "local y = body.velocity.y", {"body.vel_y"}},

  {"NaN", "", "body.vel_y = 0 / 0", {"s.lua:4:", "body.vel_y became NaN", "at frame 1)"}},
  {"NaNInAVec", "", "body.velocity = body.velocity / 0", {"s.lua:4:", "body.velocity became NaN"}},
  {"InfinityInMemory", "memory = {t = 0}", "if input.clock > 0.04 then body.t = 1 / 0 end", {"s.lua:4:", "body.t became infinite", "at frame 4)"}},
  {"InfinityInAVecOfMemory", "memory = {aim = vec(0, math.huge)}", "", {"s.lua:2:", "aim must start as a finite"}},
  {"NaNBeforeSuper", "inherits = 'platformer'", "body.facing = 0 / 0 super(body, input)", {"s.lua:4:", "body.facing became NaN"}},
  {"NaNInStart", "function start(body) body.pos_y = 0 / 0 end", "", {"s.lua:2:", "body.pos_y became NaN"}},
  {"WrongKind", "", "body.velocity = 0", {"s.lua:4:", "body.velocity must be a vec"}},
  {"Nil", "memory = {ok = true}", "body.ok = nil", {"s.lua:4:", "body.ok must be a boolean", "nil"}},

  {"FileLevelLocal", "local timer = 0", "timer = timer + 1", {"s.lua:4:", "local \"timer\"", "`memory`"}},
  {"FileLevelLocalInAHelper", "local n = 0 local function count() n = n + 1 end", "count()", {"s.lua:2:", "local \"n\""}},
  {"NewGlobal", "", "timer = 1", {"s.lua:4:", "global \"timer\"", "`memory`"}},
  {"OldGlobal", "timer = 0", "timer = timer + 1", {"s.lua:4:", "global \"timer\"", "`memory`"}},
  {"FunctionOfTheLibrary", "", "length = 1", {"global \"length\""}},
  {"FileLevelTable", "local seen = {n = 0}", "seen.n = 1", {"s.lua:4:", "seen.n", "`memory`"}},
  {"FileLevelList", "local seen = {}", "table.insert(seen, 1)", {"s.lua:4:", "seen.1", "`memory`"}},
  {"FileLevelIterator", "local each = pairs({a = 1})", "each()", {"s.lua:4:", "carry over"}},
  {"Environment", "", "_ENV = {move = move}", {"s.lua:4:", "carry over"}},
  {"MemoryForBody", "memory = {t = 0}", "memory.t = 1", {"write body.t"}},

  {"NumberAsATest", "", "if input.tilt then end", {"s.lua:4:", "always true", "input.tilt ~= 0"}},
  {"VecAsATest", "", "if input.direction then end", {"s.lua:4:", "always true", "length(input.direction) > 0"}},
  {"LocalAsATest", "", "local direction = input.stick.x if direction then end", {"s.lua:4:", "direction ~= 0"}},
  {"ProductAsATest", "", "local goal = unit(input.stick) * stats.speed while goal do end", {"length(goal)"}},
  {"NegatedTimer", "memory = {timer = 0}", "if body.grounded and not body.timer then end", {"body.timer ~= 0"}},
  {"NumberBeforeAnd", "", "local rate = input.tilt and 1 or 2", {"input.tilt ~= 0"}},
  {"NumberAfterAnd", "", "if body.grounded and stats.speed then end", {"stats.speed ~= 0"}},
  {"OneOrZeroAsATest", "", "local n = input.held.run and 1 or 0 repeat until n", {"n ~= 0"}},
  {"ArgumentAsATest", "local function go(way) if way then end end", "go(input.direction)", {"s.lua:2:", "length(way)"}},
  {"ResultAsATest", "local function left(b) return b.vel_y - 1 end", "if left(body) then end", {"left(body) ~= 0"}},
  {"TestInATableOfStates", "local on = {walk = function(body, input) if input.tilt then end end}", "", {"s.lua:2:", "always true"}},
  {"FunctionAsATest", "local function on_floor() return false end", "if on_floor then end", {"call it"}},
  {"ButtonsAsATest", "", "if input.pressed then end", {"input.pressed.jump"}},
  {"WordAfterOr", "", "if body.state == 'idle' or 'walk' then end", {"its own =="}},
  {"VecAgainstZero", "", "if input.direction ~= 0 then end", {"s.lua:4:", "never equal", "vec(0, 0)"}},
  {"FlagAgainstZero", "", "if input.held.jump ~= 0 then end", {"never equal", "if input.held.jump then"}},
  {"NumberAgainstTrue", "", "if true == stats.speed then end", {"never equal", "compare it with a number"}},
  {"MisspeltStateInATest", "", "if body.state == 'wlak' then end", {"s.lua:4:", "did you mean \"walk\""}},
  {"StateThatItLacks", "", "local s = body.state if s ~= 'jump' then end", {"\"jump\"", "idle, walk, fall"}},
  {"MisspeltChoice", "stats.view = {'far', choices = {'far', 'near'}}", "if stats.view == 'naer' then end", {"did you mean \"near\""}},
  {"StatAgainstADouble", "", "if stats.speed == 0.1 then end", {"float32(0.1)"}},
  {"VelocityGivenToMove", "", "move(body, vec(0, 1))", {"s.lua:4:", "would ignore", "set body.velocity"}},
  {"ChangesInThePlaceOfInput", "inherits = 'platformer'", "super(body, {friction = 0})", {"s.lua:4:", "would ignore", "super(body, input, {"}},
  {"DtGivenApart", "", "local v = move_toward(0, 1, 5, input.dt)", {"move_toward(a, b, most) takes 3"}},
  {"ResultThrownAway", "", "cap(body.velocity, 5)", {"s.lua:4:", "assign it"}},
  {"PowerOfAVec", "", "local v = body.velocity ^ 3", {"s.lua:4:", "two numbers", "a vec"}},
  {"WeaknessAddedLater", "local m = {} setmetatable({}, m) m.__mode = 'v'", "", {"s.lua:2:", "__mode"}},
  {"FileLevelMetatable", "local m = {__index = {}} local o = setmetatable({}, m)", "m.__index = o", {"m.__index", "carry over"}},

  {"PlusEquals", "", "body.vel_y += 1", {"s.lua:4:", "x = x + 1"}},
  {"NotEquals", "", "if input.tilt != 0 then end", {"~="}},
  {"TrailingComment", "local a = 1 // a note", "", {"write -- for it"}},
  {"ButtonWithoutItsTable", "", "if input.jump then end", {"input.pressed.jump"}},
  {"NotBeforeAComparison", "", "if not input.tilt > 0 then end", {"not (a > b)"}},
  {"FloatSuffix", "", "local x = 0.5f", {"without an f"}},
  {"Braces", "", "if (body.grounded) { }", {"then"}},
  {"MissingEnd", "", "if body.grounded then", {"closes with `end`"}},
  {"Delta", "", "local x = delta", {"input.dt"}},
  {"Sign", "", "math.sign(1)", {"x > 0 and 1"}},
  {"ComparingAVec", "", "if body.velocity > 1 then end", {"with vec", "length(v)"}},
  {"SuperWithoutInherits", "", "super(body, input)", {"inherits = \"platformer\""}},
  {"SuperInAStateOfItsOwn", "inherits = 'platformer' states = {'roll'}", "body.state = 'roll' super(body, input)", {"\"roll\"", "move the body yourself"}},
  {"ChangeOutOfRange", "inherits = 'platformer'", "super(body, input, {friction = -1})", {"friction must be"}},
  {"MoveWithoutTheBody", "", "move(body.velocity)", {"move(body)"}},
  {"DefaultOutOfRange", "stats.lift = {5, max = 2}", "", {"s.lua:2:", "default of lift"}},
  {"MemoryNamedAsAStat", "memory = {speed = 'fast'}", "", {"s.lua:2:", "speed must be a number"}},
  {"RangeWithoutKeys", "stats.lift = {5, 0, 10}", "", {"s.lua:2:", "min = 0"}},
  {"FlagForAnInheritedAmount", "inherits = 'platformer' stats.friction = true", "", {"friction must be a number"}},
};
// clang-format on

class ScriptMistakes : public Sandbox, public testing::WithParamInterface<std::size_t> {};

TEST_P(ScriptMistakes, AreRefusedWithAFix) {
  const ScriptMistake& mistake = kScriptMistakes[GetParam()];
  write("s.lua", "stats = {speed = 5}\n" + mistake.top + "\nfunction step(body, input, stats)\n" + mistake.frame +
                     "\nmove(body)\nend\n");
#ifdef LOCOSIM_SANITIZED
  const std::string cap;  // the sanitizers reserve terabytes
#else
  const std::string cap = "ulimit -v 262144; ";
#endif
  EXPECT_TRUE(refused(shell(cap + "timeout 60 locosim --preset s.lua --trace jump --summary"), mistake.words));
  EXPECT_EQ(files(), std::vector<std::string>{"s.lua"});
}

INSTANTIATE_TEST_SUITE_P(All, ScriptMistakes, testing::Range(std::size_t{0}, kScriptMistakes.size()),
                         [](const auto& test) { return kScriptMistakes[test.param].name; });

using ScriptFiles = Sandbox;

TEST_F(ScriptFiles, NeedAStepAndAreReadOnlyAsText) {
  write("local.lua", "local function step() end");
  EXPECT_TRUE(refused(locosim("measure --preset local.lua"), {"local.lua:1:", "without `local`"}));
  write("compiled.lua", std::string("\x1bLuaT\0\x19\x93\r\n\x1a\n", 12));
  EXPECT_TRUE(refused(locosim("measure --preset compiled.lua"), {"compiled.lua", "text"}));
  write("notepad.lua", "\xEF\xBB\xBF-- Rests\r\nfunction step(body)\r\n  move(body)\r\nend\r\n");
  EXPECT_TRUE(ended(locosim("--preset notepad.lua --trace jump"), 0, "idle"));
}

TEST_F(ScriptFiles, TheStepOfAColliderIsNotTheFunction) {
  write("s.lua", "function step(body) move(body) end\ncollider = {step = -1}");
  EXPECT_TRUE(refused(locosim("measure --preset s.lua"), {"s.lua:2:", "step must be a number"}));
}

TEST_F(ScriptFiles, ASweepNamesTheRowThatFails) {
  write("s.lua", "stats = {mass = 1}\nfunction step(body, input, stats)\n  body.vel_y = 1 / stats.mass\nend");
  const Result result = locosim("sweep --preset s.lua --trace jump --vary mass=2,1,0");
  EXPECT_EQ(result.status, 2);
  for (const char* part : {"s.lua:3:", "frame 1", "mass=0"}) EXPECT_TRUE(has(result.err, part));
}

}  // namespace
}  // namespace locosim::test
