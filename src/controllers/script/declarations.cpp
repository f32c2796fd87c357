#include "controllers/script/declarations.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "controllers/script/review.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::script {
namespace {

constexpr std::size_t kLongestName = 40;
constexpr std::size_t kLongestStateName = 30;
constexpr std::size_t kMostWords = 64;

/// The comment on the first line.
std::string summaryOf(std::string_view source) {
  return source.starts_with("-- ") ? printable(trimmed(source.substr(3, source.find('\n') - 3))) : "";
}

}  // namespace

/// Each function reads the value on top of Lua's stack.
class Declarations::Reader {
 public:
  Reader(Declarations& into, Sandbox& sandbox)
      : into_(into), description_(into.description), sandbox_(sandbox), lua_(sandbox.lua) {}

  void readAll() {
    lua_getfield(lua_, Sandbox::kWorld, "globals");
    constexpr std::array<std::string_view, 6> kGlobals{"stats", "memory", "states", "inherits", "start", "step"};
    std::vector<std::string> set = keys();
    if (!with("step", [&] { require(LUA_TFUNCTION, "step", "a function"); })) {
      const auto near = nearestName(std::vector<std::string_view>(set.begin(), set.end()), "step");
      refuse(std::string(near.value_or("step")),
             "there is no `function step(body, input, stats)`; write one, without `local`");
    }
    for (const std::string& name : set) {
      // These would otherwise be passed over in silence.
      const bool slip = findName(kGlobals, name) || name == "stat" || name == "inherit" || name == "memories";
      if (slip && std::ranges::count(kGlobals, name) == 0 &&
          !has(nearestName(kGlobals, name == "memories" ? "memory" : name).value_or(""))) {
        refuse(name, unknownName("global", name, kGlobals));
      }
    }
    into_.hasStart = with("start", [&] { require(LUA_TFUNCTION, "start", "a function"); });
    with("inherits", [&] { inherit(); });
    description_.fixedFps = setting("fixed_fps", kFpsBounds);
    description_.tileSize = setting("tile_size", kTileSizeBounds);
    description_.takesTileSize = true;
    withTable("collider", &Reader::readCollider);
    if (sandbox_.usage.callsMove && !has("move") && description_.parent == nullptr) description_.world = World::course;
    withTable("stats", &Reader::readStats);
    withTable("memory", &Reader::readMemory);
    for (const Field& field : kContactFields) {
      const bool isHidden = std::ranges::count(into_.fields, field.name, &Field::name) > 0;
      if (!isHidden && sandbox_.usage.mentioned.contains(field.name)) into_.fields.push_back(field);
    }
    into_.setsState = with("states", [&] { readStates(); }) || description_.parent != nullptr;
    if (!into_.setsState) description_.states = {State::idle, State::walk, State::fall};
    into_.unlockSlot = description_.memory.size();
    description_.memory.push_back({"lock", MemoryKind::deadline, -std::numeric_limits<float>::infinity()});
    if (description_.memory.size() > kMostMemory)
      refuse("memory", fmt::format("`memory` holds more than the limit of {} numbers; keep fewer", kMostMemory - 1));
    for (const StatInfo& stat : into_.stats_) description_.stats.emplace_back(stat);
    lua_getfield(lua_, Sandbox::kWorld, "early_reads");
    for (const StatId stat : description_.stats)
      with(stat->name, [&] { into_.earlyReads.push_back({stat, static_cast<int>(lua_tointeger(lua_, -1))}); });
    lua_pop(lua_, 2);
  }

 private:
  /// A value does not know its line, so this is the first that assigns the name; from the table in hand on, if it can.
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const {
    const std::vector<Token> tokens = tokensOf(description_.source);
    const auto assignment = [&](std::string_view wanted, auto from) {
      return std::adjacent_find(from, tokens.end(), [&](const Token& token, const Token& next) {
        return token.spelling == wanted && (next.spelling == "=" || next.spelling == "(");
      });
    };
    auto found = assignment(name, assignment(table_, tokens.begin()));
    if (found == tokens.end()) found = assignment(name, tokens.begin());
    sandbox_.refuse(problem, found != tokens.end() ? found->line : 0);
  }

  void require(int type, const std::string& name, std::string_view expected) const {
    if (lua_type(lua_, -1) != type) refuse(name, mustBe(name, expected, kindAt(lua_, -1)));
  }

