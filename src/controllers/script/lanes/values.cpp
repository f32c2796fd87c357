#include "controllers/script/lanes/values.hpp"

#include <algorithm>
#include <cmath>

#include "controllers/script/sandbox.hpp"

namespace locosim::script::lanes {
namespace {

constexpr std::size_t kMostInstructions = 20'000;
/// In cells that are copied or compared. It is some tens of milliseconds.
constexpr std::size_t kMostWork = 30'000'000;
constexpr std::size_t kMostCases = 80;
constexpr std::size_t kLongestList = 64;

Case ofSort(const Case& value, Sort sort) {
  if (value.sort == sort) return value;
  if (value.sort == Sort::unknown) throw Detour{"a value that is not known"};
  if (value.sort == Sort::table) throw Detour{"a table's own operator"};
  throw Detour{value.sort == Sort::text && sort == Sort::number ? "text as a number" : ""};
}

/// Nothing for a number that is not a constant.
std::optional<std::pair<Sort, double>> keyFor(const Case& key) {
  if (key.sort == Sort::text) return std::pair(key.sort, static_cast<double>(key.which));
  if (key.sort != Sort::number) throw Detour{"a key that is no name or number"};
  const std::optional<double> number = builder().constantOf(key.ids[1]);
  if (number && std::isnan(*number)) throw Detour{};
  return number ? std::optional(std::pair(key.sort, *number)) : std::nullopt;
}

Case integerOrUnknown(double value) {
  return std::fabs(value) <= kLargestInteger ? Case::integer(value) : Case{Sort::unknown};
}

}  // namespace

Flag Case::flag() const { return Flag::of(ofSort(*this, Sort::boolean).ids[1]); }
Number Case::number() const { return Number::of(ofSort(*this, Sort::number).ids[1]); }
Vec<Single> Case::vec() const { return {Single::of(ofSort(*this, Sort::vec).ids[1]), Single::of(ids[2])}; }

const Case* likeOf(const Value& value, const Case& wanted) {
  const auto found = std::ranges::find_if(value, [&](const Case& one) { return one.isLike(wanted); });
  return found != value.end() ? &*found : nullptr;
}

Value selected(Flag where, const Value& a, const Value& b) {
  Value merged;
  const auto add = [&](const Case& one, const Case& other) {
    Case& made = merged.emplace_back(one);
    for (std::size_t i = 0; i < made.ids.size(); ++i)
      made.ids.at(i) = builder().emit(Op::select, one.ids.at(i), other.ids.at(i), where.id);
    if (!any(made.where())) merged.pop_back();
  };
  const auto likeIn = [](const Value& value, Case wanted) {
    const Case* found = likeOf(value, wanted);
    wanted.ids[0] = kFalse;
    return found != nullptr ? *found : wanted;
  };
  for (const Case& one : a) add(one, likeIn(b, one));
  for (const Case& other : b) {
    if (const Case absent = likeIn(a, other); !any(absent.where())) add(absent, other);
  }
  if (merged.size() == 1) merged[0].ids[0] = kTrue;
  return merged.empty() || merged.size() > kMostCases ? Value{Case{Sort::unknown}} : merged;
}

Heap::Heap(lua_State* lua, int library, int statsTable) : lua_(lua), kept_(lua_gettop(lua) + 1) {
  if (lua_checkstack(lua, LUA_MINSTACK) == 0) throw std::bad_alloc();
  lua_newtable(lua);
  nameLibrary(library, "");
  known_[lua_topointer(lua, statsTable)] = stats = newTable(Table::Access::readOnly);
}

Heap::~Heap() { lua_settop(lua_, kept_ - 1); }

void Heap::nameLibrary(int table, const std::string& prefix) {
  for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
    const std::string name = prefix + lua_tostring(lua_, -2);
    if (lua_isfunction(lua_, -1)) known_[lua_topointer(lua_, -1)] = newClosure({.name = name});
    if (lua_istable(lua_, -1) && pushFallback()) nameLibrary(lua_gettop(lua_), name + '.');
  }
}

