// What to tell someone who knows C# or GDScript, and has never written Lua.
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "controllers/script/sandbox.hpp"

namespace locosim::script {
namespace {

using Advice = std::pair<std::string_view, std::string_view>;

/// By what the faulty line holds. The first that fits is given.
constexpr auto kOnSyntax = std::to_array<Advice>({
    {"+=", "Lua has no +=, so write x = x + 1"},
    {"-=", "Lua has no -=, so write x = x - 1"},
    {"*=", "Lua has no *=, so write x = x * 2"},
    {"/=", "Lua has no /=, so write x = x / 2"},
    {"++", "Lua has no ++, so write x = x + 1"},
    {"!=", "write ~= for !="},
    {"&&", "write `and` for &&"},
    {"||", "write `or` for ||"},
    {"!", "write `not` for !"},
    {"?", "write `test and a or b` for test ? a : b"},
    {"//", "a comment begins with --"},
    {"/*", "a comment begins with --"},
    {"# ", "a comment begins with --"},
    {"elif ", "write `elseif`"},
    {"func ", "write `function name(arguments)`, and close it with `end`"},
    {"var ", "declare a variable with `local`"},
    {"float ", "declare a variable with `local`"},
    {"bool ", "declare a variable with `local`"},
    {"new ", "make a vector with vec(x, z)"},
});

/// By what Lua's message holds.
constexpr auto kOnMessage = std::to_array<Advice>({
    {"malformed number", "write 1.5, without an f"},
    {"'then' expected near '='", "compare with ==, as in `if a == b then`"},
    {"'then' expected near 'else'", "for a value that depends on a test, write `test and a or b`"},
    {"'then' expected", "write `if test then`, and close it with `end`"},
    {"function arguments expected", "a block needs no colon: write `if test then`, and close it with `end`"},
    {"'do' expected", "write `while test do` or `for i = 1, 10 do`, and close it with `end`"},
    {"'end' expected",
     "each function, if and loop closes with `end`; `else if` opens another if, and `elseif` does not"},
    {"<eof> expected", "there is one `end` too many"},
    {"'}' expected", "put a comma after each entry of a table, and = between a name and its value"},
    {"near '{'", "a block has no braces: it begins with `then` or `do`, and closes with `end`"},
    {"near '['", "a list goes in braces, as in {\"idle\", \"walk\"}"},
    {"<name> expected near", "in a table, write `name = value`, without a colon"},
    {"near 'end'", "something is missing before this `end`, or a line above is not finished"},
    {"syntax error near", "this is no statement; assign with =, declare with `local`, and give a call its brackets"},
    {"unfinished string", "close the text with a quote on the same line"},
    {"attempt to concatenate", "write tostring(value), or give print several values with commas between"},
    {"has no integer representation", "round it first, with math.floor"},
    {"stack overflow", "a function calls itself without end"},
    {"with boolean",
     "`not a > b` means (not a) > b, so write `not (a > b)`; and a flag is true or false, never 1 or 0"},
    {"compare boolean", "a flag is true or false, so write `if flag then`; and for `not a > b`, write `not (a > b)`"},
    {"arithmetic on a string", "join texts with .., as in \"speed \" .. x"},
    {"attempt to call a table", "that is a table, so name its field after a point, as in input.pressed.jump"},
    {"arithmetic on a table",
     "take a field of it: the arguments are step(body, input, stats), and the time is input.dt"},
    {"index a nil value",
     "pass it to this function; the arguments are step(body, input, stats) and start(body, stats)"},
    {"attempt to compare", "both sides must be numbers; for a vec, compare length(v)"},
    {"arithmetic on a boolean", "turn it into a number, as in (flag and 1 or 0)"},
    {"on a nil value", "give it a value first, and check that each function returns one"},
    {"attempt to index a number", "only a vec has .x and .z"},
    {"attempt to call", "that is not a function; look for a missing * before the bracket"},
});

constexpr auto kFieldsOfInput = std::to_array<std::string_view>({"dt", "stick", "held", "pressed", "released"});

constexpr std::string_view kSealed = "a script can only compute, so it has no files, processes, clock or other code";

constexpr std::string_view kSign = "write (x > 0 and 1 or x < 0 and -1 or 0)";
constexpr std::string_view kRound = "write math.floor(x + 0.5)";
constexpr std::string_view kPower = "write x ^ y";
constexpr std::string_view kNoRandomness = "a script has no randomness, so that a run always repeats";

constexpr auto kOnMath = std::to_array<Advice>({
    {"random", kNoRandomness},
    {"randomseed", kNoRandomness},
    {"sign", kSign},
    {"round", kRound},
    {"pow", kPower},
    {"atan2", "write math.atan(y, x)"},
    {"clamp", "write clamp(x, low, high)"},
    {"lerp", "write lerp(a, b, t)"},
});

constexpr auto kOnGlobal = std::to_array<Advice>({
    {"io", kSealed},
    {"os", kSealed},
    {"require", kSealed},
    {"package", kSealed},
    {"load", kSealed},
    {"loadfile", kSealed},
    {"loadstring", kSealed},
    {"dofile", kSealed},
    {"debug", kSealed},
    {"coroutine", kSealed},
    {"collectgarbage", kSealed},
    {"_G", kSealed},
    {"rawset", kSealed},
    {"dt", "write input.dt"},
    {"delta", "write input.dt"},
    {"Time", "write input.dt or input.clock"},
    {"Mathf", "write clamp, lerp, move_toward, math.abs and so on"},
    {"Vector2", "write vec(x, z)"},
    {"Vector3", "write vec(x, z), and keep the height in body.vel_y and body.pos_y"},
    {"velocity", "write body.velocity"},
    {"Input", "write input.direction, input.held.jump and so on"},
    {"abs", "write math.abs"},
    {"min", "write math.min"},
    {"max", "write math.max"},
    {"sqrt", "write math.sqrt"},
    {"sign", kSign},
    {"round", kRound},
    {"floor", "write math.floor, or input.floor for whether there is one"},
    {"sin", "write math.sin"},
    {"cos", "write math.cos"},
    {"exp", "write math.exp"},
    {"pow", kPower},
    {"PI", "write math.pi"},
    {"is_on_floor", "write body.grounded"},
    {"move_and_slide", "write move(body)"},
    {"self", "write body"},
    {"this", "write body"},
    {"stats", "pass it to this function as an argument, and declare it at the top without `local`"},
    {"null", "write nil"},
    {"True", "write true"},
    {"False", "write false"},
    {"body", "pass it to this function as an argument"},
    {"input", "pass it to this function as an argument"},
});

std::string unknownGlobal(std::string_view name, std::span<const std::string_view> known) {
  for (const auto& [global, advice] : kOnGlobal) {
    if (global == name) return fmt::format("there is no {}; {}", inQuotes(name), advice);
  }
  const std::string otherwise = fmt::format(
      "a stat is stats.{0}, a value in memory is body.{0}, and a local must be declared above its first use",
      printable(name.substr(0, 40)));
  return unknownName("global", name, known, otherwise);
}

}  // namespace

std::string adviceOn(std::string_view message, std::string_view line, std::string_view above) {
  const auto holds = [](std::string_view code, std::string_view sign) {
    return code.substr(0, code.find("--")).find(sign) != kNotFound;
  };
  const bool ofSyntax = message.find(" near ") != kNotFound;
  for (const auto& [sign, advice] : kOnSyntax) {
    if (ofSyntax && holds(line, sign)) return std::string(advice);
  }
  // After a statement, Lua reads such a comment as a division, and stumbles later.
  if (ofSyntax ? holds(above, "// ") : message.starts_with("unknown global") && holds(line, "// "))
    return "if // begins a comment, write -- for it";
  for (const auto& [sign, advice] : kOnMessage) {
    if (message.find(sign) != kNotFound) return std::string(advice);
  }
  return {};
}

std::string unknownField(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                         std::string_view otherwise) {
  if (kind == "global") return unknownGlobal(name, known);
  for (const auto& [function, advice] : kOnMath) {
    if (kind == "function of math" && function == name) return fmt::format("there is no math.{}; {}", name, advice);
  }
  if (kind == "field of input" && findName(kButtonNames, name))
    return fmt::format("there is no input.{0}; write input.held.{0}, input.pressed.{0} or input.released.{0}", name);
  if (kind == "field of body" && std::ranges::count(kFieldsOfInput, name) > 0)
    return fmt::format("there is no body.{0}; write input.{0}, and check the order of step(body, input, stats)", name);
  if (kind == "button" && name == "sprint") return R"(unknown button "sprint"; it is called run)";
  return unknownName(kind, name, known, otherwise);
}

}  // namespace locosim::script