  void requireName(std::string_view text, std::size_t longest, const std::string& within) const {
    const Token first = tokensOf(text).front();
    if (first.kind != Token::Kind::word || first.spelling != text || text.size() > longest)
      refuse(within, fmt::format("{} is no name; use up to {} letters, digits and _", inQuotes(text), longest));
  }

  /// Reads that field of the table, if it has it.
  template <class Read>
  bool with(std::string_view key, Read read) {
    pushText(lua_, key);
    const bool found = lua_rawget(lua_, -2) != LUA_TNIL;
    if (found) read();
    lua_pop(lua_, 1);
    return found;
  }

  void withTable(std::string_view global, void (Reader::*read)()) {
    table_ = global;
    with(global, [&] { (this->*read)(); });
    table_ = {};
  }

  bool has(std::string_view key) {
    return with(key, [] {});
  }

  /// Those that are text, in order.
  std::vector<std::string> keys() {
    std::vector<std::string> names;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) == LUA_TSTRING) names.emplace_back(lua_tostring(lua_, -2));
    }
    std::ranges::sort(names);
    return names;
  }

  std::vector<std::string> namesOfTable(const std::string& table, std::size_t most,
                                        std::span<const std::string_view> taken) {
    require(LUA_TTABLE, table, "a table such as {name = 1}");
    if (lua_rawlen(lua_, -1) > 0)
      refuse(table, fmt::format("each entry of `{}` needs a name and a value, as in name = 1", table));
    std::vector<std::string> names = keys();
    if (names.size() > most)
      refuse(table, fmt::format("`{}` has more than the limit of {} names; keep fewer", table, most));
    for (const std::string& name : names) {
      requireName(name, kLongestName, table);
      if (std::ranges::count(taken, name) > 0)
        refuse(name, fmt::format("the name {} is taken in `{}`; choose another", inQuotes(name), table));
    }
    return names;
  }

  std::string_view word(const std::string& name) {
    require(LUA_TSTRING, name, "text in quotes");
    return into_.words_.emplace_back(printable(lua_tostring(lua_, -1)));
  }

  std::vector<std::string_view> wordList(const std::string& name) {
    require(LUA_TTABLE, name, R"(a list such as {"idle", "walk"})");
    std::vector<std::string_view> words;
    for (int i = 1; lua_rawgeti(lua_, -1, i) != LUA_TNIL; lua_pop(lua_, 1), ++i) {
      const std::string_view item = word(name);
      requireName(item, kLongestStateName, name);
      if (findName(words, item) || words.size() == kMostWords)
        refuse(name, fmt::format("{} must list up to {} words, each once", name, kMostWords));
      words.push_back(item);
    }
    lua_pop(lua_, 1);
    if (words.empty()) refuse(name, fmt::format(R"({} lists nothing; write it as {{"first", "second"}})", name));
    return words;
  }

  double numberIn(const Bounds& bounds, const std::string& name, std::string_view expected) {
    require(LUA_TNUMBER, name, expected);
    const double value = lua_tonumber(lua_, -1);
    if (!bounds.contain(value)) refuse(name, mustBe(name, bounds.described(), fmt::format("{}", value)));
    return value;
  }

  /// A global that holds a number. A function or a table of that name is the script's own affair.
  std::optional<double> setting(const std::string& name, const Bounds& bounds) {
    std::optional<double> value;
    with(name, [&] {
      if (!lua_isfunction(lua_, -1) && !lua_istable(lua_, -1)) value = numberIn(bounds, name, bounds.described());
    });
    return value;
  }

  void inherit() {
    const Rules& parent = *defaultController().rules();
    const Description& inherited = parent.description();
    if (word("inherits") != inherited.name) {
      refuse("inherits", fmt::format("only \"{}\" can be inherited; to change a shipped script, get it with "
                                     "`locosim convert NAME -o mine.lua`",
                                     inherited.name));
    }
    description_.parent = &parent;
    description_.world = inherited.world;
    description_.steepestSlope = inherited.steepestSlope;
    description_.states = inherited.states;
    description_.memory = inherited.memory;
    description_.launchStates = inherited.launchStates;
    description_.launchButtons = inherited.launchButtons;
    description_.presetSpellings = inherited.presetSpellings;
    description_.assets = inherited.assets;
    for (const StatId stat : inherited.stats) into_.stats_.push_back(*stat.operator->());
    const auto own = [&](StatId stat) { return StatId(into_.stats_[stat.index()]); };
    if (inherited.brakeThreshold) description_.brakeThreshold = own(*inherited.brakeThreshold);
    for (Lever lever : inherited.levers) description_.levers.emplace_back(lever).stat = own(lever.stat);
    for (const Unknown& unknown : inherited.unknowns) {
      description_.unknowns.emplace_back(unknown).limit =
          unknown.limit ? std::optional(own(*unknown.limit)) : std::nullopt;
    }
  }

  /// A global of that name with none of the keys is the script's own affair.
  void readCollider() {
    constexpr std::array<std::string_view, 6> kKeys{"width", "height", "max_slope", "snap", "step", "keeps_speed"};
    constexpr Bounds kSize{0, 1e6};
    if (!lua_istable(lua_, -1) || std::ranges::none_of(kKeys, [&](std::string_view key) { return has(key); })) return;
    for (const std::string& key : keys()) {
      if (std::ranges::count(kKeys, key) == 0) refuse(key, unknownName("key of collider", key, kKeys));
    }
    Collider& box = into_.collider;
    box.width = setting("width", kSize).value_or(0);
    box.height = setting("height", kSize).value_or(0);
    box.maxSlope = setting("max_slope", {0, kSteepestSlope}).value_or(box.maxSlope);
    box.snap = setting("snap", kSize).value_or(0);
    box.step = setting("step", kSize).value_or(0);
    with("keeps_speed", [&] {
      require(LUA_TBOOLEAN, "keeps_speed", "true or false");
      box.keepsSpeed = lua_toboolean(lua_, -1) != 0;
    });
    description_.width = static_cast<float>(box.width);
    description_.height = static_cast<float>(box.height);
    description_.isJudgedOnGround = true;
  }

  void readStats() {
    constexpr std::array<std::string_view, 6> kTaken{"controller", "description", "extends", "fps", "name", "version"};
    for (const std::string& name : namesOfTable("stats", kMostOwnStats - into_.stats_.size(), kTaken)) {
      const auto inherited = std::ranges::find(into_.stats_, name, &StatInfo::name);
      with(name, [&] {
        const StatInfo& stat = inherited == into_.stats_.end() ? addStat(name) : changeDefault(*inherited, name);
        if (!stat.bounds.contain(stat.defaultValue))
          refuse(name, mustBe("the default of " + name, stat.bounds.described(), fmt::format("{}", stat.defaultValue)));
      });
    }
  }

  StatInfo& addStat(const std::string& name) {
    StatInfo stat{into_.words_.emplace_back(name), "script"};
    lua_istable(lua_, -1) ? readDescribed(stat, name) : readDefault(stat, name);
    if (stat.defaultValue < 0) stat.bounds = {.high = 0};
    if (lua_istable(lua_, -1) && stat.choices.empty() && stat.kind != StatKind::flag) {
      with("min", [&] { stat.bounds.low = endOfRange(name, "given a number as min"); });
      with("max", [&] { stat.bounds.high = endOfRange(name, "given a number as max"); });
    }
    return into_.stats_.emplace_back(placedAt(into_.stats_.size(), stat));
  }

  float endOfRange(const std::string& name, std::string_view expected) {
    require(LUA_TNUMBER, name, expected);
    return narrowed(std::clamp(lua_tonumber(lua_, -1), -kMaxMagnitude, kMaxMagnitude));
  }

  /// Of one that is inherited.
  StatInfo& changeDefault(StatInfo& stat, const std::string& name) {
    if (stat.kind == StatKind::flag) require(LUA_TBOOLEAN, name, "true or false");
    if (stat.kind != StatKind::flag && stat.choices.empty()) require(LUA_TNUMBER, name, "a number");
    readDefault(stat, name);
    return stat;
  }

  void readDefault(StatInfo& stat, const std::string& name) {
    if (stat.kind == StatKind::choice) {
      const std::optional<std::size_t> index = findName(stat.choices, word(name));
      if (!index) refuse(name, fmt::format("the default of {} must be one of {}", name, join(stat.choices)));
      stat.defaultValue = static_cast<float>(*index);
    } else if (lua_isboolean(lua_, -1)) {
      stat.kind = StatKind::flag;
      stat.defaultValue = static_cast<float>(lua_toboolean(lua_, -1));
    } else {
      stat.defaultValue = static_cast<float>(
          numberIn(kAnyNumber, name, R"(a number, true or false, or a table such as {"a", choices = {"a", "b"}})"));
    }
  }

  /// Such as {5, unit = "m/s"}, but for its range.
  void readDescribed(StatInfo& stat, const std::string& name) {
    constexpr std::array<std::string_view, 7> kKeys{"unit", "min", "max", "meaning", "whole", "choices", "rule"};
    constexpr std::string_view kOrder = R"(the default comes first and has no key, as in {5, unit = "m/s"})";
    for (const std::string& key : keys()) {
      if (std::ranges::count(kKeys, key) == 0) refuse(name, unknownName("key", key, kKeys, kOrder));
    }
    if (lua_rawlen(lua_, -1) != 1)
      refuse(name, fmt::format("{} needs one default and then keys, as in {{5, min = 0, max = 10}}", name));
    with("rule", [&] { stat.traits = lua_toboolean(lua_, -1) != 0 ? trait::rule : 0; });
    if (stat.is(trait::rule)) stat.group = "rule";
    with("unit", [&] { stat.unit = word(name); });
    with("meaning", [&] { stat.meaning = word(name); });
    with("whole", [&] { stat.kind = lua_toboolean(lua_, -1) != 0 ? StatKind::whole : stat.kind; });
    if (with("choices", [&] { stat.choices = into_.choices_.emplace_back(wordList(name)); }))
      stat.kind = StatKind::choice;
    lua_rawgeti(lua_, -1, 1);
    readDefault(stat, name);
    lua_pop(lua_, 1);
  }

  void readMemory() {
    std::vector<MemoryInfo>& slots = description_.memory;
    for (const std::string& key : namesOfTable("memory", kMostMemory, namesIn(kBodyFields))) {
      const std::string_view name = into_.words_.emplace_back(key);
      with(key, [&] {
        const Field::Kind kind = isVec(lua_, -1)           ? Field::Kind::vec
                                 : lua_isboolean(lua_, -1) ? Field::Kind::flag
                                                           : Field::Kind::number;
        into_.fields.push_back({name, kind, memoryOffset(slots.size())});
        const auto addNumber = [&](std::string_view slot, float start) {
          if (!std::isfinite(start)) refuse(key, key + " must start as a finite number; for long ago, use -1e9");
          slots.push_back({slot, MemoryKind::number, start, {}, true});
        };
        if (kind == Field::Kind::vec) {
          addNumber(into_.words_.emplace_back(key + ".x"), vecAt(lua_, -1).x);
          addNumber(into_.words_.emplace_back(key + ".z"), vecAt(lua_, -1).z);
        } else if (kind == Field::Kind::flag) {
          slots.push_back({name, MemoryKind::flag, static_cast<float>(lua_toboolean(lua_, -1)), {}, true});
        } else {
          require(LUA_TNUMBER, key, "a number, true or false, or a vec");
          addNumber(name, narrowed(lua_tonumber(lua_, -1)));
        }
      });
    }
  }

  void readStates() {
    for (const std::string_view name : wordList("states")) {
      if (!description_.has(stateNamed(name))) description_.states.push_back(stateNamed(name));
    }
  }

  Declarations& into_;
  Description& description_;
  Sandbox& sandbox_;
  lua_State* lua_;
  std::string_view table_;  ///< The global that is being read, if its keys are names.
};