/// Replaces the table on top of the stack by its metatable's __index, or by nil. Says whether that is a table.
bool Heap::pushFallback() {
  if (luaL_getmetafield(lua_, -1, "__index") == LUA_TNIL) lua_pushnil(lua_);
  lua_remove(lua_, -2);
  return lua_istable(lua_, -1);
}

void Heap::spend(std::size_t work) {
  work_ += work;
  if (work_ > kMostWork || builder().code.size() > kMostInstructions) throw TooLarge{};
}

Cell Heap::newCell() {
  if (unused_.empty()) {
    unused_.push_back(births_.size());
    births_.emplace_back();
  }
  const Cell cell = unused_.back();
  unused_.pop_back();
  births_[cell] = clock_++;
  return cell;
}

void Heap::release(Cell cell) {
  if (cell < now.values.size()) now.values[cell] = 0;
  unused_.push_back(cell);
}

bool Heap::isOlder(const Case& thing, std::size_t time) const {
  if (thing.sort == Sort::table) return tables[thing.which].born < time;
  return thing.sort != Sort::function || closures[thing.which].born < time;
}

const Value& Heap::get(const Snapshot& in, Cell cell) const {
  return pool_[cell < in.values.size() ? in.values[cell] : 0];
}

void Heap::set(Cell cell, const Value& value) {
  constexpr std::size_t kWorkOfCase = 50;
  spend(kWorkOfCase * value.size());
  if (cell >= now.values.size()) now.values.resize(cell + 1);
  now.values[cell] = static_cast<std::uint32_t>(pool_.size());
  pool_.push_back(value);
}

Snapshot Heap::split(Flag condition) {
  spend(now.values.size());
  Snapshot others = now;
  builder().path = now.path = builder().fork(condition.id);
  others.path = now.path + 1;
  return others;
}

void Heap::merge(const Snapshot& other) {
  const Flag isOurs = Flag::of(builder().join(now.path, other.path));
  now.path = builder().path;
  if (now.top != other.top) now.top.reset();
  const std::size_t cells = std::max(now.values.size(), other.values.size());
  spend(cells);
  for (Cell cell = 0; cell < cells; ++cell) {
    if (&get(cell) != &get(other, cell)) set(cell, selected(isOurs, get(cell), get(other, cell)));
  }
}

void Heap::resume(Snapshot snapshot) {
  now = std::move(snapshot);
  builder().path = now.path;
}

Case Heap::text(std::string_view words) {
  constexpr std::size_t kLongest = 1000;
  if (words.size() > kLongest) return {Sort::unknown};
  spend(texts_.size());
  const auto index = static_cast<std::size_t>(std::ranges::find(texts_, words) - texts_.begin());
  if (index == texts_.size()) texts_.emplace_back(words);
  return {Sort::text, index};
}

Case Heap::newTable(Table::Access access) {
  tables.push_back({.access = access, .born = access == Table::Access::own ? clock_++ : 0});
  return {Sort::table, tables.size() - 1};
}

Case Heap::newClosure(Closure closure) {
  closures.push_back(std::move(closure));
  closures.back().born = clock_++;
  return {Sort::function, closures.size() - 1};
}

Case Heap::fromConstant(const Constant& constant) {
  if (const auto* flag = std::get_if<bool>(&constant)) return Case::of(Flag(*flag));
  if (const auto* number = std::get_if<double>(&constant)) return Case::of(Number(*number));
  if (const auto* words = std::get_if<std::string>(&constant)) return text(*words);
  const auto* whole = std::get_if<std::int64_t>(&constant);
  return whole != nullptr ? integerOrUnknown(static_cast<double>(*whole)) : Case{};
}

int Heap::keep() {
  const int place = static_cast<int>(lua_rawlen(lua_, kept_)) + 1;
  lua_pushvalue(lua_, -1);
  lua_rawseti(lua_, kept_, place);
  return place;
}

