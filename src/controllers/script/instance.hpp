// A sandbox with a script in it, which plays one frame at a time and keeps nothing from one to the next.
#pragma once

#include "controllers/script/body_table.hpp"
#include "controllers/script/input_tables.hpp"

namespace locosim::script {

/// Of a frame that has been played.
StepResult resultOf(const Declarations& script, const Moving& frame, const Body& body);

class Instance {
 public:
  /// A new sandbox in which the script's file has run. Throws Error.
  static Sandbox& open(const std::string& name, const std::string& path, std::string_view source) {
    return Sandbox::open(path.empty() ? name : path, source, move, super);
  }
  /// Seals such a sandbox. Throws Error.
  Instance(Sandbox& sandbox, const Declarations& script);

  // These throw StepFailure.
  void start(const Stats& stats, Body& body);
  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body);

  StepResult explain(const Stats& stats, const PreparedInput& prepared, Body& body, Explanation& into);

  /// The script as its file left it. The numbers are places on Lua's stack.
  struct Sealed {
    lua_State* lua;
    int step;
    int library;
    int stats;  ///< The table behind every view of them.
    const Usage& usage;
  };
  [[nodiscard]] Sealed sealed() const { return {lua_, step_, libraryAt_, inputs_.statsIndex(), sandbox_.usage}; }

  std::atomic<bool> busy = true;

 private:
  /// A file-level local. Its value as the file left it is in Lua's registry, as is a function that uses it.
  struct Local {
    int functionRef;
    int upvalue;
    int valueRef;
    std::string refusal;
  };

  static Instance& of(lua_State* lua);
  static int move(lua_State* lua);
  static int super(lua_State* lua);

  void seal();
  LOCOSIM_INLINE void play(int function, const Stats& stats, const PreparedInput* prepared, Body& body);
  [[noreturn]] void refuse(std::string problem, int function);
  void requireEarlyReadsHold(const Stats& stats) const;
  void requireLerpsSettle(const Body& body);
  LOCOSIM_INLINE void call(int function, Body& body);
  LOCOSIM_INLINE const std::string* takeBody(int index, Body& body);
  void tellParent(Body& body);
  const Local* changedLocal();
  void recover();
  int lineThatCauses(const std::string& problem, int function, Body body);
  void applyChanges(Stats& stats);

  Sandbox& sandbox_;
  lua_State* lua_;
  const Declarations& script_;
  InputTables inputs_;
  BodyTable table_;

  std::vector<Local> locals_;  ///< Empty if the script can assign none.
  // Places on Lua's stack, and in its registry.
  int tableAt_ = 0;
  int inputAt_ = 0;
  int statsAt_ = 0;
  int start_ = 0;
  int step_ = 0;
  int libraryAt_ = 0;
  int top_ = 0;
  int tableRef_ = 0;
  int contentsOfRef_ = 0;
  const void* inputAddress_ = nullptr;  ///< Of `input` as the script sees it.

  // Of the call in progress.
  Moving now_{};  ///< It has no input in `start`.
  Body* body_ = nullptr;
  Body before_;
  const Moving* lastMove_ = nullptr;  ///< Of a `move` that ended the frame, and so is left until the body is taken.
  std::string fault_;                 ///< What `move` or `super` found wrong with the body.
  bool wasGrounded_ = false;          ///< With the next, as the inherited controller last knew it.
  State wasIn_ = State::idle;
  std::optional<StepResult> inherited_;
  Explanation* explanation_ = nullptr;
};

}  // namespace locosim::script
