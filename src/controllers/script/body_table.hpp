// The table `body`, and the passing of a Body into and out of it.
#pragma once

#include "controllers/script/declarations.hpp"

namespace locosim::script {

/// Of a script that sets no state itself.
inline State stateOfMotion(const Body& body, float restSpeed) {
  return !body.grounded ? State::fall : length(body.velocity) <= restSpeed ? State::idle : State::walk;
}

/// Part of each problem that is a Divergence.
inline constexpr std::string_view kGrowsWithoutBound = "too large, on its way to infinity";

/// So that speeds and sums stay finite too.
inline constexpr double kLargestSane = 1e15;

/// What `move` goes by.
struct Moving {
  const PreparedInput* prepared;
  const Stats* stats;

  [[nodiscard]] bool isLevel() const { return prepared->course == nullptr && stats->slope() == 0; }
};

class BodyTable {
 public:
  /// Pushes the table.
  BodyTable(Sandbox& sandbox, const Declarations& script);

  /// The room on the stack that `take` needs. It leaves the values there.
  [[nodiscard]] int room() const { return static_cast<int>(assignable_.size()) + LUA_MINSTACK; }
  /// Whether the value at `index` is the table.
  [[nodiscard]] bool isAt(int index) const { return lua_topointer(lua_, index) == address_; }
  /// Sets each field that does not hold its value already, in the table at `index`.
  void write(int index, const Body& body);
  /// move(body), on the table at `index` and on the Body. False if something is wrong.
  bool move(int index, const Moving& by, Body& body);
  /// Reads each field that the script can assign, from the table at `index`; then moves the Body alone by `lastMove`,
  /// if there is one. False if something is wrong.
  bool take(int index, const Moving* lastMove, Body& body);
  /// What was wrong, after `move` or `take` gave false.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// After a call that changed the table and was not taken.
  void forget();

 private:
  using Kind = Field::Kind;
  /// The bits of no value that a Body can hold.
  static constexpr std::uint64_t kUnknown = ~std::uint64_t{0};

  struct Entry : Field {
    std::uint64_t held = kUnknown;  ///< The bits of the Body that the table's value stands for exactly.
    int nameRef = 0;                ///< In Lua's registry.
  };

  void write(int index, Entry& field, const Body& body);
  void push(const Entry& field, const Body& body);
  LOCOSIM_INLINE bool take(int table, Entry& field, Body& body);
  LOCOSIM_INLINE bool takeEach(const std::vector<Entry*>& fields, int index, Body& body);
  LOCOSIM_INLINE bool moveBy(const Moving& by, Body& body);
  void refuse(const Entry& field);

  lua_State* lua_;
  const Declarations& script_;
  std::vector<Entry> fields_;  ///< Those that the script uses.
  std::vector<Entry*> assignable_;
  std::vector<Entry*> readByMove_;
  std::vector<Entry*> setByMove_;
  std::string problem_;
  const void* address_ = nullptr;
  std::vector<const char*> stateWords_;  ///< Lua's own copies.
  std::vector<int> stateRefs_;           ///< In Lua's registry.
};

}  // namespace locosim::script
