// The tables `input` and `stats`, which a script reads and never writes.
#pragma once

#include "controllers/script/sandbox.hpp"
#include "model/explanation.hpp"

namespace locosim::script {

/// The names of each of surfaceStats() in `input.surface`: as a trace spells it, and as the rest of `input` would.
inline constexpr std::array<std::array<const char*, 2>, 5> kSurfaceFields{{{"acceleration", "acceleration"},
                                                                           {"topSpeed", "top_speed"},
                                                                           {"turningDrag", "turning_drag"},
                                                                           {"deceleration", "deceleration"},
                                                                           {"gravity", "gravity"}}};

/// Each function sets only what has changed since it was last called.
class InputTables {
 public:
  /// Pushes the tables, which must stay where they are on the stack.
  InputTables(Sandbox& sandbox, const Description& description);

  void write(const Stats& stats);
  /// `direction` is zero if `locked`.
  void write(const Input& input, const Vec<float>& direction, bool locked);

  /// Until `unwatchStats`, each stat that is read is told to `into`. The table is emptied, so that every read misses.
  void watchStats(Explanation& into);
  void unwatchStats();

  [[nodiscard]] int inputIndex() const { return first_ + kInput; }
  [[nodiscard]] int statsIndex() const { return first_ + kStats; }

 private:
  enum Table { kInput, kHeld, kPressed, kReleased, kSurface, kStats };

  void writeStick(const Input& input, const Vec<float>& direction, bool locked, bool whole);
  void writeRest(const Input& input, bool whole);
  static int readWatchedStat(lua_State* lua);
  void pushStat(StatId stat, float value);
  void setStat(StatId stat, float value);
  void setNumber(Table table, const char* name, float value);
  void setFlag(Table table, const char* name, bool value);
  void setVec(const char* name, const Vec<float>& value);
  void setButtons(Table table, Buttons now, Buttons changed);

  lua_State* lua_;
  int first_;
  const std::vector<StatId>& ids_;
  std::vector<float> values_;
  bool usesClock_;
  bool usesStick_;
  bool usesSlope_;
  float slope_ = 0;
  Input input_;
  bool locked_ = false;
  Explanation* watcher_ = nullptr;
  int usualMetatableRef_ = 0;
};

}  // namespace locosim::script