Case Heap::imported() {
  const int type = lua_type(lua_, -1);
  const void* address = type == LUA_TTABLE || type == LUA_TFUNCTION ? lua_topointer(lua_, -1) : nullptr;
  Case made;
  if (known_.contains(address)) {
    made = known_[address];
  } else if (type == LUA_TTABLE) {
    known_[address] = made = newTable(Table::Access::sealed);
    tables.back().kept = keep();
  } else if (type == LUA_TFUNCTION) {
    known_[address] = made = newClosure({});
    Closure& closure = closures.back();
    closure.born = 0;
    lua_Debug about{};
    lua_pushvalue(lua_, -1);
    lua_getinfo(lua_, ">Su", &about);
    if (std::string_view(about.source) == "=script") closure.prototype = &prototypes_.emplace_back(prototypeOf(lua_));
    for (int index = 1, kept = keep(); index <= about.nups; ++index) closure.upvalues.push_back({{}, kept, index});
  } else if (type == LUA_TLIGHTUSERDATA) {
    made = Case::of(Vec<Single>{vecAt(lua_, -1).x, vecAt(lua_, -1).z});
  } else if (type == LUA_TNUMBER) {
    const double number = lua_tonumber(lua_, -1);
    made = lua_isinteger(lua_, -1) != 0 ? integerOrUnknown(number) : Case::of(Number(number));
  } else if (type == LUA_TSTRING) {
    made = text({lua_tostring(lua_, -1), lua_rawlen(lua_, -1)});
  } else if (type == LUA_TBOOLEAN) {
    made = Case::of(Flag(lua_toboolean(lua_, -1) != 0));
  }
  lua_settop(lua_, kept_);
  return made;
}

Value Heap::upvalue(const Closure::Upvalue& upvalue) {
  if (upvalue.cell) return get(*upvalue.cell);
  lua_rawgeti(lua_, kept_, upvalue.kept);
  lua_getupvalue(lua_, -1, upvalue.index);
  return {imported()};
}

/// A sealed table is an empty view, whose metatable leads to what it holds.
Value Heap::sealedField(const Table& table, const Case& key) {
  constexpr int kLongestChain = 100;
  lua_settop(lua_, kept_);
  lua_rawgeti(lua_, kept_, table.kept);
  for (int link = 0; link < kLongestChain; ++link) {
    if (const auto found = known_.find(lua_topointer(lua_, -1)); found != known_.end() && found->second == stats)
      return field(stats, key);
    if (key.sort == Sort::text) pushText(lua_, wordsOf(key));
    if (key.sort != Sort::text) lua_pushnumber(lua_, keyFor(key).value().second);
    if (lua_rawget(lua_, -2) != LUA_TNIL) return {imported()};
    lua_pop(lua_, 1);
    if (!pushFallback()) break;
  }
  const Case fallback = imported();
  if (fallback.sort == Sort::nil) return {fallback};
  // The sandbox's own functions say that a name is unknown.
  throw Detour{
      fallback.sort == Sort::function && closures[fallback.which].prototype == nullptr ? "" : "an __index function"};
}

Value Heap::fieldByNumber(const Case& table, const Case& key) {
  const std::size_t count = lengthOf(table);
  if (count > kLongestList) throw Detour{"a varying index into a long list"};
  Value found = field(table, Case::integer(1));
  Flag isListed = count > 0 ? key.number() == 1.0 : Flag(false);
  for (std::size_t index = 2; index <= count; ++index) {
    const Flag isIt = key.number() == static_cast<double>(index);
    found = selected(isIt, field(table, Case::integer(static_cast<double>(index))), found);
    isListed = isListed || isIt;
  }
  leaveToLua(!isListed, {});
  return found;
}

