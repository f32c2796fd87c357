// The tables `input` and `stats`, which a script reads and never writes.
#pragma once

#include "controllers/script/fields.hpp"
#include "controllers/script/sandbox.hpp"
#include "model/explanation.hpp"

namespace locosim::script {

/// Each function sets only what has changed since it was last called.
class InputTables {
 public:
  /// Pushes the tables, which must stay where they are on the stack.
  InputTables(Sandbox& sandbox, const Description& description);

  void write(const Stats& stats);
  /// As ScriptInput::moveOn.
  void write(const PreparedInput& prepared, float& unlockAt);

  /// Until `unwatchStats`, each stat that is read is told to `into`. The table is emptied, so that every read misses.
  void watchStats(Explanation& into);
  void unwatchStats();

  [[nodiscard]] int inputIndex() const { return first_ + kInput; }
  [[nodiscard]] int statsIndex() const { return first_ + kStats; }

 private:
  enum Table { kInput, kFirstOfButtons, kSurface = kFirstOfButtons + kButtonTables.size(), kStats };

  void writeInput(bool whole);
  void writeInnerTables(bool whole);
  static int readWatchedStat(lua_State* lua);
  void pushStat(StatId stat, float value);
  void setStat(StatId stat, float value);
  void setField(const Field& field);
  void setNumber(Table table, const char* name, float value);
  void setButtons(int table, Buttons now, Buttons changed);

  lua_State* lua_;
  int first_;
  const std::vector<StatId>& ids_;
  std::vector<float> values_;
  std::vector<Field> fields_{kInputFields.begin(), kInputFields.end()};  ///< Those in use, but for the clock.
  bool usesClock_;
  bool usesSlope_;
  float slope_ = 0;
  ScriptInput now_;
  ScriptInput written_;
  Explanation* watcher_ = nullptr;
  int usualMetatableRef_ = 0;
};

}  // namespace locosim::script
