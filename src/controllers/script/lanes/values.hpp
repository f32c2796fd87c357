// Lua's values, tables and closures as lowering knows them. Only numbers, flags and the parts of a vec are left for the
// program to work out. All else is known by then, up to a choice between a few cases.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "controllers/script/bytecode.hpp"
#include "controllers/script/lanes/traced.hpp"

namespace locosim::script::lanes {

enum class Sort : std::uint8_t {
  nil,
  boolean,
  number,
  vec,
  text,
  table,
  function,
  exponent,  ///< The right half of a power; see withHostsPower.
  place,     ///< Where a loop goes on.
  missing,   ///< A result that was not returned.
  unknown,   ///< It can be passed around, but a lane that looks at it is left to Lua.
};

/// An integer is held in a double, so a lane that makes a larger one is left to Lua.
inline constexpr double kLargestInteger = 0x1p52;

/// What a value is in some of the lanes.
struct Case {
  Sort sort = Sort::nil;
  std::size_t which = 0;  ///< Of the texts, tables, functions or places.
  /// The lanes in which it is this; and then a flag, a number and whether that is an integer, or the parts of a vec.
  std::array<Id, 3> ids{kTrue, kFalse, kFalse};

  static Case of(Flag flag) { return {Sort::boolean, 0, {kTrue, flag.id, kFalse}}; }
  static Case of(Number number, Flag isInteger = {}) { return {Sort::number, 0, {kTrue, number.id, isInteger.id}}; }
  static Case of(const Vec<Single>& v) {
    return {Sort::vec, 0, {kTrue, v.x.withPlainZero().id, v.z.withPlainZero().id}};
  }
  static Case integer(double value) { return of(Number(value), Flag(true)); }

  [[nodiscard]] Flag where() const { return Flag::of(ids[0]); }
  [[nodiscard]] Flag isInteger() const { return Flag::of(ids[2]); }
  // Each throws Detour if it is of another sort.
  [[nodiscard]] Flag flag() const;
  [[nodiscard]] Number number() const;
  [[nodiscard]] Vec<Single> vec() const;

  [[nodiscard]] bool isLike(const Case& other) const { return sort == other.sort && which == other.which; }
  bool operator==(const Case&) const = default;
};

/// No two cases are alike, and each lane has one of them.
using Value = std::vector<Case>;

/// Null if it has no such case.
const Case* likeOf(const Value& value, const Case& wanted);
inline bool mayBeNil(const Value& value) { return likeOf(value, {Sort::nil}) != nullptr; }

/// The lanes that get here are left to Lua. Without a reason, it is an error that Lua will report.
struct Detour {
  std::string reason = {};
};

/// The script cannot be lowered at all.
struct TooLarge {};

/// A register of a call, or a field of a table.
using Cell = std::size_t;

/// What the cells hold on one path.
struct Snapshot {
  PathId path = 0;
  std::vector<std::uint32_t> values = {};  ///< By cell, as the heap numbers them. Those beyond the end hold nil.
  std::optional<std::size_t> top = {};     ///< The register after a call's results, if it gave all that it had.
};

struct Table {
  enum class Access { own, body, readOnly, sealed };  ///< A sealed one was made as the file ran, and is read from Lua.
  Access access = Access::own;
  std::map<std::pair<Sort, double>, Cell> fields = {};
  int kept = 0;  ///< Its place among the values that are kept on Lua's side.
  std::size_t born = 0;
};

struct Closure {
  /// A cell, or else that upvalue of a function that was made as the file ran.
  struct Upvalue {
    std::optional<Cell> cell;
    int kept = 0;
    int index = 0;
  };
  const Prototype* prototype = nullptr;  ///< Null unless it is the script's own.
  std::vector<Upvalue> upvalues = {};
  std::string name = {};  ///< In the library.
  std::size_t born = 0;
};

class Heap {
 public:
  /// `library` and `stats` are places on Lua's stack. It leaves the stack as it was.
  Heap(lua_State* lua, int library, int stats);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// Things are stamped with this as they are made, which tells those that a loop made.
  [[nodiscard]] std::size_t time() const { return clock_; }
  Cell newCell();
  void release(Cell cell);
  [[nodiscard]] bool isOlder(Cell cell, std::size_t time) const { return births_[cell] < time; }
  [[nodiscard]] bool isOlder(const Case& thing, std::size_t time) const;

  [[nodiscard]] const Value& get(Cell cell) const { return get(now, cell); }
  [[nodiscard]] const Value& get(const Snapshot& in, Cell cell) const;
  void set(Cell cell, const Value& value);
  void set(Cell cell, const Case& only) { set(cell, Value{only}); }

  /// Goes on with the lanes where the condition holds, and returns the others. It must not be a constant.
  Snapshot split(Flag condition);
  /// Goes on with the lanes of both.
  void merge(const Snapshot& other);
  void resume(Snapshot snapshot);
  /// Counts toward a limit. Throws TooLarge.
  void spend(std::size_t work);

  Case text(std::string_view words);
  [[nodiscard]] const std::string& wordsOf(const Case& text) const { return texts_[text.which]; }
  Case newTable(Table::Access access = Table::Access::own);
  Case newClosure(Closure closure);
  Case fromConstant(const Constant& constant);
  /// Of the value on top of Lua's stack, which it pops.
  Case imported();
  Value upvalue(const Closure::Upvalue& upvalue);

  // These throw Detour.
  Value field(const Case& table, const Case& key);
  void setField(const Case& table, const Case& key, const Value& value);
  /// For the host, which fills its tables before the script sees them.
  Cell define(const Case& table, std::string_view name, const Value& value);
  std::size_t lengthOf(const Case& table);
  /// In the order of the sandbox's `pairs`.
  std::vector<Case> keysOf(const Case& table);

  /// The lanes in which it is of another sort are left to Lua.
  Case expect(const Value& value, Sort sort);
  void leaveToLua(Flag where, const Detour& why);

  Snapshot now;
  std::deque<Table> tables;
  std::deque<Closure> closures;
  std::set<std::pair<int, std::string>> detours;  ///< Those with a reason, by line.

  // What the script is given by the host.
  Case stats;  ///< The table that `step` is given, which the global of that name shows too.
  std::function<void(const Case& body)> move;
  Flag isJudged;  ///< The character is being measured, so a lerp that may diverge has to be looked into.

 private:
  void nameLibrary(int table, const std::string& prefix);
  int keep();
  bool pushFallback();
  Value sealedField(const Table& table, const Case& key);
  Value fieldByNumber(const Case& table, const Case& key);

  lua_State* lua_;
  int kept_;  ///< The place on Lua's stack of a list.
  std::map<const void*, Case> known_;
  std::deque<Prototype> prototypes_;
  std::vector<std::string> texts_;
  std::deque<Value> pool_{Value{Case{}}};
  std::vector<std::size_t> births_;
  std::vector<Cell> unused_;
  std::size_t clock_ = 1;
  std::size_t work_ = 0;
};

/// `a` where the flag holds, and else `b`.
Value selected(Flag where, const Value& a, const Value& b);

}  // namespace locosim::script::lanes