Value Heap::field(const Case& table, const Case& key) {
  if (table.sort == Sort::vec && key.sort == Sort::text && (wordsOf(key) == "x" || wordsOf(key) == "z"))
    return {Case::of(widened(wordsOf(key) == "x" ? table.vec().x : table.vec().z))};
  if (table.sort == Sort::text) throw Detour{"a method of text"};
  const Table& held = tables[ofSort(table, Sort::table).which];
  const auto name = keyFor(key);
  if (!name) return fieldByNumber(table, key);
  if (held.access == Table::Access::sealed) return sealedField(held, key);
  if (const auto found = held.fields.find(*name); found != held.fields.end()) return get(found->second);
  if (held.access != Table::Access::own) throw Detour{};
  return {Case{}};
}

void Heap::setField(const Case& table, const Case& key, const Value& value) {
  Table& held = tables[ofSort(table, Sort::table).which];
  const auto name = keyFor(key);
  if (!name) throw Detour{"a varying index that is assigned"};
  const bool isNew = !held.fields.contains(*name);
  if (held.access > Table::Access::body || (isNew && held.access == Table::Access::body)) throw Detour{};
  if (isNew) {
    // Not one that was released, in which another path may still hold something.
    held.fields[*name] = births_.size();
    births_.push_back(held.born);
  }
  set(held.fields[*name], value);
}

Cell Heap::define(const Case& table, std::string_view name, const Value& value) {
  const Cell cell = tables[table.which].fields[keyFor(text(name)).value()] = newCell();
  set(cell, value);
  return cell;
}

std::vector<Case> Heap::keysOf(const Case& table) {
  const Table& held = tables[ofSort(table, Sort::table).which];
  if (held.access != Table::Access::own && held.access != Table::Access::sealed)
    throw Detour{"a walk through a table of the host"};
  std::set<double> numbers;
  std::set<std::string> names;
  for (const auto& [key, cell] : held.fields) {
    if (mayBeNil(get(cell)) && get(cell).size() > 1) throw Detour{"a table whose keys vary"};
    if (mayBeNil(get(cell))) continue;
    if (key.first == Sort::number) numbers.insert(key.second);
    if (key.first == Sort::text) names.insert(texts_[static_cast<std::size_t>(key.second)]);
  }
  if (held.access == Table::Access::sealed) {
    lua_settop(lua_, kept_);
    lua_rawgeti(lua_, kept_, held.kept);
    if (luaL_getmetafield(lua_, -1, "__pairs") != LUA_TNIL || !pushFallback() ||
        known_.contains(lua_topointer(lua_, -1)))
      throw Detour{"a walk through this table"};
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      spend(kMostWork / kMostInstructions);
      const int type = lua_type(lua_, -2);
      if (type == LUA_TSTRING) names.emplace(lua_tostring(lua_, -2), lua_rawlen(lua_, -2));
      if (type == LUA_TNUMBER) numbers.insert(lua_tonumber(lua_, -2));
      if (type != LUA_TSTRING && type != LUA_TNUMBER) throw Detour{"a key that is no name or number"};
    }
    lua_settop(lua_, kept_);
  }
  std::vector<Case> keys;
  for (const double number : numbers) {
    if (std::fabs(number) > kLargestInteger) throw Detour{"a very large key"};
    keys.push_back(Case::of(Number(number + 0.0), Flag(number == std::floor(number))));
  }
  for (const std::string& name : names) keys.push_back(text(name));
  return keys;
}

std::size_t Heap::lengthOf(const Case& table) {
  std::size_t count = 0;
  for (const Case& key : keysOf(table)) {
    const double index = key.sort == Sort::number && all(key.isInteger()) ? keyFor(key).value().second : 0;
    if (index > 0 && index != static_cast<double>(++count)) throw Detour{"the length of a list with holes"};
  }
  return count;
}

Case Heap::expect(const Value& value, Sort sort) {
  const auto found = std::ranges::find(value, sort, &Case::sort);
  if (found == value.end()) return ofSort(value.front(), sort);
  leaveToLua(!found->where(), {});
  return *found;
}

void Heap::leaveToLua(Flag where, const Detour& why) {
  builder().failWhere(where.id);
  if (any(where) && !why.reason.empty()) detours.emplace(builder().line, why.reason);
}

}  // namespace locosim::script::lanes
