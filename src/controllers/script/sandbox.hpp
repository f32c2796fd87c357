// A Lua state in which a script can compute and do nothing else.
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <functional>
#include <mutex>
#include <string>

#include "controllers/script/usage.hpp"
#include "model/rules.hpp"

namespace locosim::script {

// A vec is a light userdata that holds its two floats, so that making one allocates nothing.
static_assert(sizeof(void*) == sizeof(Vec<float>), "scripts need a 64-bit build");

/// Lua compares the bits, so -0 becomes 0.
inline void pushVec(lua_State* lua, const Vec<float>& value) {
  lua_pushlightuserdata(lua, std::bit_cast<void*>(std::array{value.x + 0.0F, value.z + 0.0F}));
}

/// Returns 1, as a function that gives it to Lua must.
inline int pushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
  return 1;
}

inline bool isVec(lua_State* lua, int index) { return lua_type(lua, index) == LUA_TLIGHTUSERDATA; }

/// A script has no other kind of userdata, so only the zero vec takes a second call.
inline std::optional<Vec<float>> vecIfAt(lua_State* lua, int index) {
  void* bits = lua_touserdata(lua, index);
  if (bits == nullptr && !isVec(lua, index)) return std::nullopt;
  const auto parts = std::bit_cast<std::array<float, 2>>(bits);
  return Vec<float>{parts[0], parts[1]};
}

inline Vec<float> vecAt(lua_State* lua, int index) { return vecIfAt(lua, index).value_or(Vec<float>{}); }

/// The size given to a table that every frame reads, so that its names seldom share a bucket.
inline constexpr int kRoomyTable = 256;

/// Beyond the range of a float, an infinity.
inline float narrowed(double value) {
  constexpr double kLargest = 0x1.ffffffp127;  // half way from the largest float to 2^128
  return static_cast<float>(std::fabs(value) >= kLargest ? value * std::numeric_limits<double>::infinity() : value);
}

/// Such as "a vec" or "nil".
std::string kindAt(lua_State* lua, int index);
/// A Lua error, from a function that a script called.
[[noreturn]] void raise(lua_State* lua, const std::string& message);

/// Pushes the __pow of strings, which works out what withHostsPower wrote.
void pushPower(lua_State* lua);
/// Pushes a table of the functions for vectors and numbers, and makes the operators work on a vec.
void pushLibrary(lua_State* lua);
/// What to write instead, for a mistake that Lua reported on this line of the script; often nothing.
std::string adviceOn(std::string_view message, std::string_view line, std::string_view above);
/// The message for a name that the globals or a table of the host lack. `otherwise` is said if no name is near.
std::string unknownField(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                         std::string_view otherwise);

extern std::function<void(const std::string&)> printSink;

/// A call of `lerp` with a weight above 2, which leaves the value further from its goal than it was.
struct WildLerp {
  double from;
  double to;
  double weight;
  int line = 0;
};

/// It is never destroyed, since the watchdog keeps an eye on it. One thread uses it at a time.
class Sandbox {
 public:
  /// The index of the table that the prelude returns.
  static constexpr int kWorld = 2;

  /// Runs the script's file. `move` and `super` are in instance.cpp. Throws Error.
  static Sandbox& open(std::string name, std::string_view source, lua_CFunction move, lua_CFunction super);

  /// As lua_call, within the limits on time and memory. Throws StepFailure, naming the line and the fix.
  void call(int arguments, int results);
  [[noreturn]] void refuse(std::string_view problem, int line = 0) const;
  /// The words of that refusal.
  [[nodiscard]] std::string placed(std::string_view problem, int line) const;
  static void noteWildLerp(lua_State* lua, WildLerp lerp);
  /// From now on, `onLine` hears of each line of the script before it runs, and `print` is silent. Empty ends that.
  void followLines(std::function<void(int)> onLine);

  lua_State* lua = nullptr;
  Usage usage;
  std::vector<WildLerp> wildLerps;  ///< The first few since this was last cleared.

 private:
  using Clock = std::chrono::steady_clock;

  Sandbox(std::string name, std::string_view source);
  static Sandbox& of(lua_State* lua);
  static void* allocate(void* self, void* block, std::size_t before, std::size_t size);
  static int placeError(lua_State* lua);
  static int print(lua_State* lua);
  static int assigns(lua_State* lua);
  static void onHook(lua_State* lua, lua_Debug* where);
  void checkTime();
  [[nodiscard]] bool hasSwollen() const;
  static void watch(Sandbox& sandbox);
  /// Says whether it has been used since the last look.
  bool look();
  [[noreturn]] void refuseAfter(int status);

  std::string name_;
  std::string_view source_;
  std::size_t bytes_ = 0;
  std::size_t bytesBeforeCall_ = 0;
  bool wasDeep_ = false;  ///< Calls were nested deep when memory ran out.
  int errorLine_ = 0;
  std::function<void(int)> onLine_;

  std::atomic<std::uint64_t> calls_ = 0;  ///< Odd while one is running.
  std::uint64_t callsSeen_ = 0;           ///< By the watchdog.
  std::atomic<bool> suspect_ = false;
  std::mutex hooking_;
  std::uint64_t timedCall_ = 0;
  Clock::time_point lastCheck_;
  Clock::duration spent_{};
  bool hasOverrun_ = false;
};

}  // namespace locosim::script