Declarations::Declarations(Sandbox& sandbox, const std::string& name, const std::string& path, std::string_view source)
    : description{
          .name = name, .stats = {}, .states = {}, .summary = summaryOf(source), .path = path, .source = source} {
  Reader(*this, sandbox).readAll();
  const Usage& usage = sandbox.usage;
  const Review review = reviewOf(*this);
  if (!review.slip.empty()) sandbox.refuse(review.slip, review.line);
  if (description.world == World::level && review.surfaceFields.contains("slope")) {
    description.world = World::slope;  // by rules of its own, which hold for what it takes to be a floor
    description.steepestSlope = static_cast<float>(collider.maxSlope);
  }
  description.unreadSurface = surfaceStats();
  std::erase_if(description.unreadSurface, [&](StatId multiplier) {
    const auto isIt = [&](std::string_view field) {
      return sameName("surface." + std::string(field), multiplier->name);
    };
    return review.readsSurface && (review.readsWholeSurface || std::ranges::any_of(review.surfaceFields, isIt));
  });
  description.readsSurface = description.unreadSurface.size() < surfaceStats().size();
  for (std::size_t bit = 0; description.parent == nullptr && bit < kButtonNames.size(); ++bit) {
    if (!usage.uses(kButtonNames.at(bit))) description.buttons &= ~(1U << bit);
  }
  description.forgetsToMove = description.parent == nullptr && usage.assigned.contains("velocity") &&
                              !usage.mentioned.contains("move") && !usage.assigns("position");
}

}  // namespace locosim::script
